package io.o2lake.promql.math;

import io.o2lake.promql.series.Histogram;
import java.util.List;

/**
 * Estimates from a native histogram's buckets. Observations are taken to spread evenly over a custom bucket and the
 * zero bucket, and logarithmically over the others.
 */
public final class NativeEstimates {
    private final Histogram histogram;
    private final List<Bucket> buckets;

    public NativeEstimates(Histogram histogram) {
        this.histogram = histogram;
        buckets = Bucket.all(histogram);
    }

    /** Observations of NaN are counted, but are in no bucket. */
    public boolean hasNanObservations() {
        return Double.isNaN(histogram.sum()) && inBuckets() < histogram.count();
    }

    public double quantile(double quantile) {
        if (!Quantiles.isValid(quantile)) {
            return Quantiles.beyond(quantile);
        }
        if (histogram.count() == 0) {
            return Double.NaN;
        }
        // From the nearer end less is lost to rounding, but NaN observations lie beyond the upper one.
        boolean upwards = quantile < 0.5 || Double.isNaN(histogram.sum());
        double rank = (upwards ? quantile : 1 - quantile) * histogram.count();
        double passed = 0;
        Bucket bucket = new Bucket(0, 0, true, true, 0);
        for (Bucket next : upwards ? buckets : buckets.reversed()) {
            bucket = next;
            passed += next.count();
            if (passed >= rank) {
                break;
            }
        }
        if (!histogram.isCustom()) {
            bucket = bucket.holdsZero() ? onOwnSides(bucket) : bucket;
        } else if (bucket.lower() == Double.NEGATIVE_INFINITY) {
            if (bucket.upper() <= 0) {
                return bucket.upper();
            }
            bucket = bucket.between(0, bucket.upper());
        } else if (bucket.upper() == Double.POSITIVE_INFINITY) {
            return bucket.lower();
        }
        passed = Math.min(passed, histogram.count());
        if (passed < rank) {
            return Double.isNaN(histogram.sum()) ? Double.NaN : bucket.upper();
        }
        double within = upwards ? rank - (passed - bucket.count()) : passed - rank;
        return bucket.valueAt(within / bucket.count(), isLinear(bucket));
    }

    public double fraction(double lower, double upper) {
        if (histogram.count() == 0 || Double.isNaN(lower) || Double.isNaN(upper)) {
            return Double.NaN;
        }
        return lower >= upper ? 0 : (rank(upper) - rank(lower)) / histogram.count();
    }

    public double variance() {
        double mean = histogram.sum() / histogram.count();
        Sum squares = new Sum();
        for (Bucket bucket : buckets) {
            double distance = bucket.middle(isLinear(bucket)) - mean;
            squares.add(bucket.count() * distance * distance);
        }
        return squares.value() / histogram.count();
    }

    /** How many observations lie below a value. */
    private double rank(double value) {
        double most = Double.isNaN(histogram.sum()) ? inBuckets() : histogram.count();
        double rank = 0;
        for (Bucket whole : buckets) {
            Bucket bucket = whole.holdsZero() ? onOwnSides(whole) : whole;
            if (bucket.lower() >= value) {
                return Math.min(rank, most);
            }
            if (bucket.upper() > value) {
                double share = Double.isInfinite(bucket.lower()) ? 1 : bucket.shareBelow(value, isLinear(bucket));
                return Math.min(rank + bucket.count() * share, most);
            }
            rank += bucket.count();
        }
        return most;
    }

    private double inBuckets() {
        return buckets.stream().mapToDouble(Bucket::count).sum();
    }

    private Bucket onOwnSides(Bucket bucket) {
        return bucket.onSides(
                histogram.negative().size() > 0, histogram.positive().size() > 0);
    }

    private boolean isLinear(Bucket bucket) {
        return histogram.isCustom() || bucket.holdsZero();
    }
}
