package io.o2lake.lake.scan;

import io.o2lake.catalog.Snapshot;
import java.util.List;

/**
 * What every part of one scan shares.
 *
 * @param allowPartial whether to go on without the rows of an ingester that cannot be reached
 * @param useResultCache whether to reuse what earlier queries worked out from the same rows
 */
public record ScanSpec(
        Snapshot snapshot, Filter filter, List<Column> columns, boolean allowPartial, boolean useResultCache) {
    public ScanSpec(Snapshot snapshot, Filter filter, List<Column> columns, boolean allowPartial) {
        this(snapshot, filter, columns, allowPartial, true);
    }
}
