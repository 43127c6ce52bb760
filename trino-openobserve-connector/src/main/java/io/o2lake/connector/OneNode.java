package io.o2lake.connector;

import io.trino.spi.Node;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.BucketFunction;
import io.trino.spi.connector.ConnectorBucketNodeMap;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.type.Type;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/**
 * Tells the planner that a table lies on one node, which saves each query a stage and its exchange. It is used only
 * while the cluster has one node.
 */
public enum OneNode implements ConnectorPartitioningHandle {
    INSTANCE;

    /** Trino fails on a stage that has the single nodes of two catalogs, so only one catalog may name its own. */
    static boolean suits(String catalogName, int nodeCount) {
        return nodeCount == 1 && catalogName.equals(OpenObservePlugin.CONNECTOR_NAME);
    }

    @Override
    public boolean isSingleNode() {
        return true;
    }

    record Provider(NodeManager nodes) implements ConnectorNodePartitioningProvider {
        @Override
        public Optional<ConnectorBucketNodeMap> getBucketNodeMapping(
                ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle) {
            return Optional.of(ConnectorBucketNodeMap.createBucketNodeMap(List.of(
                    Collections.min(nodes.getRequiredWorkerNodes(), Comparator.comparing(Node::getNodeIdentifier)))));
        }

        @Override
        public ToIntFunction<ConnectorSplit> getSplitBucketFunction(
                ConnectorTransactionHandle transaction,
                ConnectorSession session,
                ConnectorPartitioningHandle handle,
                int bucketCount) {
            return _ -> 0;
        }

        @Override
        public BucketFunction getBucketFunction(
                ConnectorTransactionHandle transaction,
                ConnectorSession session,
                ConnectorPartitioningHandle handle,
                List<Type> types,
                int bucketCount) {
            return (_, _) -> 0;
        }
    }
}
