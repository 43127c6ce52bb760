package io.o2lake.promql.math;

import io.o2lake.promql.series.Buckets;
import io.o2lake.promql.series.Histogram;
import java.util.Arrays;

/** Removes a histogram's observations on one side of a limit, and estimates the sum of the rest. */
public record Trim(double limit, boolean keepsBelow) {
    private record Rest(double count, double mean) {}

    public Histogram apply(Histogram histogram) {
        Layout layout = Layout.of(histogram);
        int positives = histogram.positive().size();
        double[] values = new double[layout.slots()];
        boolean changed = false;
        for (int slot = Layout.ZERO; slot < values.length; slot++) {
            int position = slot - Layout.BUCKETS;
            Bucket bucket = slot == Layout.ZERO
                    ? Bucket.zero(histogram).onSides(isOccupied(histogram.negative()), isOccupied(histogram.positive()))
                    : position < positives
                            ? Bucket.positive(histogram, position)
                            : Bucket.negative(histogram, position - positives);
            if (bucket.count() != 0) {
                Rest rest = rest(bucket, slot == Layout.ZERO || histogram.isCustom());
                changed |= rest.count() != bucket.count();
                values[slot] = rest.count();
                values[Layout.COUNT] += rest.count();
                values[Layout.SUM] += rest.count() * rest.mean();
            }
        }
        return changed
                ? Histograms.withoutEmptyBuckets(layout.histogram(histogram.hint(), slot -> values[slot]))
                : histogram;
    }

    private static boolean isOccupied(Buckets buckets) {
        return Arrays.stream(buckets.counts()).anyMatch(count -> count != 0);
    }

    private Rest rest(Bucket bucket, boolean linear) {
        boolean isPoint = bucket.lower() == bucket.upper();
        if (keepsBelow ? bucket.upper() <= limit && !(isPoint && bucket.upper() == limit) : bucket.lower() >= limit) {
            return new Rest(bucket.count(), mean(bucket, linear));
        }
        if (!(bucket.lower() < limit && limit < bucket.upper())) {
            return new Rest(0, 0);
        }
        if (bucket.lower() == Double.NEGATIVE_INFINITY) {
            if (bucket.upper() <= 0) {
                return new Rest(keepsBelow ? bucket.count() : 0, limit);
            }
            return limit >= 0 && Double.isFinite(bucket.upper())
                    ? rest(bucket.between(0, bucket.upper()), true)
                    : new Rest(0, 0);
        }
        if (bucket.upper() == Double.POSITIVE_INFINITY) {
            return new Rest(keepsBelow ? 0 : bucket.count(), limit);
        }
        double below = bucket.count() * bucket.shareBelow(limit, linear);
        return keepsBelow
                ? new Rest(below, bucket.between(bucket.lower(), limit).middle(linear))
                : new Rest(
                        bucket.count() - below,
                        bucket.between(limit, bucket.upper()).middle(linear));
    }

    /** An unbounded bucket starts at zero if it can, and else has all its observations at its one bound. */
    private static double mean(Bucket bucket, boolean linear) {
        if (Double.isInfinite(bucket.lower())) {
            return Double.isInfinite(bucket.upper()) ? 0 : Math.min(bucket.upper(), bucket.upper() / 2);
        }
        return Double.isInfinite(bucket.upper()) ? bucket.lower() : bucket.middle(linear);
    }
}
