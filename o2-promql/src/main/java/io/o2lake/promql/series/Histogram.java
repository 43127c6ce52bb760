package io.o2lake.promql.series;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * An immutable native histogram. With a schema from -4 to 8, the positive bucket {@code i} ends at {@code 2^(i /
 * 2^schema)}, and the negative buckets mirror those. With {@link #CUSTOM_SCHEMA}, bucket {@code i} ends at {@code
 * customBounds[i]}, the one after the last bound at infinity, and there is no zero bucket and no negative one.
 */
public record Histogram(
        ResetHint hint,
        int schema,
        double count,
        double sum,
        double zeroThreshold,
        double zeroCount,
        Buckets positive,
        Buckets negative,
        double[] customBounds) {
    public static final int CUSTOM_SCHEMA = -53;
    public static final int MIN_SCHEMA = -4;
    public static final int MAX_SCHEMA = 8;
    public static final double[] NO_BOUNDS = {};

    /**
     * Whether the counts started again since the sample before. A source that cannot vouch for that sample says
     * {@code UNKNOWN} rather than {@code NOT_RESET}, and the engine compares the two.
     */
    public enum ResetHint {
        UNKNOWN,
        RESET,
        NOT_RESET,
        GAUGE
    }

    public Histogram {
        checkArgument(
                schema == CUSTOM_SCHEMA || (schema >= MIN_SCHEMA && schema <= MAX_SCHEMA),
                "A histogram's schema is from -4 to 8, or -53, and not %s",
                schema);
    }

    public static Histogram custom(ResetHint hint, double count, double sum, double[] bounds, Buckets buckets) {
        return new Histogram(hint, CUSTOM_SCHEMA, count, sum, 0, 0, buckets, Buckets.NONE, bounds);
    }

    public boolean isCustom() {
        return schema == CUSTOM_SCHEMA;
    }

    public Histogram withHint(ResetHint newHint) {
        return newHint == hint
                ? this
                : new Histogram(
                        newHint, schema, count, sum, zeroThreshold, zeroCount, positive, negative, customBounds);
    }
}
