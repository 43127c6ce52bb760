package io.o2lake.lake;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;

import io.airlift.log.Logger;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Repeats a task on a thread of its own. A failure is logged when it begins and when it ends, and stops nothing. */
public final class Periodic implements AutoCloseable {
    private static final Logger log = Logger.get(Periodic.class);

    public interface Task {
        void run() throws IOException;
    }

    private final String name;
    private final ScheduledExecutorService thread;
    private boolean failing;

    @SuppressWarnings("FutureReturnValueIgnored")
    public Periodic(String name, Duration interval, Task task) {
        this.name = name;
        this.thread = Executors.newSingleThreadScheduledExecutor(daemonThreadsNamed(name));
        thread.scheduleWithFixedDelay(
                () -> runOnce(task), interval.toNanos(), interval.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void runOnce(Task task) {
        try {
            task.run();
            if (failing) {
                log.info("Task %s works again", name);
            }
            failing = false;
        } catch (Throwable e) {
            // An Error that got out would end the schedule for good, and without a word.
            if (!failing) {
                log.warn("Task %s failed, and will be tried again: %s", name, e);
            }
            log.debug(e, "Task %s failed", name);
            failing = true;
        }
    }

    /** Waits for a run that is under way. */
    @Override
    public void close() {
        thread.close();
    }
}
