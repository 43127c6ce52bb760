package io.o2lake.connector;

import io.o2lake.catalog.Catalog;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.lake.scan.ScanPart;
import io.o2lake.lake.scan.ScanPlanner;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.FixedSplitSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

record LakeSplitManager(Catalog catalog) implements ConnectorSplitManager {
    // A split costs the engine about as much as a search of a few files, so small files share one and large ones are
    // divided.
    private static final int SPLIT_ROWS = 4 * RowGroupLimits.MAX_ROWS;
    private static final int SPLIT_PARTS = 64;

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle handle,
            Set<ColumnHandle> dynamicFilterColumns,
            Constraint constraint) {
        LakeTable table = (LakeTable) handle;
        List<ScanPart> parts = LakeErrorCode.coded(() -> ScanPlanner.plan(catalog, table.snapshot(), table.filter()));
        return new FixedSplitSource(table.counted() ? List.of(countingSplit(parts)) : divide(parts));
    }

    /** One split, because the engine takes a pushed-down count as final. */
    private static LakeSplit countingSplit(List<ScanPart> parts) {
        List<ScanPart> toRead = new ArrayList<>();
        long counted = 0;
        for (ScanPart part : parts) {
            if (part instanceof ScanPart.Published published && published.allRowsPass()) {
                counted += published.rowCount();
            } else {
                toRead.add(part);
            }
        }
        return LakeSplit.of(toRead, counted);
    }

    private static List<LakeSplit> divide(List<ScanPart> whole) {
        List<ScanPart> parts = whole.stream()
                .<ScanPart>flatMap(part ->
                        part instanceof ScanPart.Published file ? file.divide(SPLIT_ROWS).stream() : Stream.of(part))
                .toList();
        List<LakeSplit> splits = new ArrayList<>();
        int start = 0;
        long rows = 0;
        for (int end = 1; end <= parts.size(); end++) {
            rows += parts.get(end - 1) instanceof ScanPart.Published published ? published.rowCount() : SPLIT_ROWS;
            if (rows >= SPLIT_ROWS || end - start == SPLIT_PARTS || end == parts.size()) {
                splits.add(LakeSplit.of(parts.subList(start, end), 0));
                start = end;
                rows = 0;
            }
        }
        return splits;
    }
}
