package io.o2lake.promql.script;

import com.google.common.primitives.Doubles;
import io.o2lake.promql.Result.Series;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.script.SeriesLine.Point;
import io.o2lake.promql.series.Buckets;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Histogram.ResetHint;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;

/** The series of a {@code load} command. */
final class Load {
    /** A classic histogram at one time. */
    private static final class Classic {
        final TreeMap<Double, Double> buckets = new TreeMap<>();
        Double count;
        double sum;

        Histogram asNative() {
            double total = count != null
                    ? count
                    : buckets.isEmpty() ? 0 : buckets.lastEntry().getValue();
            buckets.putIfAbsent(Double.POSITIVE_INFINITY, total);
            double[] counts = Doubles.toArray(buckets.values());
            for (int i = counts.length - 1; i > 0; i--) {
                counts[i] -= counts[i - 1];
            }
            double[] bounds =
                    Doubles.toArray(buckets.headMap(Double.POSITIVE_INFINITY).keySet());
            return Histogram.custom(ResetHint.UNKNOWN, total, sum, bounds, Buckets.from(0, counts));
        }
    }

    private Load() {}

    static List<Series> parse(long intervalMillis, List<String> lines, boolean addsNative) {
        Map<Labels, Series> loaded = new LinkedHashMap<>();
        List<Point> starts = List.of();
        for (String text : lines) {
            SeriesLine line = SeriesLine.parse(text);
            if (line.isStartTimes()) {
                starts = line.points();
                continue;
            }
            Samples samples = new Samples();
            for (int i = 0; i < line.points().size(); i++) {
                Point point = line.points().get(i);
                if (point != null) {
                    samples.add(i * intervalMillis, point.value());
                    if (point.histogram() != null) {
                        samples.setHistogram(samples.size() - 1, point.histogram());
                    }
                    if (!starts.isEmpty() && starts.get(i) != null) {
                        samples.setStartTime(
                                samples.size() - 1,
                                i * intervalMillis + Math.round(starts.get(i).value() * 1000));
                    }
                }
            }
            loaded.put(line.labels(), new Series(line.labels(), samples));
            starts = List.of();
        }
        List<Series> series = List.copyOf(loaded.values());
        return addsNative ? Run.concat(List.of(series, nativeHistograms(series))) : series;
    }

    /** The classic histograms among the series, as native ones with custom buckets. */
    private static List<Series> nativeHistograms(List<Series> loaded) {
        Map<Labels, Map<Long, Classic>> classics = new LinkedHashMap<>();
        for (Series series : loaded) {
            String name = series.labels().get(Labels.NAME);
            String suffix = name.substring(name.lastIndexOf('_') + 1);
            OptionalDouble bound = Floats.parse(series.labels().get("le"));
            if (!name.contains("_")
                    || !(suffix.equals("sum")
                            || suffix.equals("count")
                            || (suffix.equals("bucket") && bound.isPresent()))) {
                continue;
            }
            Labels family = series.labels().with("le", "").with(Labels.NAME, name.substring(0, name.lastIndexOf('_')));
            Samples samples = series.samples();
            for (int i = 0; i < samples.size(); i++) {
                if (samples.histogram(i) == null) {
                    Classic classic = classics.computeIfAbsent(family, _ -> new TreeMap<>())
                            .computeIfAbsent(samples.times()[i], _ -> new Classic());
                    switch (suffix) {
                        case "sum" -> classic.sum = samples.values()[i];
                        case "count" -> classic.count = samples.values()[i];
                        default -> classic.buckets.putIfAbsent(bound.getAsDouble(), samples.values()[i]);
                    }
                }
            }
        }
        List<Series> converted = new ArrayList<>();
        classics.forEach((labels, byTime) -> {
            Samples samples = new Samples();
            byTime.forEach((time, classic) -> samples.add(time, classic.asNative()));
            converted.add(new Series(labels, samples));
        });
        return converted;
    }
}
