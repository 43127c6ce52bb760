package io.o2lake.format.column;

import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;

/** What a column holds. A column's type only ever widens, and never so that a value is lost. */
public enum ColumnType {
    BOOLEAN,
    /** Integers that a double holds exactly. */
    BIGINT,
    /** Integers of which at least one is beyond 2^53. */
    WIDE_BIGINT,
    DOUBLE,
    VARCHAR;

    static final long MAX_EXACT_INTEGER = 1L << 53;

    public static ColumnType ofInteger(long value) {
        return value >= -MAX_EXACT_INTEGER && value <= MAX_EXACT_INTEGER ? BIGINT : WIDE_BIGINT;
    }

    /** The narrowest type that holds every value of both. */
    public ColumnType widen(ColumnType other) {
        if (this == other) {
            return this;
        }
        if (this == BIGINT && (other == WIDE_BIGINT || other == DOUBLE)) {
            return other;
        }
        return other == BIGINT ? other.widen(this) : VARCHAR;
    }

    public Type sqlType() {
        return switch (this) {
            case BOOLEAN -> BooleanType.BOOLEAN;
            case BIGINT, WIDE_BIGINT -> BigintType.BIGINT;
            case DOUBLE -> DoubleType.DOUBLE;
            case VARCHAR -> VarcharType.VARCHAR;
        };
    }

    public boolean isStoredLike(ColumnType other) {
        return sqlType().equals(other.sqlType());
    }
}
