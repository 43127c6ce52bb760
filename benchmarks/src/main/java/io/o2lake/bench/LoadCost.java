package io.o2lake.bench;

import com.google.common.base.Stopwatch;
import io.o2lake.bench.store.Store;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;

/**
 * What loading the data set cost one store.
 *
 * @param elapsed until everything could be searched
 * @param cpu until the background work had settled as well
 */
record LoadCost(long ndjsonBytes, Duration elapsed, Duration cpu, long storedBytes, long peakResidentBytes) {
    private static final Duration QUIET_PERIOD = Duration.ofSeconds(3);
    /** A tenth of a core, since an idle JVM server uses a few percent. */
    private static final Duration QUIET_CPU = QUIET_PERIOD.dividedBy(10);

    private static final Duration SETTLE_TIMEOUT = Duration.ofMinutes(30);

    static LoadCost measure(Store store) throws IOException, SQLException, InterruptedException {
        // Starting up is not a cost of loading.
        awaitSettled(store);
        Duration cpuBefore = store.process().cpuTime();
        Stopwatch stopwatch = Stopwatch.createStarted();
        long ndjsonBytes = store.load();
        Duration elapsed = stopwatch.elapsed();
        Duration cpu = awaitSettled(store).minus(cpuBefore);
        return new LoadCost(
                ndjsonBytes, elapsed, cpu, store.storedBytes(), store.process().peakResidentBytes());
    }

    /** Waits for a whole quiet period with no background work, and returns the CPU time at its start. */
    private static Duration awaitSettled(Store store) throws IOException, InterruptedException {
        Stopwatch waiting = Stopwatch.createStarted();
        while (waiting.elapsed().compareTo(SETTLE_TIMEOUT) < 0) {
            boolean busy = store.hasBackgroundWork();
            Duration cpu = store.process().cpuTime();
            Thread.sleep(QUIET_PERIOD);
            if (!busy && store.process().cpuTime().minus(cpu).compareTo(QUIET_CPU) < 0) {
                return cpu;
            }
        }
        throw new IOException("the store was still busy after " + SETTLE_TIMEOUT.toMinutes() + " minutes");
    }

    double cpuSecondsPerGigabyte() {
        return (double) cpu.toNanos() / ndjsonBytes;
    }

    double megabytesPerSecond() {
        return 1e3 * ndjsonBytes / elapsed.toNanos();
    }
}
