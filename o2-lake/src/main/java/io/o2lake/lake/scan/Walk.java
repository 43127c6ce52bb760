package io.o2lake.lake.scan;

import io.o2lake.format.UnreadableDataException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Visits a scan's units on several threads, for a result that one split must give whole. A thread goes back to the pool
 * after a short while, so that queries take turns. Safe for many threads.
 */
public final class Walk {
    private static final long TURN_NANOS = Duration.ofMillis(20).toNanos();

    /** Called from many threads. */
    public interface Visitor {
        /** Whether the unit needs no reading, because it is answered or cannot matter. */
        boolean settle(Unit unit);

        void visit(Run run) throws IOException;

        /** Whether it pays yet to visit several runs at once. */
        default boolean wantsHelp() {
            return true;
        }
    }

    private final Queue<Unit> waiting;
    private final Visitor visitor;
    private final Executor pool;
    private final int maxWorkers;
    private final CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
    private final Set<Thread> busy = new HashSet<>();
    private int workers;

    private Walk(Queue<Unit> waiting, Visitor visitor, Executor pool, int maxWorkers) {
        this.waiting = waiting;
        this.visitor = visitor;
        this.pool = pool;
        this.maxWorkers = maxWorkers;
    }

    /** Takes units in the queue's order. Cancelling the result stops the walk. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static CompletableFuture<@Nullable Void> start(
            Queue<Unit> units, Visitor visitor, Executor pool, int maxWorkers) {
        Walk walk = new Walk(units, visitor, pool, maxWorkers);
        walk.done.whenComplete((_, _) -> walk.interruptIfCancelled());
        synchronized (walk) {
            walk.addWorker();
        }
        return walk.done;
    }

    private void addWorker() {
        workers++;
        pool.execute(this::work);
    }

    private void work() {
        long start = System.nanoTime();
        try {
            for (Unit unit = take(); unit != null; unit = take()) {
                List<Unit> found = process(unit);
                synchronized (this) {
                    waiting.addAll(found);
                    if (workers < maxWorkers && waiting.size() > 1 && visitor.wantsHelp()) {
                        addWorker();
                    }
                }
                if (System.nanoTime() - start > TURN_NANOS) {
                    pool.execute(this::work);
                    return;
                }
            }
        } catch (IOException | RuntimeException | Error e) {
            done.completeExceptionally(e);
        } finally {
            synchronized (this) {
                busy.remove(Thread.currentThread());
            }
        }
    }

    /** Null ends this worker, and the walk if it was the last. */
    private @Nullable Unit take() {
        synchronized (this) {
            if (!done.isDone() && !waiting.isEmpty()) {
                busy.add(Thread.currentThread());
                return waiting.remove();
            }
            if (--workers > 0) {
                return null;
            }
        }
        done.complete(null);
        return null;
    }

    private List<Unit> process(Unit unit) throws IOException {
        return switch (unit) {
            case Unit.Branch branch -> visitor.settle(branch) ? List.of() : branch.divide();
            case Run run -> {
                try (run) {
                    if (!visitor.settle(run)) {
                        visitor.visit(run);
                    }
                } catch (UnreadableDataException e) {
                    run.distrust();
                    throw e;
                }
                yield List.of();
            }
        };
    }

    // A regular expression can backtrack for hours.
    private synchronized void interruptIfCancelled() {
        if (done.isCancelled()) {
            busy.forEach(Thread::interrupt);
        }
    }
}
