package io.o2lake.compactor.traces;

import io.o2lake.catalog.StreamRecord;
import io.o2lake.catalog.TraceIndexes;
import io.o2lake.format.record.SpanColumns;
import io.o2lake.format.sidecar.TraceIndex;
import io.o2lake.lake.Lake;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Keeps each stream's files covered by a few trace indexes, each several times as large as all smaller ones. Any number
 * may run at once: two that index the same files only waste work.
 */
public final class TraceIndexer {
    /** A busy stream's files are merged sooner than this, and would be read for nothing. */
    private static final Duration MIN_FILE_AGE = Duration.ofMinutes(1);
    /** For so long, a stream is left to another compactor that has begun with it. */
    private static final Duration COURTESY = Duration.ofMinutes(5);

    private static final int MAX_NEW_FILES = 256;
    // Their ids are sorted in memory, at eight bytes each.
    private static final long MAX_NEW_ROWS = 4_000_000;
    private static final int GROWTH = 4;
    private static final long SMALL_PAGES = (64 << 10) / TraceIndex.PAGE_BYTES;
    private static final long MAX_PAGES = (1 << 30) / TraceIndex.PAGE_BYTES;
    private static final int ROWS_A_PAGE = 2000;

    private final Lake lake;
    private final TraceIndexes indexes;
    private final Duration uploadTimeout;
    private final BooleanSupplier stopping;
    // At first a recovery or a crash may have left objects.
    private boolean mayHaveStrays = true;

    public TraceIndexer(Lake lake, Duration uploadTimeout, BooleanSupplier stopping) {
        this.lake = lake;
        this.indexes = lake.catalog().traceIndexes();
        this.uploadTimeout = uploadTimeout;
        this.stopping = stopping;
    }

    public void indexDue() throws IOException {
        run(MIN_FILE_AGE, COURTESY);
    }

    /** Returns once every file that there is now is covered. */
    public void indexAll() throws IOException {
        run(Duration.ZERO, Duration.ZERO);
    }

    private synchronized void run(Duration fileAge, Duration courtesy) throws IOException {
        mayHaveStrays |= indexes.dropAbandoned(uploadTimeout) > 0;
        IOException failure = null;
        for (long streamId : indexes.streams()) {
            try {
                while (!stopping.getAsBoolean()
                        && !indexes.isBeingBuilt(streamId, courtesy)
                        && step(streamId, fileAge)) {}
            } catch (IOException e) {
                // One stream's trouble must not keep the others from their turn.
                failure = e;
            }
        }
        if (mayHaveStrays) {
            deleteStrays();
            mayHaveStrays = false;
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Makes at most one index, and tells whether more may be due at once. */
    private boolean step(long streamId, Duration fileAge) throws IOException {
        StreamRecord stream = lake.catalog().streams().find(streamId).orElseThrow();
        List<TraceIndexes.Index> live = indexes.live(streamId);
        if (stream.deleted() || !stream.schema().settings().indexFields().contains(SpanColumns.TRACE_ID)) {
            live.forEach(index -> mayHaveStrays |= indexes.drop(streamId, index.id()));
            return false;
        }
        List<TraceIndexes.Covered> waiting = indexes.uncovered(streamId, fileAge, MAX_NEW_FILES);
        List<TraceIndexes.Covered> files = new ArrayList<>();
        long rows = 0;
        for (int next = 0; next < waiting.size() && rows < MAX_NEW_ROWS; next++) {
            files.add(waiting.get(next));
            rows += waiting.get(next).file().records();
        }
        List<TraceIndexes.Index> replaced = choose(live, files.size(), rows);
        if (files.isEmpty() && replaced.isEmpty()) {
            return false;
        }
        mayHaveStrays = true;
        boolean made = new IndexBuild(lake, streamId, stopping).run(files, replaced);
        return !made || files.size() < waiting.size() || files.size() == MAX_NEW_FILES;
    }

    /** Those that are half dead, and those that are not much larger than all that goes into the new one. */
    private List<TraceIndexes.Index> choose(List<TraceIndexes.Index> live, int newFiles, long newRows) {
        List<TraceIndexes.Index> chosen = new ArrayList<>();
        long pages = newRows / ROWS_A_PAGE;
        int slots = newFiles * TraceIndexes.MAX_SLOTS_A_FILE;
        for (TraceIndexes.Index index : live.stream()
                .sorted(Comparator.comparingLong(index -> index.layout().pages()))
                .toList()) {
            TraceIndex layout = index.layout();
            boolean fits = slots + layout.slots() <= TraceIndex.MAX_SLOTS
                    && (pages == 0 || pages + layout.pages() <= MAX_PAGES);
            boolean small = slots > 0 && layout.pages() <= GROWTH * Math.max(pages, SMALL_PAGES);
            if (fits && (small || 2 * indexes.liveRecords(index) <= index.records())) {
                chosen.add(index);
                pages += layout.pages();
                slots += layout.slots();
            }
        }
        return chosen;
    }

    /** An index is staged before it is written, so the catalog is asked after the store. */
    private void deleteStrays() throws IOException {
        Set<String> objects = new HashSet<>(lake.store().list(TraceIndexes.ROOT).keySet());
        indexes.keys().forEach(objects::remove);
        if (!objects.isEmpty()) {
            lake.store().delete(objects);
        }
    }
}
