package io.o2lake.host.direct;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.SetMultimap;
import io.opentelemetry.api.trace.Span;
import io.trino.Session;
import io.trino.SystemSessionProperties;
import io.trino.execution.PartitionedSplitsInfo;
import io.trino.execution.ScheduledSplit;
import io.trino.execution.SplitAssignment;
import io.trino.execution.SqlTaskManager;
import io.trino.execution.TaskId;
import io.trino.execution.TaskInfo;
import io.trino.execution.buffer.OutputBuffers;
import io.trino.metadata.Split;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.predicate.Domain;
import io.trino.sql.planner.PlanFragment;
import io.trino.sql.planner.plan.DynamicFilterId;
import io.trino.sql.planner.plan.PlanNodeId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What the scheduler has for a task and has not yet handed over. Safe for many threads, if one at a time delivers. */
final class TaskUpdates {
    private final Session session;
    private final Span span;
    private final PlanFragment fragment;
    private final Map<PlanNodeId, ConnectorTableCredentials> credentials;

    private final SetMultimap<PlanNodeId, ScheduledSplit> splits = LinkedHashMultimap.create();
    private final Set<PlanNodeId> completeSources = new HashSet<>();
    private final Set<PlanNodeId> changedSources = new LinkedHashSet<>();
    private final Map<DynamicFilterId, Domain> filters = new HashMap<>();
    private OutputBuffers buffers;
    private long nextSplitId;
    private int splitCount;
    private long splitWeight;
    private boolean changed = true;
    private boolean closed;

    TaskUpdates(
            Session session,
            Span span,
            PlanFragment fragment,
            Map<PlanNodeId, ConnectorTableCredentials> credentials,
            OutputBuffers buffers) {
        this.session = session;
        this.span = span;
        this.fragment = fragment;
        this.credentials = credentials;
        this.buffers = buffers;
    }

    synchronized void addSplits(Multimap<PlanNodeId, Split> added) {
        if (closed) {
            return;
        }
        added.forEach((source, split) -> {
            splits.put(source, new ScheduledSplit(nextSplitId++, source, split));
            changedSources.add(source);
            changed = true;
            if (fragment.isPartitionedSources(source)) {
                splitCount++;
                splitWeight += split.getSplitWeight().getRawValue();
            }
        });
    }

    synchronized void noMoreSplits(PlanNodeId source) {
        if (completeSources.add(source)) {
            changedSources.add(source);
            changed = true;
        }
    }

    synchronized void setOutputBuffers(OutputBuffers latest) {
        if (latest.getVersion() > buffers.getVersion()) {
            buffers = latest;
            changed = true;
        }
    }

    synchronized void addFilters(Map<DynamicFilterId, Domain> added) {
        added.forEach((id, domain) -> filters.merge(id, domain, Domain::intersect));
        changed |= !added.isEmpty();
    }

    /** Splits of tables count as undelivered until {@code reply} has the task's own count of them. */
    void deliver(SqlTaskManager tasks, TaskId task, Consumer<TaskInfo> reply) {
        List<SplitAssignment> assignments;
        Map<DynamicFilterId, Domain> domains;
        OutputBuffers output;
        PartitionedSplitsInfo delivered;
        synchronized (this) {
            if (!changed || closed) {
                return;
            }
            assignments = changedSources.stream()
                    .map(source ->
                            new SplitAssignment(source, splits.removeAll(source), completeSources.contains(source)))
                    .toList();
            domains = Map.copyOf(filters);
            output = buffers;
            delivered = undelivered();
            changedSources.clear();
            filters.clear();
            changed = false;
        }
        reply.accept(tasks.updateTask(
                session, task, span, Optional.of(fragment), credentials, assignments, output, domains, false));
        synchronized (this) {
            splitCount -= delivered.getCount();
            splitWeight -= delivered.getWeightSum();
        }
    }

    synchronized PartitionedSplitsInfo undelivered() {
        return closed
                ? PartitionedSplitsInfo.forZeroSplits()
                : PartitionedSplitsInfo.forSplitCountAndWeightSum(splitCount, splitWeight);
    }

    boolean isFull() {
        return undelivered().getCount() >= SystemSessionProperties.getMaxUnacknowledgedSplitsPerTask(session);
    }

    synchronized void close() {
        closed = true;
        splits.clear();
        filters.clear();
    }
}
