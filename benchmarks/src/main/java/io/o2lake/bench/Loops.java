package io.o2lake.bench;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Steps that repeat on threads of their own until this is closed, which throws what any of them threw. */
final class Loops implements AutoCloseable {
    interface Step {
        void run() throws Exception;
    }

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> loops = new ArrayList<>();
    private final CountDownLatch closed = new CountDownLatch(1);

    /** {@code interval} is from one start to the next. */
    void repeat(Duration interval, Step step) {
        loops.add(threads.submit(() -> {
            Stopwatch round;
            do {
                round = Stopwatch.createStarted();
                step.run();
            } while (!closed.await(interval.minus(round.elapsed()).toNanos(), TimeUnit.NANOSECONDS));
            return null;
        }));
    }

    @Override
    public void close() throws ExecutionException {
        closed.countDown();
        try (threads) {
            for (Future<?> loop : loops) {
                Uninterruptibles.getUninterruptibly(loop);
            }
        }
    }
}
