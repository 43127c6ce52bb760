package io.o2lake.lake.scan;

import io.o2lake.format.column.Rows;
import io.o2lake.format.sidecar.SecondCounts;
import io.o2lake.lake.cache.Caches;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.FixedBitSet;

/** A row group or a fresh batch, with what its bounds have left of the filter. For one thread at a time. */
public final class Run implements Unit, Closeable {
    /** Stored rows and their index. After closing it can be used again. */
    interface Source extends Closeable {
        Rows rows();

        RowIndex index();

        /** Told when the rows could not be read, so that the next query does not meet the same damaged copy. */
        default void distrust() {}

        /** {@link Column#PLACE} for some rows. */
        default Block places(int[] rows) {
            throw new IllegalStateException("an unpublished row has no place");
        }
    }

    private final ScanContext context;
    private final Object id;
    private final Source source;
    private final ColumnReader reader;
    private final Filter filter;
    private final Range times;

    /** {@code id} names the same rows in every query. */
    Run(ScanContext context, Object id, Source source, Filter filter) {
        this.context = context;
        this.id = id;
        this.source = source;
        this.reader = new ColumnReader(source.rows(), context.stream().settings());
        Domain bounds = reader.bounds(Column.TIMESTAMP);
        this.times = bounds.getValues().getRanges().getSpan();
        this.filter = filter.within(column -> column.equals(Column.TIMESTAMP) ? bounds : reader.bounds(column));
    }

    /** Leaves out the runs in which nothing can pass. */
    static List<Unit> kept(Stream<Run> runs) {
        List<Unit> kept = new ArrayList<>();
        runs.forEach(run -> {
            if (run.filter.keepsNone()) {
                run.context.stats().add(ScanStats.Count.ROWS_REMOVED_BY_BOUNDS, run.rowCount());
            } else {
                kept.add(run);
            }
        });
        return kept;
    }

    @Override
    public long minMicros() {
        return (long) times.getLowBoundedValue();
    }

    @Override
    public long maxMicros() {
        return (long) times.getHighBoundedValue();
    }

    @Override
    public long rowCount() {
        return reader.rows().rowCount();
    }

    public Filter filter() {
        return filter;
    }

    /** The rows that pass. */
    public FixedBitSet select() throws IOException {
        return context.selector().select(filter, reader, source.index());
    }

    public static int[] toArray(FixedBitSet rows) {
        int[] array = new int[rows.cardinality()];
        rows.intoArray(0, rows.length(), 0, array);
        return array;
    }

    public Rows.Cursor read(Column column, int[] rows) throws IOException {
        return column.equals(Column.PLACE)
                ? Rows.cursor(
                        source.places(rows), IntStream.range(0, rows.length).toArray())
                : reader.read(column, rows);
    }

    public Optional<SecondCounts> secondCounts() {
        return source.index().secondCounts();
    }

    /** Gives what a computation on these rows gave before. {@code question} is all that it depends on besides them and the full-text fields. */
    public <T> T remembered(Object question, Class<T> type, ToLongFunction<T> size, Caches.Loader<T> computation)
            throws IOException {
        if (!context.spec().useResultCache()) {
            return computation.load();
        }
        return context.lake()
                .caches()
                .results()
                .get(List.of(id, question, reader.textSources()), type, size, computation);
    }

    void distrust() {
        source.distrust();
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
