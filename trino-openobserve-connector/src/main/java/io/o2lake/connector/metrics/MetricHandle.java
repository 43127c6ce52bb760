package io.o2lake.connector.metrics;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.o2lake.catalog.Catalog;
import io.o2lake.connector.ScannedTable;
import io.o2lake.metrics.MetricsSnapshot;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SchemaTableName;
import java.util.List;
import java.util.Map;

/** Samples that a query reads: a metric's, or those that PromQL gives. */
public sealed interface MetricHandle extends ScannedTable permits MetricTable, PromqlTable {
    MetricsSnapshot snapshot();

    SchemaTableName name();

    List<MetricColumn> columns();

    /** Ranges of time that together are all of it, each once. */
    List<MetricSplit> splits(Catalog catalog);

    @Override
    default ConnectorTableMetadata metadata() {
        return new ConnectorTableMetadata(
                name(), columns().stream().map(MetricColumn::metadata).toList());
    }

    @Override
    default Map<String, ColumnHandle> columnHandles() {
        return ImmutableMap.copyOf(Maps.uniqueIndex(columns(), MetricColumn::name));
    }
}
