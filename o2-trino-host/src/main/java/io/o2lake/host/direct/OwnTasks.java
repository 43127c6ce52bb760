package io.o2lake.host.direct;

import com.google.common.collect.Multimap;
import io.airlift.units.DataSize;
import io.opentelemetry.api.trace.Span;
import io.trino.Session;
import io.trino.SystemSessionProperties;
import io.trino.execution.LocationFactory;
import io.trino.execution.NodeTaskMap.PartitionedSplitCountTracker;
import io.trino.execution.RemoteTask;
import io.trino.execution.RemoteTaskFactory;
import io.trino.execution.TaskId;
import io.trino.execution.TaskInfo;
import io.trino.execution.buffer.OutputBuffers;
import io.trino.metadata.Split;
import io.trino.node.InternalNode;
import io.trino.operator.RetryPolicy;
import io.trino.operator.TaskStats;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.sql.planner.PlanFragment;
import io.trino.sql.planner.plan.DynamicFilterId;
import io.trino.sql.planner.plan.PlanNodeId;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Starts the coordinator's own tasks directly. Those of other nodes, and of queries with retries, go over HTTP. */
record OwnTasks(InternalNode self, LocationFactory locations, OwnTask.Services services, RemoteTaskFactory overHttp)
        implements RemoteTaskFactory {
    @Override
    public RemoteTask createRemoteTask(
            Session session,
            Span span,
            TaskId id,
            InternalNode node,
            boolean speculative,
            PlanFragment fragment,
            Map<PlanNodeId, ConnectorTableCredentials> credentials,
            Multimap<PlanNodeId, Split> splits,
            OutputBuffers buffers,
            PartitionedSplitCountTracker splitCount,
            Set<DynamicFilterId> awaitedFilters,
            Optional<DataSize> memory,
            boolean summarize) {
        if (!node.getNodeIdentifier().equals(self.getNodeIdentifier())
                || SystemSessionProperties.getRetryPolicy(session) != RetryPolicy.NONE) {
            return overHttp.createRemoteTask(
                    session,
                    span,
                    id,
                    node,
                    speculative,
                    fragment,
                    credentials,
                    splits,
                    buffers,
                    splitCount,
                    awaitedFilters,
                    memory,
                    summarize);
        }
        TaskInfo initial = TaskInfo.createInitialTask(
                id,
                locations.createLocalTaskLocation(id),
                self.getNodeIdentifier(),
                false,
                Optional.empty(),
                new TaskStats(Instant.now(), null));
        OwnTask task = new OwnTask(
                services,
                initial,
                new TaskUpdates(session, span, fragment, credentials, buffers),
                splitCount,
                summarize);
        task.addSplits(splits);
        services.filters()
                .registerDynamicFilterConsumer(id.queryId(), id.attemptId(), awaitedFilters, task::addFilters);
        return task;
    }
}
