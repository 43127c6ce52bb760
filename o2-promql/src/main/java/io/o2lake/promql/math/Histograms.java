package io.o2lake.promql.math;

import io.o2lake.promql.series.Buckets;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Histogram.ResetHint;
import java.util.Arrays;
import java.util.StringJoiner;

/** Scales, compares and describes native histograms. */
public final class Histograms {
    private Histograms() {}

    public static Histogram times(Histogram histogram, double factor) {
        ResetHint hint = factor < 0 ? ResetHint.GAUGE : histogram.hint();
        return Layout.of(histogram).histogram(hint, slot -> Layout.value(histogram, slot) * factor);
    }

    /** Division by zero leaves no buckets. */
    public static Histogram dividedBy(Histogram histogram, double divisor) {
        ResetHint hint = divisor < 0 ? ResetHint.GAUGE : histogram.hint();
        Histogram shape = divisor == 0 ? withBuckets(histogram, Buckets.NONE, Buckets.NONE) : histogram;
        return Layout.of(shape).histogram(hint, slot -> Layout.value(shape, slot) / divisor);
    }

    public static Histogram withoutEmptyBuckets(Histogram histogram) {
        return withBuckets(histogram, occupied(histogram.positive()), occupied(histogram.negative()));
    }

    /** Only the count and the sum, and whether the buckets were custom. */
    public static Histogram totals(Histogram histogram, ResetHint hint) {
        return new Histogram(
                hint,
                histogram.schema(),
                histogram.count(),
                histogram.sum(),
                0,
                0,
                Buckets.NONE,
                Buckets.NONE,
                Histogram.NO_BOUNDS);
    }

    /** Hints and empty buckets make no difference, and NaN equals NaN. */
    public static boolean areEqual(Histogram a, Histogram b) {
        return a.schema() == b.schema()
                && Double.compare(a.count(), b.count()) == 0
                && Double.compare(a.sum(), b.sum()) == 0
                && Double.compare(a.zeroCount(), b.zeroCount()) == 0
                && a.zeroThreshold() == b.zeroThreshold()
                && Arrays.equals(a.customBounds(), b.customBounds())
                && occupied(a.positive()).equals(occupied(b.positive()))
                && occupied(a.negative()).equals(occupied(b.negative()));
    }

    /** Whether a counter started again between two of its samples. */
    public static boolean isReset(Histogram previous, Histogram current) {
        return switch (current.hint()) {
            case RESET -> true;
            case NOT_RESET -> false;
            case UNKNOWN, GAUGE -> cannotFollow(previous, current);
        };
    }

    /** Without a reset, no count falls, and buckets only get coarser. */
    public static boolean cannotFollow(Histogram previous, Histogram current) {
        if (current.count() < previous.count()
                || current.isCustom() != previous.isCustom()
                || current.schema() > previous.schema()
                || current.zeroThreshold() < previous.zeroThreshold()) {
            return true;
        }
        Layout layout = Layout.of(current);
        if (layout.isSame(Layout.of(previous))) {
            for (int slot = Layout.ZERO; slot < layout.slots(); slot++) {
                if (Layout.value(current, slot) < Layout.value(previous, slot)) {
                    return true;
                }
            }
            return false;
        }
        Histogram growth = new HistogramSum(current).minus(previous).total();
        return growth.zeroThreshold() != current.zeroThreshold()
                || Bucket.all(growth).stream().anyMatch(bucket -> bucket.count() < 0);
    }

    /** As {@code count_values} puts it into a label. */
    public static String describe(Histogram histogram) {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        text.add("count:" + Floats.brief(histogram.count())).add("sum:" + Floats.brief(histogram.sum()));
        Bucket.all(histogram).forEach(bucket -> text.add(bucket.toString()));
        return text.toString();
    }

    private static Histogram withBuckets(Histogram histogram, Buckets positive, Buckets negative) {
        return new Histogram(
                histogram.hint(),
                histogram.schema(),
                histogram.count(),
                histogram.sum(),
                histogram.zeroThreshold(),
                histogram.zeroCount(),
                positive,
                negative,
                histogram.customBounds());
    }

    private static Buckets occupied(Buckets buckets) {
        int[] indexes = new int[buckets.size()];
        double[] counts = new double[buckets.size()];
        int size = 0;
        for (int i = 0; i < buckets.size(); i++) {
            if (buckets.counts()[i] != 0) {
                indexes[size] = buckets.indexes()[i];
                counts[size++] = buckets.counts()[i];
            }
        }
        return size == buckets.size()
                ? buckets
                : new Buckets(Arrays.copyOf(indexes, size), Arrays.copyOf(counts, size));
    }
}
