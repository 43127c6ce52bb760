package io.o2lake.gateway.dialect;

import io.o2lake.gateway.sql.Sql;
import io.o2lake.gateway.sql.TimeRange;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * A query in Trino's SQL, and what it is like.
 *
 * @param range the request's
 * @param unlimited the query without its own LIMIT and OFFSET, over the request's range or, unless its shape is {@link
 *     Shape.Other}, any part of that
 */
public record Translation(
        TimeRange range,
        Function<TimeRange, Sql> unlimited,
        OptionalLong limit,
        long offset,
        Columns columns,
        Shape shape) {
    /** How the result is made from the rows, as far as that lets it be put together from ranges of time. */
    public sealed interface Shape {
        /** A row of one table each. */
        record Rows(Order order) implements Shape {}

        /** Groups of one table that each lie within one bucket, which is the column {@code key}. */
        record Histogram(Buckets buckets, String key, Order order) implements Shape {}

        record Other() implements Shape {}
    }

    /** Of the result, by time. */
    public enum Order {
        NONE,
        NEWEST_FIRST,
        OLDEST_FIRST,
        OTHER
    }

    public Sql sql() {
        return limited(range, offset, limit);
    }

    public Sql limited(TimeRange part, long skipped, OptionalLong most) {
        Sql all = unlimited.apply(part);
        Sql sql = skipped == 0 ? all : Sql.of("? OFFSET ?", all, Sql.literal(skipped));
        return most.isEmpty() ? sql : Sql.of("? LIMIT ?", sql, Sql.literal(most.getAsLong()));
    }
}
