package io.o2lake.connector.metrics;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;

import io.o2lake.catalog.access.Principal;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.metrics.LakeSeries;
import io.o2lake.promql.Query;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.MemoryContext;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Opens the splits of metrics. One serves a process. */
public final class MetricSources implements AutoCloseable {
    private final String catalog;
    private final Lake lake;
    private final FreshRows ingesters;
    private final Function<String, Principal> principals;
    // An evaluation cannot be paused, so it must not hold one of Trino's threads.
    private final ExecutorService evaluations = Executors.newFixedThreadPool(
            Runtime.getRuntime().availableProcessors(), daemonThreadsNamed("sql-promql-%s"));

    public MetricSources(String catalog, Lake lake, FreshRows ingesters, Function<String, Principal> principals) {
        this.catalog = catalog;
        this.lake = lake;
        this.ingesters = ingesters;
        this.principals = principals;
    }

    public ConnectorPageSource open(
            MetricHandle handle,
            MetricSplit split,
            List<ColumnHandle> handles,
            boolean allowPartial,
            MemoryContext memory) {
        List<MetricColumn> columns =
                handles.stream().map(MetricColumn.class::cast).toList();
        return switch (handle) {
            case MetricTable table ->
                new MetricPages.Scanned(
                        catalog,
                        columns,
                        new LakeSeries(lake, ingesters, table.snapshot(), _ -> true, allowPartial),
                        table.search(split));
            case PromqlTable table -> {
                Principal reader = principals.apply(table.user());
                String schema = table.name().getSchemaName();
                yield new MetricPages.Evaluated(
                        catalog,
                        columns,
                        new LakeSeries(
                                lake,
                                ingesters,
                                table.snapshot(),
                                name -> reader.mayReadTable(schema, name),
                                allowPartial),
                        Query.range(table.query(), split.startMillis(), split.endMillis(), table.stepMillis()),
                        evaluations,
                        memory);
            }
        };
    }

    @Override
    public void close() {
        evaluations.shutdownNow();
    }
}
