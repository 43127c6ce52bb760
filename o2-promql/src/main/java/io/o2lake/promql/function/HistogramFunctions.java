package io.o2lake.promql.function;

import io.o2lake.promql.math.ClassicEstimates;
import io.o2lake.promql.math.ClassicEstimates.Repair;
import io.o2lake.promql.math.NativeEstimates;
import io.o2lake.promql.math.Quantiles;
import io.o2lake.promql.run.Distinct;
import io.o2lake.promql.run.Grid;
import io.o2lake.promql.run.Notes;
import io.o2lake.promql.run.Notes.Repairs;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.syntax.Expr;
import io.o2lake.promql.syntax.Expr.Call;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The {@code histogram_} functions. A classic histogram is the float series that differ only in their bound. */
public record HistogramFunctions(Run run, Grid grid, Call call) {
    private static final String BOUND = "le";

    private record Bounded(double bound, Row row) {}

    /** The series that have the same labels but for a bound. */
    private record Family(List<Bounded> buckets, List<Row> natives) {}

    /** One number to estimate from each histogram: a quantile, or with {@code upper} a fraction. */
    private record Estimate(double[] first, double @Nullable [] upper) {}

    /** @param scalars the values of the call's scalar arguments at each step */
    public Rows apply(Rows input, List<double[]> scalars) {
        return switch (call.name()) {
            case "histogram_count" -> ofNative(input, Histogram::count);
            case "histogram_sum" -> ofNative(input, Histogram::sum);
            case "histogram_avg" -> ofNative(input, histogram -> histogram.sum() / histogram.count());
            case "histogram_stdvar" -> ofNative(input, histogram -> new NativeEstimates(histogram).variance());
            case "histogram_stddev" ->
                ofNative(input, histogram -> Math.sqrt(new NativeEstimates(histogram).variance()));
            case "histogram_fraction" -> estimate(input, List.of(new Estimate(scalars.getFirst(), scalars.getLast())));
            default -> {
                for (int i = 0; i < scalars.size(); i++) {
                    for (double quantile : scalars.get(i)) {
                        run.notes().checkQuantile(call.argument(isMany() ? i + 2 : 0), quantile);
                    }
                }
                yield estimate(
                        input,
                        scalars.stream()
                                .map(quantiles -> new Estimate(quantiles, null))
                                .toList());
            }
        };
    }

    private boolean isMany() {
        return call.name().equals("histogram_quantiles");
    }

    private Expr input() {
        return call.argument(isMany() ? 0 : call.arguments().size() - 1);
    }

    private static Rows ofNative(Rows input, ToDoubleFunction<Histogram> function) {
        return input.map(row -> {
            row.setDropsName(true);
            for (int step = 0; step < row.steps(); step++) {
                Histogram histogram = row.histogram(step);
                row.set(step, histogram == null ? Row.ABSENT : function.applyAsDouble(histogram));
            }
            row.removeHistograms();
        });
    }

    private Rows estimate(Rows input, List<Estimate> estimates) {
        Map<Labels, Family> families = new LinkedHashMap<>();
        Map<String, OptionalDouble> bounds = new HashMap<>();
        List<Row> rows = run.collect(input);
        for (Row row : rows) {
            if (row.hasHistograms()) {
                family(families, row.labels()).natives.add(row);
            }
            if (Arrays.stream(row.values()).anyMatch(Row::isPresent)) {
                String text = row.label(BOUND);
                OptionalDouble bound = bounds.computeIfAbsent(text, Floats::parse);
                if (bound.isPresent()) {
                    family(families, row.labels().with(BOUND, "")).buckets.add(new Bounded(bound.getAsDouble(), row));
                } else {
                    run.notes()
                            .warn(
                                    input(),
                                    "bucket label \"le\" is missing or has a malformed value of " + Quoting.quote(text)
                                            + Notes.forMetric(row.name()));
                }
            }
        }
        long size = (long) grid.steps() * rows.size() / Math.max(1, families.size());
        Rows estimated = run.produce(families.entrySet(), size, (family, sink) -> {
            family.getValue().buckets.sort(Comparator.comparingDouble(Bounded::bound));
            for (Estimate estimate : estimates) {
                Row result = estimate(family.getKey(), family.getValue(), estimate);
                if (isMany()) {
                    label(result, estimate.first, sink);
                } else {
                    sink.accept(result);
                }
            }
        });
        Rows distinct = Distinct.of(run, estimated);
        rows.forEach(run::release);
        return distinct;
    }

    private static Family family(Map<Labels, Family> families, Labels labels) {
        return families.computeIfAbsent(labels, _ -> new Family(new ArrayList<>(), new ArrayList<>()));
    }

    private Row estimate(Labels labels, Family family, Estimate estimate) {
        String name = labels.get(Labels.NAME);
        Row result = new Row(labels, true, grid.steps());
        ClassicEstimates classic = new ClassicEstimates(family.buckets.size());
        Repairs repairs = null;
        for (int step = 0; step < grid.steps(); step++) {
            classic.clear();
            for (Bounded bucket : family.buckets) {
                double count = bucket.row.values()[step];
                if (Row.isPresent(count)) {
                    classic.add(bucket.bound, count);
                }
            }
            Histogram histogram = null;
            for (Row row : family.natives) {
                if (histogram != null && row.histogram(step) != null) {
                    throw Distinct.collision();
                }
                histogram = histogram == null ? row.histogram(step) : histogram;
            }
            double first = estimate.first[step];
            if (histogram != null && !classic.isEmpty()) {
                run.notes()
                        .warn(
                                input(),
                                "vector contains a mix of classic and native histograms" + Notes.forMetric(name));
            } else if (histogram != null) {
                result.set(step, estimateNative(new NativeEstimates(histogram), estimate, step, name));
            } else if (!classic.isEmpty() && estimate.upper != null) {
                result.set(step, classic.fraction(first, estimate.upper[step]));
            } else if (!classic.isEmpty()) {
                Repair repair = classic.makeMonotonic();
                if (repair != null && Quantiles.isValid(first)) {
                    repairs = new Repairs(repair, grid.time(step), grid.time(step), 1).and(repairs);
                }
                result.set(step, classic.quantile(first));
            }
        }
        if (repairs != null) {
            run.notes().repaired(input(), name, repairs);
        }
        return result;
    }

    private double estimateNative(NativeEstimates histogram, Estimate estimate, int step, String name) {
        double first = estimate.first[step];
        double value =
                estimate.upper == null ? histogram.quantile(first) : histogram.fraction(first, estimate.upper[step]);
        if (histogram.hasNanObservations()
                && (estimate.upper == null ? Quantiles.isValid(first) : first < estimate.upper[step])) {
            String message = estimate.upper == null
                    ? "histogram_quantile has NaN observations, result is "
                            + (Double.isNaN(value) ? "NaN" : "skewed higher")
                    : "histogram_fraction has NaN observations, which are excluded from all fractions";
            run.notes().inform(input(), "input to " + message + Notes.forMetric(name));
        }
        return value;
    }

    /** Puts the quantile into a label, so there is a series for each value that it takes. */
    private void label(Row row, double[] quantiles, Consumer<Row> sink) {
        String name = LabelFunctions.validName(call.text(1), "invalid quantile label name in histogram_quantiles()");
        Map<Double, Row> rows = new LinkedHashMap<>();
        for (int step = 0; step < quantiles.length; step++) {
            if (row.has(step)) {
                rows.computeIfAbsent(quantiles[step], quantile -> {
                            String text = Floats.brief(quantile);
                            Labels labels = row.labels().with(name, text.matches("-?\\d+") ? text + ".0" : text);
                            return run.keep(new Row(labels, true, quantiles.length));
                        })
                        .copy(step, row, step);
            }
        }
        rows.values().forEach(sink);
    }
}
