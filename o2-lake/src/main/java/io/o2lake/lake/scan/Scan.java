package io.o2lake.lake.scan;

import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.column.Rows;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshRows;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/** Reads some parts of a snapshot as pages of the rows that pass the filter. For one thread at a time. */
public final class Scan implements Closeable {
    private final ScanContext context;
    private final Deque<Unit> units = new ArrayDeque<>();
    private @Nullable Run current;
    private List<Rows.Cursor> cursors = List.of();
    private long rowsLeft;
    private long wanted;

    public Scan(Lake lake, FreshRows freshRows, ScanSpec spec, List<ScanPart> parts) {
        this(ScanContext.of(lake, freshRows, spec), parts, Long.MAX_VALUE);
    }

    /** Ends after {@code limit} rows. */
    public Scan(ScanContext context, List<ScanPart> parts, long limit) {
        this.context = context;
        this.wanted = limit;
        parts.forEach(part -> units.add(context.unit(part)));
    }

    public boolean isFinished() {
        return rowsLeft == 0 && units.isEmpty();
    }

    /** Does a bounded amount of work, which may yield no page. */
    public @Nullable Page advance() throws IOException {
        try {
            return nextPage();
        } catch (UnreadableDataException e) {
            if (current != null) {
                current.distrust();
            }
            throw e;
        }
    }

    private @Nullable Page nextPage() throws IOException {
        if (rowsLeft == 0 && !units.isEmpty()) {
            start(units.remove());
        }
        if (rowsLeft == 0) {
            close();
            return null;
        }
        int count = (int) Math.min(rowsLeft, cursors.isEmpty() ? RowGroupLimits.MAX_ROWS : RowSelector.BATCH_ROWS);
        Page page = new Page(count, ColumnReader.next(cursors, count).toArray(Block[]::new));
        rowsLeft -= count;
        if (rowsLeft == 0) {
            close();
        }
        return page;
    }

    private void start(Unit unit) throws IOException {
        List<Column> columns = context.spec().columns();
        cursors = new ArrayList<>();
        switch (unit) {
            case FileUnit file
            when file.part().allRowsPass() && columns.isEmpty() -> {
                rowsLeft = Math.min(wanted, file.rowCount());
                context.stats().add(ScanStats.Count.ROWS_ANSWERED_BY_CATALOG, rowsLeft);
            }
            case Unit.Branch branch -> branch.divide().reversed().forEach(units::addFirst);
            case Run run -> {
                current = run;
                FixedBitSet passing = run.select();
                rowsLeft = Math.min(wanted, passing.cardinality());
                if (rowsLeft > 0 && !columns.isEmpty()) {
                    int[] rows = Arrays.copyOf(Run.toArray(passing), (int) rowsLeft);
                    for (Column column : columns) {
                        cursors.add(run.read(column, rows));
                    }
                }
            }
        }
        wanted -= rowsLeft;
        for (; wanted == 0 && !units.isEmpty(); units.remove()) {
            context.stats()
                    .add(ScanStats.Count.ROWS_SKIPPED_BY_LIMIT, units.element().rowCount());
        }
    }

    public ScanStats reads() {
        return context.stats();
    }

    @Override
    public void close() throws IOException {
        Run run = current;
        if (run != null) {
            current = null;
            run.close();
        }
    }
}
