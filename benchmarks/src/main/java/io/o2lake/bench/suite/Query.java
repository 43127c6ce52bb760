package io.o2lake.bench.suite;

import java.time.Instant;
import java.util.List;

/** Asks about the records from {@code from} up to, but excluding, {@code to} that meet all the conditions. */
public record Query(String name, Shape shape, Instant from, Instant to, List<Condition> conditions) {
    public static final int NEWEST_LIMIT = 100;
    public static final int TOP_LIMIT = 10;
    public static final int PERCENTILE = 99;
    public static final double QUANTILE = PERCENTILE / 100.0;

    public enum Shape {
        COUNT,
        /** Whole records, newest first. */
        NEWEST,
        /** Counts of the minutes that have records, oldest first. */
        PER_MINUTE,
        /** The pods with the most records, highest count first. */
        TOP_PODS,
        /** The approximate percentile of the duration for each service that has one, in any order. */
        PERCENTILE_BY_SERVICE
    }

    boolean covers(Instant time) {
        return !time.isBefore(from) && time.isBefore(to);
    }
}
