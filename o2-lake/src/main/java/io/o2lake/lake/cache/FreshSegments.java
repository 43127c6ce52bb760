package io.o2lake.lake.cache;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;

import io.airlift.log.Logger;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.units.DataSize;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.Watermark;
import io.o2lake.format.RangeReader;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.parquet.DataFileWriter;
import io.o2lake.lake.fresh.FreshBatch;
import io.o2lake.lake.publish.Cell;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Unpublished rows that a query has fetched, kept as small data files with sidecars in memory. Later queries prune them
 * as they do published files, and ask the ingester only for what is newer. Safe for many threads.
 */
public final class FreshSegments implements Observed {
    /** Under heavy ingest rows are published sooner than this, and indexing them here would be wasted. */
    static final Duration MIN_AGE = Duration.ofSeconds(2);

    private static final Logger log = Logger.get(FreshSegments.class);
    private static final int ENOUGH_ROWS = 2048;
    private static final int ENOUGH_BATCHES = 32;
    private static final long MAX_DECODED_BYTES = 32 << 20;
    private static final int MAX_WAITING = 16;

    /** All rows of a stream's WAL above {@code after} and up to {@code through}. */
    public record Segment(long after, long through, int schemaVersion, RangeReader data, RangeReader sidecar) {}

    private record Wal(long streamId, String walId) {}

    private record Chain(List<Segment> segments) {}

    private record InMemory(String name, Slice bytes) implements RangeReader {
        @Override
        public long length() {
            return bytes.length();
        }

        @Override
        public Slice read(long position, int length) {
            return bytes.slice((int) position, length);
        }
    }

    private final MemoryCache chains;
    private final boolean enabled;
    private final Duration minAge;
    private final ThreadPoolExecutor builder = new ThreadPoolExecutor(
            0,
            1,
            10,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            daemonThreadsNamed("fresh-index"),
            new ThreadPoolExecutor.DiscardPolicy());

    public FreshSegments(DataSize capacity, Duration minAge) {
        this.chains = new MemoryCache(capacity);
        this.enabled = capacity.toBytes() > 0;
        this.minAge = minAge;
    }

    /** The segments that hold, without a gap, the first rows past a position. The first may begin before it. */
    public List<Segment> following(Watermark position, int schemaVersion) {
        Chain chain = chains.find(new Wal(position.streamId(), position.walId()), Chain.class);
        List<Segment> rest = chain == null
                ? List.of()
                : chain.segments().stream()
                        .dropWhile(segment -> segment.through() <= position.publishedThrough())
                        .takeWhile(segment -> segment.schemaVersion() <= schemaVersion)
                        .toList();
        return rest.isEmpty() || rest.getFirst().after() > position.publishedThrough() ? List.of() : rest;
    }

    /** Indexes, in the background, the batches that directly follow a position, if there are enough to be worth it. */
    public void offer(Watermark position, StreamSchema stream, List<FreshBatch> batches) {
        // A row's number is its time of arrival.
        long oldEnough = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now().minus(minAge));
        List<FreshBatch> settled = batches.stream()
                .takeWhile(batch -> batch.firstSequence() <= oldEnough)
                .toList();
        if (enabled
                && (settled.size() >= ENOUGH_BATCHES
                        || settled.stream().mapToInt(FreshBatch::rowCount).sum() >= ENOUGH_ROWS)) {
            builder.execute(() -> {
                try {
                    append(position, stream, settled);
                } catch (IOException | RuntimeException e) {
                    log.warn(e, "Cannot index unpublished rows of %s", stream.name());
                }
            });
        }
    }

    private void append(Watermark position, StreamSchema stream, List<FreshBatch> batches) throws IOException {
        Wal wal = new Wal(position.streamId(), position.walId());
        Chain known = chains.find(wal, Chain.class);
        List<Segment> segments = new ArrayList<>(known == null ? List.of() : known.segments());
        if (!segments.isEmpty() && segments.getLast().through() < position.publishedThrough()) {
            segments.clear();
        }
        long after = segments.isEmpty()
                ? position.publishedThrough()
                : segments.getLast().through();
        Deque<FreshBatch> rest = batches.stream()
                .filter(batch -> batch.firstSequence() > after)
                .collect(Collectors.toCollection(ArrayDeque::new));
        while (!rest.isEmpty()) {
            segments.add(
                    write(wal, segments.isEmpty() ? after : segments.getLast().through(), stream, rest));
        }
        keep(wal, segments);
    }

    /** Takes as many batches as make a row group. */
    private static Segment write(Wal wal, long after, StreamSchema stream, Deque<FreshBatch> batches)
            throws IOException {
        Cell rows = new Cell("");
        long bytes = 0;
        long through = after;
        while (!batches.isEmpty()
                && bytes < MAX_DECODED_BYTES
                && rows.rowCount() + batches.element().rowCount() <= RowGroupLimits.MAX_ROWS) {
            FreshBatch batch = batches.remove();
            rows.addAll(batch);
            bytes += batch.decodedBytes();
            through = batch.lastSequence();
        }
        SliceOutput data = new DynamicSliceOutput(4096);
        SliceOutput sidecar = new DynamicSliceOutput(4096);
        try (DataFileWriter writer = new DataFileWriter(rows.columns(stream), stream.settings(), 1, data, sidecar)) {
            writer.writeRowGroup(rows.rowCount(), rows);
            writer.finish(Map.of());
        }
        String name = "%s/%s".formatted(wal, UUID.randomUUID());
        return new Segment(
                after,
                through,
                stream.version(),
                new InMemory(name, data.slice().copy()),
                new InMemory(name + "/sidecar", sidecar.slice().copy()));
    }

    /** Drops the segments that a snapshot's watermark has passed. */
    public void trim(Watermark published) {
        Wal wal = new Wal(published.streamId(), published.walId());
        Chain known = chains.find(wal, Chain.class);
        if (known != null
                && !known.segments().isEmpty()
                && known.segments().getFirst().through() <= published.publishedThrough()) {
            keep(
                    wal,
                    known.segments().stream()
                            .dropWhile(segment -> segment.through() <= published.publishedThrough())
                            .toList());
        }
    }

    private void keep(Wal wal, List<Segment> segments) {
        chains.put(
                wal,
                new Chain(List.copyOf(segments)),
                segments.stream()
                        .mapToLong(segment ->
                                segment.data().length() + segment.sidecar().length())
                        .sum());
    }

    @Override
    public long hits() {
        return chains.hits();
    }

    @Override
    public long misses() {
        return chains.misses();
    }

    @Override
    public long bytes() {
        return chains.bytes();
    }
}
