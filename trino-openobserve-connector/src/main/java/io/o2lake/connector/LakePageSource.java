package io.o2lake.connector;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.base.CaseFormat;
import io.airlift.concurrent.MoreFutures;
import io.o2lake.connector.metrics.MetricHandle;
import io.o2lake.connector.metrics.MetricSources;
import io.o2lake.connector.metrics.MetricSplit;
import io.o2lake.lake.Lake;
import io.o2lake.lake.aggregate.Aggregation;
import io.o2lake.lake.aggregate.Aggregator;
import io.o2lake.lake.aggregate.Measure;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Scan;
import io.o2lake.lake.scan.ScanContext;
import io.o2lake.lake.scan.ScanPart;
import io.o2lake.lake.scan.ScanSpec;
import io.o2lake.lake.scan.ScanStats;
import io.o2lake.lake.scan.ScanThreads;
import io.o2lake.lake.scan.TopRows;
import io.o2lake.lake.scan.TraceLookup;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Hands the lake's pages to the engine, in its types. */
abstract class LakePageSource implements ConnectorPageSource {
    final String catalog;
    private final ScanStats stats;
    private final List<LakeColumn> columns;
    private final int[] channels;

    /** {@code channels} says where each column lies in the lake's pages. */
    private LakePageSource(String catalog, ScanStats stats, List<LakeColumn> columns, int[] channels) {
        this.catalog = catalog;
        this.stats = stats;
        this.columns = columns;
        this.channels = channels;
    }

    /** What a process's page sources share. */
    record Factory(String catalog, Lake lake, FreshRows freshRows, ScanThreads threads, MetricSources metrics)
            implements ConnectorPageSourceProvider {
        @Override
        public ConnectorPageSource createPageSource(
                ConnectorTransactionHandle transaction,
                ConnectorSession session,
                ConnectorSplit split,
                ConnectorTableHandle handle,
                Optional<ConnectorTableCredentials> credentials,
                List<ColumnHandle> handles,
                DynamicFilter dynamicFilter,
                MemoryContext memory) {
            if (handle instanceof MetricHandle samples) {
                return metrics.open(
                        samples,
                        (MetricSplit) split,
                        handles,
                        session.getProperty(LakeConnector.ALLOW_PARTIAL_RESULTS, Boolean.class),
                        memory);
            }
            LakeTable table = ((LakeTable) handle).narrowed(dynamicFilter.getCurrentPredicate());
            List<LakeColumn> columns =
                    handles.stream().map(LakeColumn.class::cast).toList();
            List<ScanPart> parts = ((LakeSplit) split).work().parts();
            Aggregation aggregation = table.aggregation().orElse(null);
            List<Column> read = aggregation != null
                    ? List.of()
                    : columns.stream()
                            .map(column -> ((LakeColumn.Source) column).column())
                            .distinct()
                            .toList();
            ScanContext context = ScanContext.of(
                    lake,
                    freshRows,
                    new ScanSpec(
                            table.snapshot(),
                            table.conditions(),
                            read,
                            session.getProperty(LakeConnector.ALLOW_PARTIAL_RESULTS, Boolean.class),
                            session.getProperty(LakeConnector.USE_RESULT_CACHE, Boolean.class)));
            if (aggregation != null) {
                int[] channels = columns.stream()
                        .mapToInt(column -> switch (column) {
                            case LakeColumn.Source key -> aggregation.keys().indexOf(key.asKey());
                            case LakeColumn.Aggregate(Measure measure) ->
                                aggregation.keys().size()
                                        + aggregation.measures().indexOf(measure);
                        })
                        .toArray();
                return new Walked(
                        catalog,
                        context,
                        columns,
                        channels,
                        memory,
                        bytes -> Aggregator.aggregate(context, parts, aggregation, threads, bytes));
            }
            int[] channels = columns.stream()
                    .mapToInt(column -> read.indexOf(((LakeColumn.Source) column).column()))
                    .toArray();
            return table.top().isPresent()
                    ? new Walked(
                            catalog,
                            context,
                            columns,
                            channels,
                            memory,
                            bytes -> TopRows.find(context, parts, table.top().get(), threads, bytes))
                    : new Streamed(
                            catalog,
                            context,
                            columns,
                            channels,
                            new Scan(
                                    context,
                                    LakeErrorCode.coded(() ->
                                            TraceLookup.narrow(context, ((LakeTable) handle).conditions(), parts)),
                                    table.limit().orElse(Long.MAX_VALUE)));
        }
    }

    static Metrics metrics(ScanStats stats) {
        return new Metrics(stats.counts().entrySet().stream()
                .collect(toImmutableMap(
                        count -> CaseFormat.UPPER_UNDERSCORE.to(
                                CaseFormat.LOWER_CAMEL, count.getKey().name()),
                        count -> new LongCount(count.getValue()))));
    }

    final @Nullable SourcePage toSql(@Nullable Page page) {
        if (page == null) {
            return null;
        }
        Block[] blocks = new Block[channels.length];
        Arrays.setAll(blocks, index -> columns.get(index).toSql(page.getBlock(channels[index])));
        return SourcePage.create(new Page(page.getPositionCount(), blocks));
    }

    @Override
    public long getCompletedBytes() {
        return stats.bytes();
    }

    @Override
    public long getReadTimeNanos() {
        return stats.nanos();
    }

    @Override
    public Metrics getMetrics() {
        return metrics(stats);
    }

    /** Rows as they are read, on the engine's thread. */
    private static final class Streamed extends LakePageSource {
        private final Scan scan;

        Streamed(String catalog, ScanContext context, List<LakeColumn> columns, int[] channels, Scan scan) {
            super(catalog, context.stats(), columns, channels);
            this.scan = scan;
        }

        @Override
        public @Nullable SourcePage getNextSourcePage() {
            return toSql(LakeErrorCode.<@Nullable Page>scanning(catalog, scan::advance));
        }

        @Override
        public boolean isFinished() {
            return scan.isFinished();
        }

        @Override
        public void close() throws IOException {
            scan.close();
        }
    }

    /** A result that the scan threads work out whole. They stop if it outgrows what the engine allows the query. */
    private static final class Walked extends LakePageSource {
        private static final long REPORTED_STEP_BYTES = 1 << 20;

        private final MemoryContext memory;
        private final CompletableFuture<List<Page>> result;
        private @Nullable Iterator<Page> pages;
        private long reportedBytes;
        private boolean closed;

        Walked(
                String catalog,
                ScanContext context,
                List<LakeColumn> columns,
                int[] channels,
                MemoryContext memory,
                Function<LongConsumer, CompletableFuture<List<Page>>> work) {
            super(catalog, context.stats(), columns, channels);
            this.memory = memory;
            this.result = work.apply(this::report);
        }

        private synchronized void report(long bytes) {
            if (!closed && bytes > reportedBytes + REPORTED_STEP_BYTES) {
                memory.setBytes(bytes);
                reportedBytes = bytes;
            }
        }

        @Override
        public CompletableFuture<?> isBlocked() {
            return result.isDone() ? NOT_BLOCKED : result.handle((_, _) -> true);
        }

        @Override
        public @Nullable SourcePage getNextSourcePage() {
            if (pages == null && result.isDone()) {
                pages = LakeErrorCode.scanning(catalog, () -> MoreFutures.getFutureValue(result, IOException.class))
                        .iterator();
            }
            return pages != null && pages.hasNext() ? toSql(pages.next()) : null;
        }

        @Override
        public boolean isFinished() {
            return pages != null && !pages.hasNext();
        }

        @Override
        public void close() {
            result.cancel(true);
            synchronized (this) {
                closed = true;
                memory.setBytes(0);
            }
        }
    }
}
