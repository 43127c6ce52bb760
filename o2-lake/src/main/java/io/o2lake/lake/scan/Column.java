package io.o2lake.lake.scan;

import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;

/** A column as a query sees it. Stored values of another type are cast to it. */
public record Column(String name, ColumnType type) {
    public static final Column TIMESTAMP = new Column(OwnColumns.TIMESTAMP, ColumnType.BIGINT);
    public static final Column SEQUENCE = new Column(OwnColumns.SEQUENCE, ColumnType.BIGINT);
    public static final Column TEXT = new Column(OwnColumns.TEXT, ColumnType.VARCHAR);

    /** Where a published row lies: a row of its file's key and {@link #place}, whatever its type here says. */
    public static final Column PLACE = new Column("$place", ColumnType.BIGINT);

    public static int place(int rowGroup, int row) {
        return Math.addExact(Math.multiplyExact(rowGroup, RowGroupLimits.MAX_ROWS), row);
    }
}
