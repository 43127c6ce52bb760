package io.o2lake.connector;

import com.google.common.collect.Lists;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshRows;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.transaction.IsolationLevel;
import java.util.List;
import java.util.Optional;

final class LakeConnector implements Connector {
    static final String ALLOW_PARTIAL_RESULTS = "allow_partial_results";

    /** Each query takes its own snapshot, so a transaction has no state. */
    public enum Transaction implements ConnectorTransactionHandle {
        INSTANCE
    }

    private final Lake lake;
    private final FreshRows freshRows;

    LakeConnector(Lake lake, FreshRows freshRows) {
        this.lake = lake;
        this.freshRows = freshRows;
    }

    @Override
    public ConnectorTransactionHandle beginTransaction(IsolationLevel level, boolean readOnly, boolean autoCommit) {
        IsolationLevel.checkConnectorSupports(IsolationLevel.READ_COMMITTED, level);
        return Transaction.INSTANCE;
    }

    @Override
    public ConnectorMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle transaction) {
        return new LakeMetadata(lake.catalog().streams());
    }

    @Override
    public ConnectorSplitManager getSplitManager() {
        return new LakeSplitManager(lake.catalog());
    }

    @Override
    public ConnectorPageSourceProvider getPageSourceProvider() {
        return new ConnectorPageSourceProvider() {
            @Override
            public ConnectorPageSource createPageSource(
                    ConnectorTransactionHandle transaction,
                    ConnectorSession session,
                    ConnectorSplit split,
                    ConnectorTableHandle table,
                    Optional<ConnectorTableCredentials> credentials,
                    List<ColumnHandle> columns,
                    DynamicFilter dynamicFilter) {
                return new LakePageSource(
                        lake,
                        freshRows,
                        (LakeTable) table,
                        (LakeSplit) split,
                        Lists.transform(columns, LakeColumn.class::cast),
                        session.getProperty(ALLOW_PARTIAL_RESULTS, Boolean.class));
            }
        };
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return List.of(PropertyMetadata.booleanProperty(
                ALLOW_PARTIAL_RESULTS,
                "Answer without the unpublished rows of an ingester that cannot be reached",
                false,
                false));
    }

    @Override
    public void shutdown() {}
}
