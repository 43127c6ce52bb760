package io.o2lake.lake.scan;

import io.o2lake.catalog.StreamName;
import io.o2lake.format.record.StreamSettings;
import java.util.List;

/**
 * What every part of one scan shares.
 *
 * @param allowPartial whether to go on without the rows of an ingester that cannot be reached
 */
public record ScanSpec(
        StreamName stream,
        int schemaVersion,
        StreamSettings settings,
        Filter filter,
        List<Column> columns,
        boolean allowPartial) {}
