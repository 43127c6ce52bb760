package io.o2lake.connector;

import static java.util.Objects.requireNonNull;

import io.o2lake.catalog.access.Principal;
import io.o2lake.connector.metrics.MetricSources;
import io.o2lake.connector.metrics.PromqlFunction;
import io.o2lake.lake.Lake;
import io.o2lake.lake.Periodic;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.scan.ScanThreads;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.transaction.IsolationLevel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

final class LakeConnector implements Connector {
    static final String ALLOW_PARTIAL_RESULTS = "allow_partial_results";
    static final String USE_RESULT_CACHE = "use_result_cache";

    private static final Duration MAX_CACHED_AGE = Duration.ofDays(1);

    /** Each query takes its own snapshots; a transaction only finds its query's plans again. */
    public record Transaction(UUID id) implements ConnectorTransactionHandle {}

    private final String catalogName;
    private final Lake lake;
    private final FreshRows freshRows;
    private final Function<String, Principal> principals;
    private final EngineAccess engine;
    private final NodeManager nodes;
    private final ScanThreads threads;
    private final MetricSources metrics;
    private final Periodic cacheExpiry;
    private final Runnable closeLake;
    private final Map<ConnectorTransactionHandle, LakeMetadata> transactions = new ConcurrentHashMap<>();

    LakeConnector(
            String catalogName,
            Lake lake,
            FreshRows freshRows,
            Function<String, Principal> principals,
            EngineAccess engine,
            NodeManager nodes,
            Runnable closeLake) {
        this.engine = engine;
        this.closeLake = closeLake;
        this.catalogName = catalogName;
        this.principals = principals;
        this.lake = lake;
        this.freshRows = freshRows;
        this.nodes = nodes;
        this.threads = new ScanThreads(lake.store());
        this.metrics = new MetricSources(catalogName, lake, freshRows, principals);
        this.cacheExpiry = new Periodic(
                "cache-expiry",
                Duration.ofMinutes(10),
                () -> lake.caches().bytes().dropOlderThan(MAX_CACHED_AGE));
    }

    @Override
    public ConnectorTransactionHandle beginTransaction(IsolationLevel level, boolean readOnly, boolean autoCommit) {
        IsolationLevel.checkConnectorSupports(IsolationLevel.READ_COMMITTED, level);
        Transaction transaction = new Transaction(UUID.randomUUID());
        transactions.put(
                transaction,
                new LakeMetadata(
                        catalogName,
                        lake,
                        principals,
                        engine,
                        new Writes(lake, freshRows, engine::statement),
                        Math.max(1, nodes.getWorkerNodes().size())));
        return transaction;
    }

    @Override
    public void commit(ConnectorTransactionHandle transaction) {
        end(transaction);
    }

    @Override
    public void rollback(ConnectorTransactionHandle transaction) {
        end(transaction);
    }

    private void end(ConnectorTransactionHandle transaction) {
        Optional.ofNullable(transactions.remove(transaction))
                .ifPresent(metadata -> metadata.writes().end());
    }

    @Override
    public LakeMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle transaction) {
        return requireNonNull(transactions.get(transaction), "the transaction has ended");
    }

    @Override
    public ConnectorSplitManager getSplitManager() {
        return new ConnectorSplitManager() {
            @Override
            public ConnectorSplitSource getSplits(
                    ConnectorTransactionHandle transaction,
                    ConnectorSession session,
                    ConnectorTableHandle table,
                    Set<ColumnHandle> dynamicFilterColumns,
                    Constraint constraint) {
                return getMetadata(session, transaction).splits(session, table);
            }
        };
    }

    @Override
    public ConnectorPageSourceProvider getPageSourceProvider() {
        return new LakePageSource.Factory(catalogName, lake, freshRows, threads, metrics);
    }

    @Override
    public Set<ConnectorTableFunction> getTableFunctions() {
        return Set.of(new PromqlFunction(
                principals,
                (transaction, org) ->
                        requireNonNull(transactions.get(transaction)).samples(org)));
    }

    @Override
    public ConnectorPageSinkProvider getPageSinkProvider() {
        return new LakeSinks(lake);
    }

    @Override
    public ConnectorNodePartitioningProvider getNodePartitioningProvider() {
        return new OneNode.Provider(nodes);
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return List.of(
                PropertyMetadata.booleanProperty(
                        ALLOW_PARTIAL_RESULTS,
                        "Answer without the unpublished rows of an ingester that cannot be reached",
                        false,
                        false),
                PropertyMetadata.booleanProperty(
                        USE_RESULT_CACHE,
                        "Reuse the partial aggregates and found rows of earlier queries",
                        true,
                        false));
    }

    @Override
    public List<PropertyMetadata<?>> getTableProperties() {
        return TableProperties.ALL;
    }

    @Override
    public void shutdown() {
        threads.close();
        metrics.close();
        cacheExpiry.close();
        closeLake.run();
    }
}
