package io.o2lake.bench.shapes;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import io.o2lake.bench.store.LogStreams;
import io.o2lake.bench.store.MeteredProcess;
import java.time.Duration;
import java.util.concurrent.Callable;

/** What a step took: its time, and the server's CPU time. */
record Cost(Duration time, Duration cpu) {
    interface Step {
        void run() throws Exception;
    }

    static Cost of(LogStreams store, Step step) throws Exception {
        MeteredProcess before = store.process();
        Duration cpuBefore = before.cpuTime();
        Stopwatch running = Stopwatch.createStarted();
        step.run();
        Duration time = running.elapsed();
        MeteredProcess after = store.process();
        return new Cost(time, after.cpuTime().minus(after.equals(before) ? cpuBefore : Duration.ZERO));
    }

    /** Of a query that must give so many. */
    static Cost of(LogStreams store, long expected, Callable<Long> query) throws Exception {
        return of(store, () -> {
            long found = query.call();
            checkState(
                    found == expected,
                    "%s gave %s rows, and not %s",
                    store.getClass().getSimpleName(),
                    found,
                    expected);
        });
    }

    Cost plus(Cost other) {
        return new Cost(time.plus(other.time), cpu.plus(other.cpu));
    }
}
