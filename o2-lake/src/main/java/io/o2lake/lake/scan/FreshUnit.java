package io.o2lake.lake.scan;

import io.airlift.log.Logger;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.WalRange;
import io.o2lake.catalog.Watermark;
import io.o2lake.format.column.Rows;
import io.o2lake.lake.cache.FreshSegments;
import io.o2lake.lake.fresh.FreshBatch;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.publish.FileOrigin;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.BigintType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rows of one WAL past a position, wherever they are by now: in this node's segments, in flush files, or still only
 * with their ingester.
 *
 * @param end the last {@code _seq} to read, so that a scan does not chase new rows for ever
 */
record FreshUnit(ScanContext context, Watermark after, long end) implements Unit.Branch {
    private static final Logger log = Logger.get(FreshUnit.class);

    FreshUnit(ScanContext context, Watermark after) {
        this(context, after, Long.MAX_VALUE);
    }

    @Override
    public long minMicros() {
        return Long.MIN_VALUE;
    }

    @Override
    public long maxMicros() {
        return Long.MAX_VALUE;
    }

    @Override
    public long rowCount() {
        return 0;
    }

    @Override
    public List<Unit> divide() throws IOException {
        StreamSchema stream = context.stream();
        FreshSegments cache = context.lake().caches().segments();
        if (end == Long.MAX_VALUE) {
            cache.trim(after);
        }
        List<FreshSegments.Segment> segments = cache.following(after, stream.version());
        Watermark from = segments.isEmpty() ? after : at(segments.getLast().through());
        FreshRows.Reply reply;
        try {
            reply = context.freshRows().read(from, stream.version());
        } catch (IOException e) {
            return flushed(after.publishedThrough(), publishedWithoutIngester(e));
        }

        List<Unit> units = new ArrayList<>();
        for (FreshSegments.Segment segment : segments) {
            IndexedFile file = new IndexedFile(context, _ -> segment.data(), _ -> segment.sidecar(), () -> {});
            context.stats().add(ScanStats.Count.UNPUBLISHED_ROWS, file.footer().rowCount(0));
            units.addAll(file.runs(IntStream.of(0), between(after.publishedThrough(), Long.MAX_VALUE)));
        }
        units.addAll(flushed(from.publishedThrough(), reply.publishedThrough()));
        units.addAll(Run.kept(reply.batches().stream().map(this::run)));
        if (!reply.batches().isEmpty()) {
            cache.offer(at(Math.max(from.publishedThrough(), reply.publishedThrough())), stream, reply.batches());
            long reached = reply.batches().getLast().lastSequence();
            long last = Math.min(end, reply.heldThrough());
            if (reached < last) {
                units.add(new FreshUnit(context, at(reached), last));
            }
        }
        return units;
    }

    private Watermark at(long sequence) {
        return new Watermark(after.streamId(), after.walId(), after.ingester(), sequence);
    }

    private long publishedWithoutIngester(IOException failure) throws IOException {
        return IngesterUnreachableException.publishedWithout(
                context.lake().catalog(), context.stream().name(), after, failure, unreachable -> {
                    if (!context.spec().allowPartial()) {
                        throw unreachable;
                    }
                    log.warn("Giving a partial answer: %s", unreachable.getMessage());
                    context.stats().add(ScanStats.Count.UNREACHABLE_INGESTERS, 1);
                });
    }

    /** Left out first are rows already read, and those of a later schema, whose values may not fit this snapshot's types. */
    private List<Unit> flushed(long from, long through) throws IOException {
        List<Unit> units = new ArrayList<>();
        if (through > from) {
            StreamSchema stream = context.stream();
            for (LakeFile flushed : context.lake()
                    .catalog()
                    .files()
                    .flushed(
                            stream.name(),
                            stream.id(),
                            context.spec().snapshot().filesVersion(),
                            new WalRange(after.walId(), from, through))) {
                IndexedFile file = IndexedFile.open(context, flushed);
                long later = FileOrigin.of(file.footer())
                        .firstSequenceAfter(stream.version())
                        .orElse(Long.MAX_VALUE);
                units.addAll(file.runs(IntStream.range(0, file.footer().rowGroupCount()), between(from, later)));
            }
        }
        return units;
    }

    /** The scan's filter, on the rows strictly between two values of {@code _seq}. */
    private Filter between(long from, long to) {
        ValueSet sequences = ValueSet.ofRanges(Range.greaterThan(BigintType.BIGINT, from))
                .intersect(ValueSet.ofRanges(Range.lessThan(BigintType.BIGINT, to)));
        return new Filter.And(List.of(
                new Filter.In(Column.SEQUENCE, Domain.create(sequences, false)),
                context.spec().filter()));
    }

    private Run run(FreshBatch batch) {
        context.stats().add(ScanStats.Count.UNPUBLISHED_ROWS, batch.rowCount());
        return new Run(
                context,
                at(batch.firstSequence()),
                new Unindexed(batch.decode()),
                context.spec().filter());
    }

    private record Unindexed(Rows rows) implements Run.Source {
        @Override
        public RowIndex index() {
            return RowIndex.NONE;
        }

        @Override
        public void close() {}
    }
}
