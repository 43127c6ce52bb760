package io.o2lake.gateway.dialect;

import static io.o2lake.format.column.ColumnType.BIGINT;
import static io.o2lake.format.column.ColumnType.DOUBLE;
import static io.o2lake.format.column.ColumnType.VARCHAR;

import io.o2lake.format.column.ColumnType;

/** As much of an expression's type as the translation needs. */
public enum Kind {
    /** {@code _timestamp}: a timestamp to Trino, and a number of microseconds to the query's writer. */
    MICROS,
    TIMESTAMP,
    INTERVAL,
    INTEGER,
    FRACTION,
    TEXT,
    BOOLEAN,
    UNKNOWN;

    public static Kind of(ColumnType type) {
        return switch (type) {
            case BOOLEAN -> BOOLEAN;
            case BIGINT, WIDE_BIGINT -> INTEGER;
            case DOUBLE -> FRACTION;
            case VARCHAR -> TEXT;
        };
    }

    boolean isNumber() {
        return this == INTEGER || this == FRACTION;
    }

    boolean isTime() {
        return this == MICROS || this == TIMESTAMP;
    }
}
