package io.o2lake.host.direct;

import static com.google.common.util.concurrent.Futures.immediateVoidFuture;
import static com.google.common.util.concurrent.Futures.nonCancellationPropagating;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Multimap;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.SettableFuture;
import io.airlift.concurrent.MoreFutures;
import io.trino.execution.DynamicFiltersCollector;
import io.trino.execution.DynamicFiltersCollector.VersionedDynamicFilterDomains;
import io.trino.execution.NodeTaskMap.PartitionedSplitCountTracker;
import io.trino.execution.PartitionedSplitsInfo;
import io.trino.execution.RemoteTask;
import io.trino.execution.SqlTaskManager;
import io.trino.execution.StateMachine;
import io.trino.execution.StateMachine.StateChangeListener;
import io.trino.execution.TaskId;
import io.trino.execution.TaskInfo;
import io.trino.execution.TaskState;
import io.trino.execution.TaskStatus;
import io.trino.execution.buffer.OutputBuffers;
import io.trino.execution.buffer.SpoolingOutputStats;
import io.trino.metadata.Split;
import io.trino.server.DynamicFilterService;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.sql.planner.plan.DynamicFilterId;
import io.trino.sql.planner.plan.PlanNodeId;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler's handle on a task that runs in the coordinator's own process. The scheduler calls with its locks held,
 * so whatever touches the task, and every listener, runs later and one at a time.
 */
final class OwnTask implements RemoteTask {
    /** A task tells of a new state at once, but not of its memory, its progress or its queue of splits. */
    private static final long REFRESH_MILLIS = 100;

    record Services(
            SqlTaskManager tasks, DynamicFilterService filters, Executor executor, ScheduledExecutorService timer) {}

    private final Services services;
    private final SqlTaskManager tasks;
    private final TaskId id;
    private final TaskUpdates updates;
    private final PartitionedSplitCountTracker splitCount;
    private final boolean summarize;
    private final Executor inTurn;
    private final StateMachine<TaskStatus> status;
    private final SettableFuture<TaskInfo> finalInfo = SettableFuture.create();

    private volatile TaskInfo info;
    private volatile boolean started;

    // Used only in turn.
    private Future<?> refreshes = immediateVoidFuture();
    private long filtersVersion = DynamicFiltersCollector.INITIAL_DYNAMIC_FILTERS_VERSION;

    // Guarded by this.
    private SettableFuture<@Nullable Void> queueHasSpace = SettableFuture.create();
    private long maxQueuedWeight;

    OwnTask(
            Services services,
            TaskInfo initial,
            TaskUpdates updates,
            PartitionedSplitCountTracker splitCount,
            boolean summarize) {
        this.services = services;
        this.tasks = services.tasks();
        this.id = initial.taskStatus().taskId();
        this.info = initial;
        this.updates = updates;
        this.splitCount = splitCount;
        this.summarize = summarize;
        this.inTurn = MoreExecutors.newSequentialExecutor(services.executor());
        this.status = new StateMachine<>("task " + id, inTurn, initial.taskStatus());
    }

    @Override
    public void start() {
        started = true;
        later(() -> {
            refreshes = services.timer()
                    .scheduleWithFixedDelay(
                            () -> later(() -> take(tasks.getTaskInfo(id))),
                            REFRESH_MILLIS,
                            REFRESH_MILLIS,
                            MILLISECONDS);
            deliver();
            watch();
        });
    }

    @Override
    public void addSplits(Multimap<PlanNodeId, Split> splits) {
        updates.addSplits(splits);
        countSplits();
        changed();
    }

    @Override
    public void noMoreSplits(PlanNodeId source) {
        updates.noMoreSplits(source);
        changed();
    }

    @Override
    public void setOutputBuffers(OutputBuffers buffers) {
        updates.setOutputBuffers(buffers);
        changed();
    }

    void addFilters(Map<DynamicFilterId, Domain> filters) {
        updates.addFilters(filters);
        changed();
    }

    private void changed() {
        if (started) {
            later(this::deliver);
        }
    }

    private void deliver() {
        updates.deliver(tasks, id, this::take);
        countSplits();
    }

    private void watch() {
        if (!finalInfo.isDone()) {
            MoreFutures.addSuccessCallback(
                    tasks.getTaskStatus(id, status.get().version()),
                    () -> later(() -> {
                        take(tasks.getTaskStatus(id));
                        watch();
                    }));
        }
    }

    /** Does nothing once the task has ended. */
    private void later(Runnable step) {
        inTurn.execute(() -> {
            try {
                if (!finalInfo.isDone()) {
                    step.run();
                }
            } catch (RuntimeException | Error e) {
                take(tasks.failTask(id, e));
            }
        });
    }

    private void take(TaskStatus latest) {
        if (latest.state().isDone()) {
            take(tasks.getTaskInfo(id));
        } else {
            announce(latest);
        }
    }

    private void take(TaskInfo latest) {
        info = summarize ? latest.summarize() : latest;
        announce(latest.taskStatus());
        if (latest.taskStatus().state().isDone()) {
            refreshes.cancel(false);
            finalInfo.set(info);
        }
    }

    private void announce(TaskStatus latest) {
        TaskStatus known = status.get();
        // Trino makes an empty task when it is asked for one that it has forgotten.
        if (known.state() != TaskState.PLANNED
                && !latest.state().isTerminatingOrDone()
                && known.taskInstanceId() != latest.taskInstanceId()) {
            throw new TrinoException(StandardErrorCode.REMOTE_TASK_MISMATCH, "Task " + id + " has expired");
        }
        if (latest.dynamicFiltersVersion() > filtersVersion) {
            VersionedDynamicFilterDomains found = tasks.acknowledgeAndGetNewDynamicFilterDomains(id, filtersVersion);
            filtersVersion = found.getVersion();
            services.filters().addTaskDynamicFilters(id, found.getDynamicFilterDomains());
        }
        status.set(latest);
        if (latest.state().isTerminatingOrDone()) {
            updates.close();
        }
        countSplits();
    }

    private synchronized void countSplits() {
        splitCount.setPartitionedSplits(getPartitionedSplitsInfo());
        if (maxQueuedWeight > 0 && hasSpace(maxQueuedWeight)) {
            SettableFuture<@Nullable Void> waiting = queueHasSpace;
            queueHasSpace = SettableFuture.create();
            maxQueuedWeight = 0;
            inTurn.execute(() -> waiting.set(null));
        }
    }

    @Override
    public synchronized ListenableFuture<@Nullable Void> whenSplitQueueHasSpace(long weightThreshold) {
        if (hasSpace(weightThreshold)) {
            return immediateVoidFuture();
        }
        maxQueuedWeight = weightThreshold;
        return nonCancellationPropagating(queueHasSpace);
    }

    private boolean hasSpace(long weightThreshold) {
        return !updates.isFull() && getQueuedPartitionedSplitsInfo().getWeightSum() < weightThreshold;
    }

    @Override
    public PartitionedSplitsInfo getQueuedPartitionedSplitsInfo() {
        TaskStatus now = status.get();
        return now.state().isTerminatingOrDone()
                ? PartitionedSplitsInfo.forZeroSplits()
                : plus(updates.undelivered(), now.queuedPartitionedDrivers(), now.queuedPartitionedSplitsWeight());
    }

    @Override
    public PartitionedSplitsInfo getPartitionedSplitsInfo() {
        TaskStatus now = status.get();
        return now.state().isDone()
                ? PartitionedSplitsInfo.forZeroSplits()
                : plus(
                        getQueuedPartitionedSplitsInfo(),
                        now.runningPartitionedDrivers(),
                        now.runningPartitionedSplitsWeight());
    }

    private static PartitionedSplitsInfo plus(PartitionedSplitsInfo splits, int count, long weight) {
        return PartitionedSplitsInfo.forSplitCountAndWeightSum(
                splits.getCount() + count, splits.getWeightSum() + weight);
    }

    @Override
    public int getUnacknowledgedPartitionedSplitCount() {
        return updates.undelivered().getCount();
    }

    @Override
    public void cancel() {
        end(() -> tasks.cancelTask(id));
    }

    @Override
    public void abort() {
        end(() -> tasks.abortTask(id));
    }

    @Override
    public void failRemotely(Throwable cause) {
        end(() -> tasks.failTask(id, cause));
    }

    @Override
    public void failLocallyImmediately(Throwable cause) {
        failRemotely(cause);
    }

    private void end(Supplier<TaskInfo> how) {
        later(() -> {
            take(how.get());
            if (!started) {
                watch();
            }
        });
    }

    @Override
    public TaskId getTaskId() {
        return id;
    }

    @Override
    public String getNodeId() {
        return status.get().nodeId();
    }

    @Override
    public TaskInfo getTaskInfo() {
        return info;
    }

    @Override
    public TaskStatus getTaskStatus() {
        return status.get();
    }

    @Override
    public void addStateChangeListener(StateChangeListener<TaskStatus> listener) {
        status.addStateChangeListener(listener);
    }

    @Override
    public void addFinalTaskInfoListener(StateChangeListener<TaskInfo> listener) {
        finalInfo.addListener(() -> listener.stateChanged(info), inTurn);
    }

    @Override
    public void setSpeculative(boolean speculative) {
        throw new UnsupportedOperationException("Only tasks that are retried are speculative");
    }

    @Override
    public Optional<SpoolingOutputStats.Snapshot> retrieveAndDropSpoolingOutputStats() {
        throw new UnsupportedOperationException("Only tasks that are retried spool their output");
    }
}
