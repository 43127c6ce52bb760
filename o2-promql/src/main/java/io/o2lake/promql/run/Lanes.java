package io.o2lake.promql.run;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spreads a list over threads. Where it is cut does not depend on which threads are free, so neither does the last bit
 * of a sum. The caller works too, and never waits for a helper that has not started.
 */
final class Lanes {
    /** More lanes even out the threads' work, but each has its own groups to merge. */
    private static final int LANES_PER_THREAD = 4;

    private final Executor helpers;
    private final int parallelism;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    Lanes(Executor helpers, int parallelism) {
        this.helpers = helpers;
        this.parallelism = parallelism;
    }

    boolean hasFailed() {
        return failure.get() != null;
    }

    <T, S> List<S> run(List<T> items, Function<List<T>, S> work) {
        int lanes = Math.min(items.size(), parallelism * LANES_PER_THREAD);
        if (lanes <= 1) {
            return List.of(work.apply(items));
        }
        AtomicReferenceArray<S> results = new AtomicReferenceArray<>(lanes);
        AtomicInteger claimed = new AtomicInteger();
        CountDownLatch finished = new CountDownLatch(lanes);
        Runnable worker = () -> {
            for (int lane = claimed.getAndIncrement(); lane < lanes; lane = claimed.getAndIncrement()) {
                try {
                    if (!hasFailed()) {
                        long size = items.size();
                        results.set(lane, work.apply(items.subList((int) (size * lane / lanes), (int)
                                (size * (lane + 1) / lanes))));
                    }
                } catch (Throwable e) {
                    failure.compareAndSet(null, e);
                } finally {
                    finished.countDown();
                }
            }
        };
        try {
            for (int helper = 1; helper < Math.min(parallelism, lanes); helper++) {
                helpers.execute(worker);
            }
        } catch (RejectedExecutionException _) {
            // The caller does it all.
        }
        worker.run();
        Uninterruptibles.awaitUninterruptibly(finished);
        Throwable thrown = failure.get();
        if (thrown != null) {
            Throwables.throwIfUnchecked(thrown);
            throw new IllegalStateException(thrown);
        }
        return IntStream.range(0, lanes).mapToObj(results::get).toList();
    }
}
