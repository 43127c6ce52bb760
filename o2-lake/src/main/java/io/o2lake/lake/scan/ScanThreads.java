package io.o2lake.lake.scan;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;

import io.o2lake.lake.store.LocalStore;
import io.o2lake.lake.store.ObjectStore;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The threads of all {@link Walk}s of a process. */
public final class ScanThreads implements AutoCloseable {
    // Reading from a bucket is mostly waiting.
    private static final int THREADS_A_CORE_FOR_BUCKETS = 8;

    private final int count;
    private final ExecutorService pool;

    public ScanThreads(ObjectStore store) {
        count = Runtime.getRuntime().availableProcessors()
                * (store instanceof LocalStore ? 1 : THREADS_A_CORE_FOR_BUCKETS);
        // Twice what one walk may take, so that one that waits for an ingester or backtracks leaves room for others.
        pool = Executors.newFixedThreadPool(2 * count, daemonThreadsNamed("scan-%s"));
    }

    public CompletableFuture<@Nullable Void> walk(Queue<Unit> units, Walk.Visitor visitor) {
        return Walk.start(units, visitor, pool, count);
    }

    /** As {@code thenCompose}, but cancelling the result cancels the step that is under way. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static <T> CompletableFuture<T> chain(CompletableFuture<?> first, Supplier<CompletableFuture<T>> next) {
        CompletableFuture<CompletableFuture<T>> second = first.thenApply(_ -> next.get());
        CompletableFuture<T> result = second.thenCompose(step -> step);
        result.whenComplete((_, _) -> {
            first.cancel(true);
            second.thenAccept(step -> step.cancel(true));
        });
        return result;
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
