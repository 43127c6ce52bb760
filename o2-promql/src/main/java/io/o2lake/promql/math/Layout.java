package io.o2lake.promql.math;

import io.o2lake.promql.series.Buckets;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Histogram.ResetHint;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * Which buckets a histogram has. It numbers a histogram's values as <i>slots</i>: count, sum, zero bucket, the positive
 * buckets, the negative buckets.
 */
record Layout(int schema, double zeroThreshold, double[] bounds, int[] positive, int[] negative) {
    static final int COUNT = 0;
    static final int SUM = 1;
    static final int ZERO = 2;
    static final int BUCKETS = 3;
    /** Stands for the index of a bucket that the zero bucket takes in. */
    private static final int IN_ZERO = Integer.MIN_VALUE;

    static Layout of(Histogram histogram) {
        return new Layout(
                histogram.schema(),
                histogram.zeroThreshold(),
                histogram.customBounds(),
                histogram.positive().indexes(),
                histogram.negative().indexes());
    }

    int slots() {
        return BUCKETS + positive.length + negative.length;
    }

    boolean isSame(Layout other) {
        return schema == other.schema
                && zeroThreshold == other.zeroThreshold
                && Arrays.equals(positive, other.positive)
                && Arrays.equals(negative, other.negative)
                && Arrays.equals(bounds, other.bounds);
    }

    /** The finest layout into whose buckets those of two histograms of one kind fit whole. */
    static Layout common(Histogram a, Histogram b) {
        double threshold = Math.max(a.zeroThreshold(), b.zeroThreshold());
        if (a.zeroThreshold() != b.zeroThreshold()) {
            double before;
            do {
                before = threshold;
                threshold = widen(b, widen(a, threshold));
            } while (threshold > before);
        }
        double[] bounds = Arrays.equals(a.customBounds(), b.customBounds())
                ? a.customBounds()
                : Arrays.stream(a.customBounds())
                        .filter(bound -> Arrays.binarySearch(b.customBounds(), bound) >= 0)
                        .toArray();
        int[] none = {};
        Layout bare = new Layout(Math.min(a.schema(), b.schema()), threshold, bounds, none, none);
        Layout first = of(a);
        Layout second = of(b);
        return new Layout(
                bare.schema,
                threshold,
                bounds,
                union(bare.project(first, first.positive), bare.project(second, second.positive)),
                union(bare.project(first, first.negative), bare.project(second, second.negative)));
    }

    /** Moves a zero threshold that cuts through a bucket with observations to that bucket's end. */
    private static double widen(Histogram histogram, double threshold) {
        if (threshold > histogram.zeroThreshold()) {
            for (Bucket bucket : Bucket.all(histogram)) {
                double outer = Math.max(-bucket.lower(), bucket.upper());
                if (Math.max(bucket.lower(), -bucket.upper()) < threshold && outer > threshold) {
                    return outer;
                }
            }
        }
        return threshold;
    }

    /** For each slot of a finer layout, the slot here that takes it in. */
    int[] slotsOf(Layout finer) {
        int[] slots = new int[finer.slots()];
        slots[SUM] = SUM;
        slots[ZERO] = ZERO;
        int at = BUCKETS;
        for (int index : project(finer, finer.positive)) {
            slots[at++] = index == IN_ZERO ? ZERO : BUCKETS + Arrays.binarySearch(positive, index);
        }
        for (int index : project(finer, finer.negative)) {
            slots[at++] = index == IN_ZERO ? ZERO : BUCKETS + positive.length + Arrays.binarySearch(negative, index);
        }
        return slots;
    }

    private int[] project(Layout finer, int[] indexes) {
        int[] projected = new int[indexes.length];
        for (int i = 0; i < indexes.length; i++) {
            int index = indexes[i];
            if (schema == Histogram.CUSTOM_SCHEMA) {
                int found = Arrays.binarySearch(bounds, Bucket.bound(finer.bounds, index));
                projected[i] = found < 0 ? -found - 1 : found;
            } else if (zeroThreshold > finer.zeroThreshold && Bucket.bound(finer.schema, index - 1) < zeroThreshold) {
                projected[i] = IN_ZERO;
            } else {
                projected[i] = ((index - 1) >> (finer.schema - schema)) + 1;
            }
        }
        return projected;
    }

    /** Merges ascending indexes, each once. */
    private static int[] union(int[] a, int[] b) {
        int[] union = new int[a.length + b.length];
        int size = 0;
        int last = IN_ZERO;
        for (int i = 0, j = 0; i < a.length || j < b.length; ) {
            int index = j == b.length || (i < a.length && a[i] <= b[j]) ? a[i++] : b[j++];
            if (index != last) {
                union[size++] = index;
                last = index;
            }
        }
        return Arrays.copyOf(union, size);
    }

    static double value(Histogram histogram, int slot) {
        int positives = histogram.positive().size();
        return switch (slot) {
            case COUNT -> histogram.count();
            case SUM -> histogram.sum();
            case ZERO -> histogram.zeroCount();
            default ->
                slot - BUCKETS < positives
                        ? histogram.positive().counts()[slot - BUCKETS]
                        : histogram.negative().counts()[slot - BUCKETS - positives];
        };
    }

    Histogram histogram(ResetHint hint, IntToDoubleFunction values) {
        double[] up = new double[positive.length];
        double[] down = new double[negative.length];
        Arrays.setAll(up, i -> values.applyAsDouble(BUCKETS + i));
        Arrays.setAll(down, i -> values.applyAsDouble(BUCKETS + up.length + i));
        return new Histogram(
                hint,
                schema,
                values.applyAsDouble(COUNT),
                values.applyAsDouble(SUM),
                zeroThreshold,
                schema == Histogram.CUSTOM_SCHEMA ? 0 : values.applyAsDouble(ZERO),
                new Buckets(positive, up),
                new Buckets(negative, down),
                bounds);
    }
}
