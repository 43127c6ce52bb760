package io.o2lake.promql.series;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One side of a native histogram: bucket indexes in ascending order, each with its own count, not a running total or
 * a difference. Nobody changes the arrays, so histograms of one layout can share {@code indexes}, which makes their
 * arithmetic faster.
 */
public record Buckets(int[] indexes, double[] counts) {
    public static final Buckets NONE = new Buckets(new int[0], new double[0]);

    public Buckets {
        checkArgument(indexes.length == counts.length, "%s buckets have %s counts", indexes.length, counts.length);
    }

    /** Buckets without gaps. */
    public static Buckets from(int firstIndex, double... counts) {
        return new Buckets(
                IntStream.range(firstIndex, firstIndex + counts.length).toArray(), counts);
    }

    public int size() {
        return indexes.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Buckets buckets
                && Arrays.equals(indexes, buckets.indexes)
                && Arrays.equals(counts, buckets.counts);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(indexes) + Arrays.hashCode(counts);
    }

    @Override
    public String toString() {
        return Arrays.toString(indexes) + "=" + Arrays.toString(counts);
    }
}
