package io.o2lake.lake.aggregate;

import io.airlift.slice.Slice;
import io.o2lake.format.column.ColumnType;
import io.o2lake.lake.scan.Column;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate of a column's values that are not null. Its state is null, or a {@code Long}, {@code Double} or {@code Slice}.
 *
 * @param share from 0 to 1, for a percentile
 */
public record Measure(Kind kind, Column column, double share) {
    /** Every row has a time. */
    public static final Measure ROW_COUNT = new Measure(Kind.COUNT, Column.TIMESTAMP);

    public enum Kind {
        COUNT,
        MIN,
        MAX,
        SUM,
        /** As an average needs it, so that integers cannot overflow. */
        SUM_AS_DOUBLE,
        /** Estimated as in Trino. Its state is a serialized t-digest. */
        PERCENTILE
    }

    public Measure(Kind kind, Column column) {
        this(kind, column, 0);
    }

    public ColumnType type() {
        return switch (kind) {
            case COUNT -> ColumnType.BIGINT;
            case SUM_AS_DOUBLE -> ColumnType.DOUBLE;
            case MIN, MAX, SUM, PERCENTILE -> column.type();
        };
    }

    /** Throws {@link ArithmeticException} if a sum of integers overflows. */
    @Nullable
    Object combine(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        return switch (left) {
            case Long number -> combine((long) number, (long) right);
            case Double number -> combine((double) number, (double) right);
            case Slice digest when kind == Kind.PERCENTILE -> Digests.merge(digest, (Slice) right);
            default -> prefers((Slice) right, (Slice) left) ? right : left;
        };
    }

    long combine(long left, long right) {
        return switch (kind) {
            case MIN -> Math.min(left, right);
            case MAX -> Math.max(left, right);
            case COUNT, SUM, SUM_AS_DOUBLE -> Math.addExact(left, right);
            case PERCENTILE -> throw new IllegalStateException("A digest is no number");
        };
    }

    @Nullable
    Object result(@Nullable Object state) {
        return kind == Kind.PERCENTILE && state instanceof Slice digest
                ? Digests.valueAt(digest, share, type())
                : state;
    }

    /** As in Trino, NaN is the least and the greatest only where there is nothing else. */
    double combine(double left, double right) {
        if (kind != Kind.MIN && kind != Kind.MAX) {
            return left + right;
        }
        return Double.isNaN(left) || (kind == Kind.MIN ? right < left : right > left) ? right : left;
    }

    boolean prefers(Slice candidate, Slice best) {
        return kind == Kind.MIN ? candidate.compareTo(best) < 0 : candidate.compareTo(best) > 0;
    }
}
