package io.o2lake.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Runs a task on several threads that start together. */
public final class Concurrently {
    public interface Task<T> {
        T run(int thread) throws Exception;
    }

    private Concurrently() {}

    /** Returns each thread's result, once all have ended. */
    public static <T> List<T> run(int threads, Task<T> task) throws InterruptedException, ExecutionException {
        CyclicBarrier start = new CyclicBarrier(threads);
        List<Callable<T>> calls = IntStream.range(0, threads)
                .<Callable<T>>mapToObj(thread -> () -> {
                    start.await();
                    return task.run(thread);
                })
                .toList();
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            List<T> results = new ArrayList<>();
            for (Future<T> result : pool.invokeAll(calls)) {
                results.add(result.get());
            }
            return results;
        }
    }
}
