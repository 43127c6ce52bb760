package io.o2lake.lake.scan;

import com.google.common.util.concurrent.AtomicLongMap;
import io.o2lake.lake.store.ReadStats;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** What one scan has read, and what each layer has spared it. Safe for many threads. */
public final class ScanStats {
    /** In the order in which the layers work. */
    public enum Count {
        TRACE_INDEXES_READ,
        /** Of those that no trace index has ruled out. */
        FILES_IN_TIME_RANGE,
        FILES_REMOVED_BY_PARTITION,
        ROWS_REMOVED_BY_PARTITION,
        FILES_REMOVED_BY_BOUNDS,
        ROWS_REMOVED_BY_BOUNDS,
        ROWS_ANSWERED_BY_CATALOG,
        ROWS_ANSWERED_BY_SUMMARY,
        ROWS_ANSWERED_BY_CACHE,
        ROWS_SKIPPED_BY_LIMIT,
        ROWS_REMOVED_BY_VALUE_INDEX,
        ROWS_REMOVED_BY_TEXT_INDEX,
        ROWS_REMOVED_BY_VALUES,
        FILES_OPENED,
        UNPUBLISHED_ROWS,
        UNREACHABLE_INGESTERS
    }

    private final AtomicLongMap<Count> counts = AtomicLongMap.create();
    private final LongAdder bytes = new LongAdder();
    private final LongAdder nanos = new LongAdder();

    public void add(Count count, long amount) {
        if (amount != 0) {
            counts.addAndGet(count, amount);
        }
    }

    void add(ReadStats reads) {
        bytes.add(reads.bytes());
        nanos.add(reads.nanos());
    }

    /** Those that are not zero. */
    public Map<Count, Long> counts() {
        return counts.asMap();
    }

    /** From the store, sidecars included. */
    public long bytes() {
        return bytes.sum();
    }

    public long nanos() {
        return nanos.sum();
    }
}
