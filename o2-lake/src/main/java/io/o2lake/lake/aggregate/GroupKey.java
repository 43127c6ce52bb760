package io.o2lake.lake.aggregate;

import static com.google.common.base.Preconditions.checkArgument;

import io.o2lake.format.column.ColumnType;
import io.o2lake.lake.scan.Column;

/** A column to group by. Doubles cannot be keys: which of 0.0 and -0.0 stands for their group is the engine's to say. */
public record GroupKey(Column column, TimeBucket bucket) {
    public GroupKey {
        checkArgument(
                column.type() != ColumnType.DOUBLE
                        && (column.equals(Column.TIMESTAMP) || bucket.equals(TimeBucket.EXACT)),
                "%s cannot be a key",
                column);
    }

    public boolean byTime() {
        return column.equals(Column.TIMESTAMP);
    }
}
