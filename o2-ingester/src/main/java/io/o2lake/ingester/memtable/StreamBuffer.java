package io.o2lake.ingester.memtable;

import io.o2lake.catalog.Wals;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.lake.fresh.FreshBatch;
import io.o2lake.lake.fresh.FreshRows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongConsumer;

/** One stream's unpublished rows of one WAL, in order. Safe for many threads. */
public final class StreamBuffer {
    private record Held(FreshBatch batch, long sinceNanos) {}

    private final long streamId;
    private final LongConsumer onSizeChange;
    private final Deque<Held> batches = new ArrayDeque<>();
    private long publishedThrough;
    private long rowCount;
    private long rowGroupRows;
    private long decodedBytes;

    StreamBuffer(long streamId, LongConsumer onSizeChange) {
        this.streamId = streamId;
        this.onSizeChange = onSizeChange;
    }

    public long streamId() {
        return streamId;
    }

    public synchronized void add(FreshBatch batch) {
        batches.add(new Held(batch, System.nanoTime()));
        account(batch, 1);
    }

    /** Drops the rows up to a watermark that the catalog has. */
    public synchronized void markPublished(long watermark) {
        publishedThrough = Math.max(publishedThrough, watermark);
        while (!batches.isEmpty() && batches.getFirst().batch().lastSequence() <= publishedThrough) {
            account(batches.removeFirst().batch(), -1);
        }
    }

    private void account(FreshBatch batch, int sign) {
        rowCount += (long) sign * batch.rowCount();
        rowGroupRows += (long) sign * batch.rowGroupRows();
        decodedBytes += sign * batch.decodedBytes();
        onSizeChange.accept((long) sign * batch.arrow().length);
    }

    public synchronized FreshRows.Reply read(long watermark, int schemaVersion) {
        List<FreshBatch> held = batches.stream()
                .map(Held::batch)
                .filter(batch -> batch.firstSequence() > watermark && batch.schemaVersion() <= schemaVersion)
                .toList();
        return new FreshRows.Reply(
                publishedThrough, held.isEmpty() ? 0 : held.getLast().lastSequence(), held);
    }

    /** The oldest batches, as many as make one row group within the size, and at least one if there is any. */
    public synchronized List<FreshBatch> nextStep(long maxDecodedBytes) {
        List<FreshBatch> step = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        for (Held held : batches) {
            rows += held.batch().rowGroupRows();
            bytes += held.batch().decodedBytes();
            if (!step.isEmpty() && (rows > RowGroupLimits.MAX_ROWS || bytes > maxDecodedBytes)) {
                break;
            }
            step.add(held.batch());
        }
        return step;
    }

    public synchronized boolean hasFullStep(long maxDecodedBytes) {
        return rowGroupRows >= RowGroupLimits.MAX_ROWS || decodedBytes >= maxDecodedBytes;
    }

    /** How long the oldest row has waited, or 0 if there is none. */
    public synchronized long waitedNanos() {
        return batches.isEmpty() ? 0 : System.nanoTime() - batches.getFirst().sinceNanos();
    }

    public synchronized Wals.Backlog backlog() {
        return new Wals.Backlog(rowCount, lastSequence());
    }

    public synchronized long decodedBytes() {
        return decodedBytes;
    }

    public synchronized boolean isEmpty() {
        return batches.isEmpty();
    }

    public synchronized long publishedThrough() {
        return publishedThrough;
    }

    /** The {@code _seq} of the newest row, published or not. */
    public synchronized long lastSequence() {
        return batches.isEmpty() ? publishedThrough : batches.getLast().batch().lastSequence();
    }
}
