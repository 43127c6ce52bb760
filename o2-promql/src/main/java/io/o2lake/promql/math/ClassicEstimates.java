package io.o2lake.promql.math;

import org.jspecify.annotations.Nullable;

/** Estimates from a classic histogram, whose buckets each count all that is up to their bound. It is reused. */
public final class ClassicEstimates {
    /** A smaller relative difference between buckets comes from rounding. */
    private static final double TOLERANCE = 1e-12;

    /** The buckets that counted less than one before them, and the most that one lacked. */
    public record Repair(double firstBound, double lastBound, double largestGap) {
        public Repair and(@Nullable Repair other) {
            return other == null
                    ? this
                    : new Repair(
                            Math.min(firstBound, other.firstBound),
                            Math.max(lastBound, other.lastBound),
                            Math.max(largestGap, other.largestGap));
        }
    }

    private final double[] bounds;
    private final double[] counts;
    private int size;

    public ClassicEstimates(int capacity) {
        bounds = new double[capacity];
        counts = new double[capacity];
    }

    public void clear() {
        size = 0;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** Bounds come in ascending order. One bound may be spelled in several ways, whose counts add up. */
    public void add(double bound, double count) {
        if (size > 0 && bounds[size - 1] == bound) {
            counts[size - 1] += count;
        } else {
            bounds[size] = bound;
            counts[size++] = count;
        }
    }

    /** Raises each count to that before it, which quantiles need. Null if none was notably lower. */
    public @Nullable Repair makeMonotonic() {
        Repair repair = null;
        for (int i = 1; i < size && isComplete(); i++) {
            double gap = counts[i - 1] - counts[i];
            if (Math.abs(gap) < TOLERANCE * (Math.abs(counts[i - 1]) + Math.abs(counts[i]))) {
                counts[i] = counts[i - 1];
            } else if (gap > 0) {
                counts[i] = counts[i - 1];
                repair = new Repair(bounds[i], bounds[i], gap).and(repair);
            }
        }
        return repair;
    }

    public double quantile(double quantile) {
        if (!Quantiles.isValid(quantile)) {
            return Quantiles.beyond(quantile);
        }
        if (!isComplete() || size < 2 || counts[size - 1] == 0) {
            return Double.NaN;
        }
        double rank = quantile * counts[size - 1];
        int bucket = 0;
        while (bucket < size - 1 && !(counts[bucket] >= rank)) {
            bucket++;
        }
        if (bucket == size - 1) {
            return bounds[size - 2];
        }
        if (bucket == 0) {
            return bounds[0] <= 0 ? bounds[0] : bounds[0] * (rank / counts[0]);
        }
        double below = counts[bucket - 1];
        return bounds[bucket - 1] + (bounds[bucket] - bounds[bucket - 1]) * ((rank - below) / (counts[bucket] - below));
    }

    public double fraction(double lower, double upper) {
        double total = counts[size - 1];
        if (!isComplete() || total == 0 || Double.isNaN(lower) || Double.isNaN(upper)) {
            return Double.NaN;
        }
        return lower >= upper ? 0 : (Math.min(rank(upper), total) - Math.min(rank(lower), total)) / total;
    }

    /** How many observations lie below a value. The first bucket starts at zero if it ends above it. */
    private double rank(double value) {
        double start = bounds[0] <= 0 ? Double.NEGATIVE_INFINITY : 0;
        double below = 0;
        for (int i = 0; i < size && start < value; i++) {
            if (bounds[i] > value) {
                return Double.isInfinite(start)
                        ? counts[i]
                        : below + (counts[i] - below) * (value - start) / (bounds[i] - start);
            }
            start = bounds[i];
            below = counts[i];
        }
        return below;
    }

    private boolean isComplete() {
        return bounds[size - 1] == Double.POSITIVE_INFINITY;
    }
}
