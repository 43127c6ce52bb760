package io.o2lake.lake.scan;

import io.airlift.log.Logger;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.WalRange;
import io.o2lake.catalog.Wals;
import io.o2lake.catalog.Watermark;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.column.Rows;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.publish.FileOrigin;
import io.o2lake.lake.store.ReadStats;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.BigintType;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads some parts of a snapshot as pages of the rows that pass the filter. For one thread at a time. */
public final class Scan implements Closeable {
    private static final Logger log = Logger.get(Scan.class);

    /** A piece of the scan. Running it may put further steps, in order, before those that wait. */
    private interface Step {
        List<Step> run() throws IOException;
    }

    private final Lake lake;
    private final FreshRows freshRows;
    private final ScanSpec spec;
    private final StreamSchema stream;
    private final ReadStats stats = new ReadStats();
    private final RowSelector selector = new RowSelector();
    private final Deque<Step> steps = new ArrayDeque<>();
    private @Nullable FileReader openFile;
    private List<Rows.Cursor> cursors = List.of();
    private long rowsLeft;

    private int unreachableIngesters;

    public Scan(Lake lake, FreshRows freshRows, ScanSpec spec, List<ScanPart> parts) {
        this.lake = lake;
        this.freshRows = freshRows;
        this.spec = spec;
        this.stream = spec.snapshot().schema();
        for (ScanPart next : parts) {
            steps.add(
                    switch (next) {
                        case ScanPart.Published part ->
                            part.allRowsPass() && spec.columns().isEmpty() ? () -> count(part) : () -> open(part);
                        case ScanPart.Fresh(Watermark watermark) -> () -> fetch(watermark, Long.MAX_VALUE);
                    });
        }
    }

    public boolean isFinished() {
        return rowsLeft == 0 && steps.isEmpty();
    }

    /** Does a bounded amount of work, which may yield no page. */
    public @Nullable Page advance() throws IOException {
        if (rowsLeft == 0 && !steps.isEmpty()) {
            steps.remove().run().reversed().forEach(steps::addFirst);
        }
        if (rowsLeft == 0) {
            return null;
        }
        int count = (int) Math.min(rowsLeft, cursors.isEmpty() ? RowGroupLimits.MAX_ROWS : RowSelector.BATCH_ROWS);
        rowsLeft -= count;
        return new Page(count, ColumnReader.next(cursors, count).toArray(Block[]::new));
    }

    private List<Step> count(ScanPart.Published part) {
        rowsLeft = part.rowCount();
        return List.of();
    }

    private FileReader switchTo(LakeFile file) throws IOException {
        close();
        openFile = new FileReader(lake, stream.id(), file, stats);
        return openFile;
    }

    private List<Step> open(ScanPart.Published part) throws IOException {
        FileReader file = switchTo(part.file());
        return steps(file, part.rowGroups(file.footer().rowGroupCount()), spec.filter());
    }

    private List<Step> steps(FileReader file, IntStream rowGroups, Filter filter) {
        return rowGroups
                .<Step>mapToObj(group -> () -> select(file.rowGroup(group), file.index(group), filter))
                .toList();
    }

    private List<Step> select(Rows rows, RowIndex index, Filter filter) throws IOException {
        ColumnReader reader = new ColumnReader(rows, stream.settings());
        int[] selected = selector.select(filter, reader, index);
        cursors = new ArrayList<>();
        for (Column column : selected.length == 0 ? List.<Column>of() : spec.columns()) {
            cursors.add(reader.read(column, selected));
        }
        rowsLeft = selected.length;
        return List.of();
    }

    /** Reads on from a position until {@code end}, or the last row that the ingester has if that is earlier. */
    private List<Step> fetch(Watermark after, long end) throws IOException {
        FreshRows.Reply reply = ask(after);
        List<Step> next = new ArrayList<>();
        if (reply.publishedThrough() > after.publishedThrough()) {
            WalRange range = new WalRange(after.walId(), after.publishedThrough(), reply.publishedThrough());
            for (LakeFile file : lake.catalog()
                    .files()
                    .flushed(stream.name(), stream.id(), spec.snapshot().filesVersion(), range)) {
                next.add(() -> openFlushedMeanwhile(file, range.after()));
            }
        }
        reply.batches().forEach(batch -> next.add(() -> select(batch.decode(), RowIndex.NONE, spec.filter())));
        long last = Math.min(end, reply.heldThrough());
        if (!reply.batches().isEmpty() && reply.batches().getLast().lastSequence() < last) {
            Watermark reached = new Watermark(
                    after.streamId(),
                    after.walId(),
                    after.ingester(),
                    reply.batches().getLast().lastSequence());
            next.add(() -> fetch(reached, last));
        }
        return next;
    }

    private FreshRows.Reply ask(Watermark watermark) throws IOException {
        try {
            return freshRows.read(watermark, stream.version());
        } catch (IOException e) {
            // It may have published everything and left.
            Wals.Progress progress = lake.catalog()
                    .wals()
                    .progress(watermark.walId(), watermark.streamId())
                    .orElseThrow(() -> e);
            if (progress.registered()) {
                IngesterUnreachableException unreachable =
                        new IngesterUnreachableException(stream.name(), watermark, e);
                if (!spec.allowPartial()) {
                    throw unreachable;
                }
                log.warn("Giving a partial answer: %s", unreachable.getMessage());
                unreachableIngesters++;
            }
            return new FreshRows.Reply(progress.watermark().publishedThrough(), 0, List.of());
        }
    }

    /** Left out first are rows already read, and those of a later schema, whose values may not fit this snapshot's types. */
    private List<Step> openFlushedMeanwhile(LakeFile file, long after) throws IOException {
        FileReader reader = switchTo(file);
        long later = FileOrigin.of(reader.footer())
                .firstSequenceAfter(stream.version())
                .orElse(Long.MAX_VALUE);
        Domain unread = Domain.create(
                ValueSet.ofRanges(Range.greaterThan(BigintType.BIGINT, after))
                        .intersect(ValueSet.ofRanges(Range.lessThan(BigintType.BIGINT, later))),
                false);
        return steps(
                reader,
                IntStream.range(0, reader.footer().rowGroupCount()),
                new Filter.And(List.of(new Filter.In(Column.SEQUENCE, unread), spec.filter())));
    }

    /** From the store, sidecars included. */
    public ReadStats reads() {
        return stats;
    }

    public int unreachableIngesters() {
        return unreachableIngesters;
    }

    @Override
    public void close() throws IOException {
        FileReader file = openFile;
        if (file != null) {

            openFile = null;
            file.close();
        }
    }
}
