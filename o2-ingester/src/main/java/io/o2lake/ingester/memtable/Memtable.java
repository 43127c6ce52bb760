package io.o2lake.ingester.memtable;

import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/** The buffers of one WAL's streams. Safe for many threads. */
public final class Memtable {
    private final Map<Long, StreamBuffer> streams = new ConcurrentHashMap<>();
    private final LongConsumer onRelease;
    private final Object sizeLock = new Object();
    private volatile long bytes;

    /** {@code onRelease} is told the size of each batch that is dropped. */
    public Memtable(LongConsumer onRelease) {
        this.onRelease = onRelease;
    }

    public StreamBuffer stream(long streamId) {
        return streams.computeIfAbsent(streamId, _ -> new StreamBuffer(streamId, this::resize));
    }

    public Collection<StreamBuffer> streams() {
        return streams.values();
    }

    public Optional<StreamBuffer> largest() {
        return streams.values().stream()
                .filter(stream -> !stream.isEmpty())
                .max(Comparator.comparingLong(StreamBuffer::decodedBytes));
    }

    public long bytes() {
        return bytes;
    }

    private void resize(long change) {
        synchronized (sizeLock) {
            bytes += change;
            if (change < 0) {
                onRelease.accept(-change);
                sizeLock.notifyAll();
            }
        }
    }

    /** Waits, for a limited time, until no more than so many bytes are held. */
    public void awaitAtMost(long maxBytes, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        synchronized (sizeLock) {
            while (bytes > maxBytes && deadline - System.nanoTime() > 0) {
                try {
                    TimeUnit.NANOSECONDS.timedWait(sizeLock, deadline - System.nanoTime());
                } catch (InterruptedException _) {
                    Thread.currentThread().interrupt();
                    return;
                }
            }
        }
    }
}
