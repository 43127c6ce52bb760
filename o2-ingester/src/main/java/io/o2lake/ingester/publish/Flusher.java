package io.o2lake.ingester.publish;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;

import io.airlift.log.Logger;
import io.o2lake.ingester.memtable.Memtable;
import io.o2lake.ingester.memtable.StreamBuffer;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Decides when the streams of the current WAL are published, and retries what fails. Safe for many threads. */
public final class Flusher implements AutoCloseable {
    private static final Logger log = Logger.get(Flusher.class);
    private static final Duration RETRY_DELAY = Duration.ofSeconds(1);
    private static final long TICK_MILLIS = 100;

    /** What follows a publication. */
    public interface Listener {
        void published(StreamBuffer stream) throws IOException;
    }

    private final Memtable memtable;
    private final WalPublisher publisher;
    private final Listener listener;
    private final Duration maxAge;
    private final long pressureBytes;
    private final Set<Long> scheduled = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(daemonThreadsNamed("flush-timer"));
    private final ExecutorService workers = Executors.newFixedThreadPool(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 2), daemonThreadsNamed("flush-%s"));
    private final LongAdder failures = new LongAdder();
    private volatile long retryAtNanos = System.nanoTime();
    private volatile boolean closed;

    /** Above {@code pressureBytes} in the memtable, the largest stream is published whatever its size. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public Flusher(Memtable memtable, WalPublisher publisher, Duration maxAge, long pressureBytes, Listener listener) {
        this.memtable = memtable;
        this.publisher = publisher;
        this.listener = listener;
        this.maxAge = maxAge;
        this.pressureBytes = pressureBytes;
        timer.scheduleWithFixedDelay(this::scheduleDue, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void scheduleDue() {
        memtable.streams().forEach(this::scheduleIfDue);
        relievePressure();
    }

    private void relievePressure() {
        if (memtable.bytes() > pressureBytes && scheduled.isEmpty()) {
            memtable.largest().ifPresent(this::schedule);
        }
    }

    public void scheduleIfDue(StreamBuffer stream) {
        if (publisher.hasFullStep(stream) || stream.waitedNanos() >= maxAge.toNanos()) {
            schedule(stream);
        }
    }

    private synchronized void schedule(StreamBuffer stream) {
        if (!closed && System.nanoTime() - retryAtNanos >= 0 && scheduled.add(stream.streamId())) {
            workers.execute(() -> flush(stream));
        }
    }

    private void flush(StreamBuffer stream) {
        try {
            publisher.publishStep(stream);
            listener.published(stream);
        } catch (IOException | RuntimeException e) {
            failures.increment();
            retryAtNanos = System.nanoTime() + RETRY_DELAY.toNanos();
            log.warn("Cannot publish; the rows stay in the WAL, and it will be tried again: %s", e);
            log.debug(e, "Publication failed");
        } finally {
            scheduled.remove(stream.streamId());
        }
        scheduleIfDue(stream);
        relievePressure();
    }

    /** Publishes every row that is in the memtable now. One stream's failure does not hold back the others. */
    public void flushAll() throws IOException {
        IOException failure = null;
        for (StreamBuffer stream : memtable.streams()) {
            try {
                publisher.publishAll(stream);
                listener.published(stream);
            } catch (IOException e) {
                failures.increment();
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    public long failures() {
        return failures.sum();
    }

    /** Stops publishing unasked, after the steps under way. {@link #flushAll} still works. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        timer.close();
        workers.close();
    }
}
