package io.o2lake.metrics;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import io.airlift.slice.XxHash64;
import io.o2lake.format.samples.DeltaInterval;
import io.o2lake.format.samples.LabelSet;
import io.o2lake.format.samples.MetricId;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.SampleList;
import io.o2lake.format.samples.SeriesKey;
import io.o2lake.format.samples.StoredHistogram;
import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.math.Histograms;
import io.o2lake.promql.series.Histogram;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.IntStream;

/**
 * Thins the samples of one hour to the last of each interval. Both sides of a counter's reset stay, so that no increase
 * is lost, and all parts of a histogram keep the same times. Deltas are added up. It must {@link #observe} all series
 * before it thins any.
 */
public final class Downsampler {
    private static final Slice LE = utf8Slice("le");
    // What falls more often than this is a gauge, unless its name says otherwise.
    private static final int MIN_SAMPLES_A_RESET = 8;

    private final long intervalMillis;
    // Hashes of a histogram's identity with a time at which a part of it had fallen.
    private final LongSet resets = new LongOpenHashSet();

    public Downsampler(Duration interval) {
        this.intervalMillis = interval.toMillis();
    }

    public void observe(SeriesKey key, SampleList samples) {
        if (isPart(key) && !key.metric().name().endsWith("_sum") && isCounter(key, samples)) {
            long family = family(key);
            for (int index = 1; index < samples.size(); index++) {
                if (falls(samples, index)) {
                    resets.add(XxHash64.hash(family, samples.times()[index]));
                }
            }
        }
    }

    public SampleList thin(SeriesKey key, SampleList samples) throws IOException {
        if (key.kind().isDelta()) {
            return addUp(key.kind(), samples);
        }
        boolean[] breaks = breaks(key, samples);
        SampleList kept = new SampleList();
        for (int index = 0; index < samples.size(); index++) {
            if (index == 0 || breaks[index] || endsInterval(samples, index) || breaks[index + 1]) {
                kept.add(samples.times()[index], samples.values()[index], samples.detail(index));
            }
        }
        return kept;
    }

    /** For each sample, whether it does not simply continue the one before. */
    private boolean[] breaks(SeriesKey key, SampleList samples) throws IOException {
        boolean[] breaks = new boolean[samples.size()];
        boolean counter = key.kind() == SampleKind.FLOAT && isCounter(key, samples);
        long family = isPart(key) ? family(key) : 0;
        Histogram before = null;
        for (int index = 0; index < samples.size(); index++) {
            Histogram histogram = StoredSamples.histogram(key.kind(), samples.detail(index), before);
            breaks[index] = index > 0
                    && ((counter && falls(samples, index))
                            || (family != 0 && resets.contains(XxHash64.hash(family, samples.times()[index])))
                            || SampleList.isStale(samples.values()[index])
                                    != SampleList.isStale(samples.values()[index - 1])
                            || (histogram != null
                                    && before != null
                                    && histogram.hint() != Histogram.ResetHint.GAUGE
                                    && Histograms.isReset(before, histogram)));
            before = histogram;
        }
        return breaks;
    }

    /** An interval includes its end, as PromQL's windows do. */
    private boolean endsInterval(SampleList samples, int index) {
        return index + 1 == samples.size()
                || Math.ceilDiv(samples.times()[index], intervalMillis)
                        != Math.ceilDiv(samples.times()[index + 1], intervalMillis);
    }

    private static boolean falls(SampleList samples, int index) {
        return samples.values()[index] < samples.values()[index - 1];
    }

    private static boolean isCounter(SeriesKey key, SampleList samples) {
        String name = key.metric().name();
        return name.endsWith("_total")
                || name.endsWith("_bucket")
                || IntStream.range(1, samples.size())
                                .filter(index -> falls(samples, index))
                                .count()
                        <= Math.ceilDiv(samples.size(), MIN_SAMPLES_A_RESET);
    }

    private static boolean isPart(SeriesKey key) {
        return key.kind() == SampleKind.FLOAT
                && !MetricId.familyOf(key.metric().name()).equals(key.metric().name());
    }

    private static long family(SeriesKey key) {
        long[] hash = {MetricId.nameHash(MetricId.familyOf(key.metric().name()))};
        LabelSet.forEach(key.labels(), (name, value) -> {
            if (!name.equals(LE)) {
                hash[0] = XxHash64.hash(XxHash64.hash(hash[0], name), value);
            }
        });
        return hash[0];
    }

    private SampleList addUp(SampleKind kind, SampleList samples) throws IOException {
        SampleList sums = new SampleList();
        double sum = 0;
        HistogramSum histograms = null;
        for (int index = 0; index < samples.size(); index++) {
            sum += samples.values()[index];
            Histogram histogram = StoredSamples.histogram(kind, samples.detail(index), null);
            if (histogram != null) {
                histograms = histograms == null ? new HistogramSum(histogram) : histograms.plus(histogram);
            }
            if (endsInterval(samples, index)) {
                sums.add(
                        samples.times()[index],
                        sum,
                        histograms == null
                                ? DeltaInterval.UNKNOWN
                                : stored(histograms.total()).encode(DeltaInterval.UNKNOWN));
                sum = 0;
                histograms = null;
            }
        }
        return sums;
    }

    private static StoredHistogram stored(Histogram histogram) {
        return new StoredHistogram(
                0,
                histogram.schema(),
                histogram.count(),
                histogram.sum(),
                histogram.zeroThreshold(),
                histogram.zeroCount(),
                new StoredHistogram.Side(
                        histogram.positive().indexes(), histogram.positive().counts()),
                new StoredHistogram.Side(
                        histogram.negative().indexes(), histogram.negative().counts()),
                histogram.customBounds());
    }
}
