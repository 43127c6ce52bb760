package io.o2lake.host.direct;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import io.airlift.slice.Slice;
import io.trino.execution.SqlTaskManager.SqlTaskWithResults;
import io.trino.execution.TaskFailureListener;
import io.trino.execution.TaskId;
import io.trino.execution.buffer.BufferResult;
import io.trino.execution.buffer.PipelinedOutputBuffers.OutputBufferId;
import io.trino.memory.context.LocalMemoryContext;
import io.trino.operator.DirectExchangeBuffer;
import io.trino.operator.DirectExchangeClient;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import java.net.URI;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Takes the pages of this node's tasks straight from their output buffers, and leaves other nodes' to Trino's client. */
final class OwnExchange extends DirectExchangeClient {
    private final OwnExchanges node;
    private final DirectExchangeBuffer buffer;
    private final LocalMemoryContext memory;
    private final Executor inTurn;
    private final List<Source> sources = new CopyOnWriteArrayList<>();
    private final Queue<Source> waitingForSpace = new ConcurrentLinkedQueue<>();

    // Written under this client's lock.
    private volatile boolean closed;

    OwnExchange(
            OwnExchanges node, DirectExchangeBuffer buffer, LocalMemoryContext memory, TaskFailureListener failures) {
        super(
                node.address(),
                node.verification(),
                buffer,
                node.batchSize(),
                node.config().getConcurrentRequestMultiplier(),
                node.config().getMaxErrorDuration(),
                node.config().isAcknowledgePages(),
                node.http(),
                node.timer(),
                memory,
                node.executor(),
                failures);
        this.node = node;
        this.buffer = buffer;
        this.memory = memory;
        this.inTurn = MoreExecutors.newSequentialExecutor(node.executor());
    }

    @Override
    public synchronized void addLocation(TaskId task, URI location) {
        if (!node.isOwn(location)) {
            super.addLocation(task, location);
        } else if (!closed) {
            String path = location.getPath();
            Source source = new Source(task, OutputBufferId.valueOf(path.substring(path.lastIndexOf('/') + 1)));
            buffer.addTask(task);
            sources.add(source);
            later(source, source::ask);
        }
    }

    @Override
    public @Nullable Slice pollPage() {
        Slice page = super.pollPage();
        resume();
        return page;
    }

    private void resume() {
        while (buffer.getRemainingCapacityInBytes() > 0) {
            Source source = waitingForSpace.poll();
            if (source == null) {
                return;
            }
            later(source, source::ask);
        }
    }

    private synchronized void countMemory() {
        if (!closed) {
            var _ = memory.setBytes(buffer.getRetainedSizeInBytes());
        }
    }

    private void later(Source source, Runnable step) {
        inTurn.execute(() -> {
            try {
                if (!closed) {
                    step.run();
                }
            } catch (RuntimeException e) {
                buffer.taskFailed(source.task, e);
            }
        });
    }

    @Override
    public synchronized void close() {
        closed = true;
        super.close();
        if (!sources.isEmpty()) {
            inTurn.execute(() -> sources.forEach(Source::release));
        }
    }

    private final class Source {
        private final TaskId task;
        private final OutputBufferId output;
        private long token;
        private long taskInstance;

        Source(TaskId task, OutputBufferId output) {
            this.task = task;
            this.output = output;
        }

        /** Asking for a token also frees the pages before it. */
        void ask() {
            SqlTaskWithResults results = node.tasks().getTaskResults(task, output, token, node.batchSize());
            if (token > 0 && results.getTaskInstanceId() != taskInstance) {
                throw new TrinoException(StandardErrorCode.REMOTE_TASK_MISMATCH, "Task " + task + " has expired");
            }
            taskInstance = results.getTaskInstanceId();
            results.getResultsFuture()
                    .addListener(() -> later(this, () -> take(results)), MoreExecutors.directExecutor());
        }

        private void take(SqlTaskWithResults results) {
            BufferResult result = Futures.getUnchecked(results.getResultsFuture());
            // The scheduler fails the query with the task's own error. Until then its output must not seem complete.
            if (results.isTaskFailedOrFailing()) {
                return;
            }
            token = result.nextToken();
            if (!result.isEmpty()) {
                buffer.addPages(task, result.serializedPages());
                countMemory();
            }
            if (result.bufferComplete()) {
                buffer.taskFinished(task);
                release();
            } else {
                waitingForSpace.add(this);
                resume();
            }
        }

        void release() {
            if (sources.remove(this)) {
                node.tasks().destroyTaskResults(task, output);
            }
        }
    }
}
