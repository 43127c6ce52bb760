package io.o2lake.lake.scan;

import io.airlift.log.Logger;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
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
import java.util.OptionalLong;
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
        for (ScanPart part : parts) {
            steps.add(
                    switch (part) {
                        case ScanPart.Published(LakeFile file, boolean allRowsPass) ->
                            allRowsPass && spec.columns().isEmpty()
                                    ? () -> count(file)
                                    : () -> open(file, spec.filter());
                        case ScanPart.Fresh(Watermark watermark) -> () -> fetch(watermark);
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

    private List<Step> count(LakeFile file) {
        rowsLeft = file.records();
        return List.of();
    }

    private FileReader switchTo(LakeFile file) throws IOException {
        close();
        openFile = new FileReader(lake, file, stats);
        return openFile;
    }

    private List<Step> open(LakeFile file, Filter filter) throws IOException {
        return rowGroups(switchTo(file), filter);
    }

    private List<Step> rowGroups(FileReader file, Filter filter) throws IOException {
        return IntStream.range(0, file.footer().rowGroupCount())
                .<Step>mapToObj(group -> () -> select(file.rowGroup(group), file.textIndex(group), filter))
                .toList();
    }

    private List<Step> select(Rows rows, TextIndex index, Filter filter) throws IOException {
        ColumnReader reader = new ColumnReader(rows, spec.settings());
        int[] selected = selector.select(filter, reader, index);
        cursors = new ArrayList<>();
        for (Column column : selected.length == 0 ? List.<Column>of() : spec.columns()) {
            cursors.add(reader.read(column, selected));
        }
        rowsLeft = selected.length;
        return List.of();
    }

    private List<Step> fetch(Watermark watermark) throws IOException {
        FreshRows.Reply reply = ask(watermark);
        List<Step> next = new ArrayList<>();
        if (reply.publishedThrough() > watermark.publishedThrough()) {
            FileList.WalRange range =
                    new FileList.WalRange(watermark.walId(), watermark.publishedThrough(), reply.publishedThrough());
            for (LakeFile file : lake.catalog().files().flushed(spec.stream(), watermark.streamId(), range)) {
                next.add(() -> openFlushedMeanwhile(file));
            }
        }
        reply.batches().forEach(batch -> next.add(() -> select(batch.decode(), TextIndex.NONE, spec.filter())));
        return next;
    }

    private FreshRows.Reply ask(Watermark watermark) throws IOException {
        try {
            return freshRows.read(watermark, spec.schemaVersion());
        } catch (IOException e) {
            // It may have published everything and left.
            Wals.Progress progress = lake.catalog()
                    .wals()
                    .progress(watermark.walId(), watermark.streamId())
                    .orElseThrow(() -> e);
            if (progress.registered()) {
                IngesterUnreachableException unreachable =
                        new IngesterUnreachableException(spec.stream(), watermark, e);
                if (!spec.allowPartial()) {
                    throw unreachable;
                }
                log.warn("Giving a partial answer: %s", unreachable.getMessage());
                unreachableIngesters++;
            }
            return new FreshRows.Reply(progress.watermark().publishedThrough(), List.of());
        }
    }

    /** Rows of a later schema are left out first: their values may not fit this snapshot's types. */
    private List<Step> openFlushedMeanwhile(LakeFile file) throws IOException {
        FileReader reader = switchTo(file);
        OptionalLong later = FileOrigin.of(reader.footer()).firstSequenceAfter(spec.schemaVersion());
        if (later.isEmpty()) {
            return rowGroups(reader, spec.filter());
        }
        Domain earlier = Domain.create(ValueSet.ofRanges(Range.lessThan(BigintType.BIGINT, later.getAsLong())), false);
        return rowGroups(reader, new Filter.And(List.of(new Filter.In(Column.SEQUENCE, earlier), spec.filter())));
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
