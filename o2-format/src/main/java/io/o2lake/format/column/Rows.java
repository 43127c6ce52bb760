package io.o2lake.format.column;

import io.o2lake.format.RowGroupLimits;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import java.io.IOException;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** A run of stored rows, numbered from zero: a Parquet row group or an Arrow batch. For one thread at a time. */
public interface Rows {
    int rowCount();

    /** The columns as stored. A column that is not here is null in every row. */
    Map<String, ColumnType> columns();

    /** Holds every value of a stored column, in the stored type. */
    Domain bounds(String column);

    /** Starts reading a stored column at the given rows, which ascend. Only their pages are read. */
    Cursor read(String column, int[] rows) throws IOException;

    /** Gives all of a stored column in blocks, each with the number of its first row. */
    default void readAll(String column, ObjIntConsumer<Block> action) throws IOException {
        readAll(column, IntStream.range(0, rowCount()).toArray(), action);
    }

    /** The same for some rows, which are numbered among themselves. */
    default void readAll(String column, int[] rows, ObjIntConsumer<Block> action) throws IOException {
        int step = 8 * RowGroupLimits.BLOCK_ROWS;
        Cursor cursor = read(column, rows);
        for (int row = 0; row < rows.length; row += step) {
            action.accept(cursor.next(Math.min(step, rows.length - row)), row);
        }
    }

    /** Hands out the values of the chosen rows in order. */
    interface Cursor {
        Block next(int count) throws IOException;
    }

    /** A cursor over a column that is in memory. */
    static Cursor cursor(Block column, int[] rows) {
        return new Cursor() {
            private int offset;

            @Override
            public Block next(int count) {
                offset += count;
                return Blocks.select(column, rows, offset - count, count);
            }
        };
    }
}
