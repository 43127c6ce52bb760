package io.o2lake.promql;

import static com.google.common.base.Preconditions.checkArgument;

/** An expression and when to evaluate it: at each step from start to end, or, with a step of zero, once. */
public record Query(String text, long startMillis, long endMillis, long stepMillis, long lookbackMillis) {
    public static final long DEFAULT_LOOKBACK_MILLIS = 5 * 60_000;

    public Query {
        checkArgument(startMillis <= endMillis, "end timestamp must not be before start time");
        checkArgument(stepMillis > 0 || (stepMillis == 0 && startMillis == endMillis), "step must be positive");
        checkArgument(lookbackMillis > 0, "lookback must be positive");
    }

    public static Query instant(String text, long timeMillis) {
        return new Query(text, timeMillis, timeMillis, 0, DEFAULT_LOOKBACK_MILLIS);
    }

    public static Query range(String text, long startMillis, long endMillis, long stepMillis) {
        checkArgument(stepMillis > 0, "step must be positive");
        return new Query(text, startMillis, endMillis, stepMillis, DEFAULT_LOOKBACK_MILLIS);
    }

    public boolean isInstant() {
        return stepMillis == 0;
    }
}
