package io.o2lake.promql.math;

import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Histogram;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A bucket of a native histogram, with its bounds worked out. */
public record Bucket(double lower, double upper, boolean includesLower, boolean includesUpper, double count) {
    /** The bounds of the finest schema, from 1 to below 2. */
    private static final double[] OCTAVE =
            IntStream.range(0, 256).mapToDouble(i -> Math.pow(2, i / 256.0)).toArray();

    /** The buckets that are not empty, in ascending order. None overlaps the zero bucket. */
    public static List<Bucket> all(Histogram histogram) {
        List<Bucket> all = new ArrayList<>();
        for (int i = histogram.negative().size() - 1; i >= 0; i--) {
            all.add(negative(histogram, i));
        }
        all.add(zero(histogram));
        for (int i = 0; i < histogram.positive().size(); i++) {
            all.add(positive(histogram, i));
        }
        all.removeIf(bucket -> bucket.count == 0);
        return all;
    }

    static Bucket zero(Histogram histogram) {
        return new Bucket(-histogram.zeroThreshold(), histogram.zeroThreshold(), true, true, histogram.zeroCount());
    }

    static Bucket positive(Histogram histogram, int position) {
        int index = histogram.positive().indexes()[position];
        double count = histogram.positive().counts()[position];
        if (histogram.isCustom()) {
            double[] bounds = histogram.customBounds();
            return new Bucket(bound(bounds, index - 1), bound(bounds, index), index == 0, true, count);
        }
        return new Bucket(innerBound(histogram, index), bound(histogram.schema(), index), false, true, count);
    }

    static Bucket negative(Histogram histogram, int position) {
        int index = histogram.negative().indexes()[position];
        double count = histogram.negative().counts()[position];
        return new Bucket(-bound(histogram.schema(), index), -innerBound(histogram, index), true, false, count);
    }

    private static double innerBound(Histogram histogram, int index) {
        return Math.max(bound(histogram.schema(), index - 1), histogram.zeroThreshold());
    }

    /** Where an exponential bucket ends. The last finite one ends at the largest number. */
    static double bound(int schema, int index) {
        long fine = (long) index << (Histogram.MAX_SCHEMA - schema);
        return fine == 1024 * 256
                ? Double.MAX_VALUE
                : Math.scalb(OCTAVE[(int) (fine & 255)], Math.clamp(fine >> 8, -2000, 2000));
    }

    static double bound(double[] customBounds, int index) {
        if (index < 0) {
            return Double.NEGATIVE_INFINITY;
        }
        return index < customBounds.length ? customBounds[index] : Double.POSITIVE_INFINITY;
    }

    boolean holdsZero() {
        return lower <= 0 && upper >= 0;
    }

    Bucket between(double newLower, double newUpper) {
        return new Bucket(newLower, newUpper, includesLower, includesUpper, count);
    }

    /** A histogram with buckets on one side only is taken to have no observation on the other side of zero. */
    Bucket onSides(boolean hasNegative, boolean hasPositive) {
        return between(hasPositive && !hasNegative ? 0 : lower, hasNegative && !hasPositive ? 0 : upper);
    }

    /** How much of the bucket lies below a value within it. */
    double shareBelow(double value, boolean linear) {
        if (linear) {
            return (value - lower) / (upper - lower);
        }
        double start = Quantiles.log2(Math.abs(lower));
        return (Quantiles.log2(Math.abs(value)) - start) / (Quantiles.log2(Math.abs(upper)) - start);
    }

    /** The inverse of {@link #shareBelow}. */
    double valueAt(double share, boolean linear) {
        if (linear) {
            return lower + (upper - lower) * share;
        }
        double start = Quantiles.log2(Math.abs(lower));
        return Math.copySign(Math.pow(2, start + (Quantiles.log2(Math.abs(upper)) - start) * share), upper);
    }

    double middle(boolean linear) {
        return linear ? (lower + upper) / 2 : Math.copySign(Math.sqrt(Math.abs(lower * upper)), upper);
    }

    @Override
    public String toString() {
        return (includesLower ? "[" : "(") + Floats.brief(lower) + "," + Floats.brief(upper)
                + (includesUpper ? "]:" : "):") + Floats.format(count, 1e-4, 1e21);
    }
}
