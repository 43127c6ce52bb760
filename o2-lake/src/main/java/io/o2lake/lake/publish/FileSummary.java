package io.o2lake.lake.publish;

import java.util.Map;

/** What the catalog and a footer both say about a file's rows. */
record FileSummary(long minMicros, long maxMicros, long records, long originalBytes) {
    /** Under OpenObserve's keys. */
    Map<String, String> toFooterEntries() {
        return Map.of(
                "min_ts",
                Long.toString(minMicros),
                "max_ts",
                Long.toString(maxMicros),
                "records",
                Long.toString(records),
                "original_size",
                Long.toString(originalBytes));
    }
}
