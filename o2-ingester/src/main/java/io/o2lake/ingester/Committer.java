package io.o2lake.ingester;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;

import io.airlift.log.Logger;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.record.EncodedBatch;
import io.o2lake.http.ApiException;
import io.o2lake.http.UnknownOutcomeException;
import io.o2lake.ingester.memtable.Memtable;
import io.o2lake.ingester.memtable.StreamBuffer;
import io.o2lake.ingester.wal.WalEntry;
import io.o2lake.ingester.wal.WalWriter;
import io.o2lake.lake.fresh.FreshBatch;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Group commit. Its one thread takes all waiting requests, numbers their rows, writes them to the WAL with one sync,
 * and adds them to the memtable before any is acknowledged. Any thread may submit.
 */
final class Committer implements AutoCloseable {
    private static final Logger log = Logger.get(Committer.class);
    private static final long MAX_GROUP_BYTES = 32 << 20;
    private static final long SMALL_GROUP_BYTES = 512 << 10;
    private static final Duration GATHERING_STEP = Duration.ofNanos(500_000);
    private static final int MAX_GATHERING_STEPS = 8;

    /** A request's rows for one stream. */
    record Part(StreamSchema stream, List<EncodedBatch> batches) {}

    private record Request(List<Part> parts, long bytes, CompletableFuture<@Nullable Void> durable) {}

    /** Where a stream stands in this WAL. */
    private record Position(long lastSequence, int schemaVersion) {}

    private final WalWriter wal;
    private final Memtable memtable;
    private final Consumer<StreamBuffer> onGrowth;
    private final Clock clock;
    private final Queue<Request> waiting = new LinkedBlockingQueue<>();
    private final Map<Long, Position> positions = new HashMap<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(daemonThreadsNamed("wal-writer"));

    private boolean manySmallRequests;
    // Those of the last group, and those whose requests came during its sync.
    private int senders;

    Committer(WalWriter wal, Memtable memtable, Consumer<StreamBuffer> onGrowth, Clock clock) {
        this.wal = wal;
        this.memtable = memtable;
        this.onGrowth = onGrowth;
        this.clock = clock;
    }

    /** Completes once the parts, of so many bytes, are durable and visible. Either all become so, or none. */
    CompletableFuture<@Nullable Void> commit(List<Part> parts, long bytes) {
        Request request = new Request(parts, bytes, new CompletableFuture<>());
        waiting.add(request);
        thread.execute(this::commitWaiting);
        return request.durable();
    }

    private void commitWaiting() {
        if (waiting.isEmpty()) {
            return;
        }
        if (manySmallRequests) {
            gather();
        }
        List<Request> group = new ArrayList<>();
        long bytes = 0;
        while (bytes < MAX_GROUP_BYTES && !waiting.isEmpty()) {
            group.add(waiting.remove());
            bytes += group.getLast().bytes();
        }
        manySmallRequests = group.size() > 1 && bytes < SMALL_GROUP_BYTES;
        try {
            List<List<WalEntry>> frames = group.stream().map(this::number).toList();
            wal.append(frames);
            senders = group.size() + waiting.size();
            frames.forEach(frame ->
                    frame.forEach(entry -> memtable.stream(entry.streamId()).add(entry.batch())));
            group.forEach(request -> request.durable().complete(null));
            group.forEach(request -> request.parts()
                    .forEach(part ->
                            onGrowth.accept(memtable.stream(part.stream().id()))));
        } catch (IOException e) {
            log.warn("Cannot write the WAL: %s", e.getMessage());
            group.forEach(request -> request.durable()
                    .completeExceptionally(ApiException.unavailable("Cannot write the WAL: " + e.getMessage())));
        } catch (RuntimeException | Error e) {
            group.forEach(request -> request.durable().completeExceptionally(new UnknownOutcomeException(e)));
        }
    }

    /** A sync costs more CPU than a small request does, so it waits a moment while more of them keep coming. */
    private void gather() {
        int seen = 0;
        for (int step = 0; step < MAX_GATHERING_STEPS && waiting.size() > seen && waiting.size() < senders; step++) {
            seen = waiting.size();
            LockSupport.parkNanos(GATHERING_STEP.toNanos());
        }
    }

    private List<WalEntry> number(Request request) {
        List<WalEntry> entries = new ArrayList<>();
        request.parts().forEach(part -> number(part, entries));
        return entries;
    }

    /** A row's number is its arrival in microseconds, made unique. So it also orders rows across starts and nodes. */
    private void number(Part part, List<WalEntry> entries) {
        StreamSchema stream = part.stream();
        Position position = positions.getOrDefault(stream.id(), new Position(0, 0));
        long next = Math.max(position.lastSequence() + 1, ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant()));
        int schemaVersion = Math.max(position.schemaVersion(), stream.version());
        for (EncodedBatch batch : part.batches()) {
            entries.add(new WalEntry(
                    stream.id(),
                    stream.name(),
                    new FreshBatch(next, batch.rowCount(), schemaVersion, batch.originalBytes(), batch.arrow())));
            next += batch.rowCount();
        }
        positions.put(stream.id(), new Position(next - 1, schemaVersion));
    }

    /** Commits what was submitted, and stops. */
    @Override
    public void close() {
        thread.close();
    }
}
