package io.o2lake.ingester;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.toMap;

import io.airlift.log.Logger;
import io.o2lake.catalog.Lease;
import io.o2lake.catalog.Wals;
import io.o2lake.http.ApiException;
import io.o2lake.ingester.memtable.Memtable;
import io.o2lake.ingester.memtable.StreamBuffer;
import io.o2lake.lake.Lake;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps this WAL's lease, and the catalog's word on which streams it may hold rows of. A stream is registered before
 * its first row is written, and stays so while any row is on its way or unpublished. Safe for many threads.
 */
final class Registrations {
    private static final Logger log = Logger.get(Registrations.class);

    private static final class State {
        boolean registered;
        boolean mayBeRegistered;
        final AtomicInteger writers = new AtomicInteger();
    }

    private final Wals wals;
    private final Lease lease;
    private final String ingester;
    private final Duration leaseDuration;
    private final Memtable memtable;
    private final Map<Long, State> streams = new ConcurrentHashMap<>();
    private boolean wasTakenOver;

    Registrations(Lake lake, Lease lease, String ingester, Memtable memtable) {
        this.wals = lake.catalog().wals();
        this.lease = lease;
        this.ingester = ingester;
        this.leaseDuration = lake.leaseDuration();
        this.memtable = memtable;
        checkState(wals.acquire(lease, ingester, leaseDuration), "WAL %s is not new", lease.walId());
    }

    String walId() {
        return lease.walId();
    }

    /**
     * Call {@link #leave} once the rows are in the memtable or refused.
     *
     * @param inCatalog whether the catalog showed the registration a moment ago
     */
    void enter(long streamId, boolean inCatalog) {
        State state = state(streamId);
        synchronized (state) {
            if (!state.registered || !inCatalog) {
                state.mayBeRegistered = true;
                if (!wals.register(lease, streamId)) {
                    throw ApiException.unavailable(
                            "Another process has taken over this ingester's WAL: try again shortly");
                }
                state.registered = true;
            }
            state.writers.incrementAndGet();
        }
    }

    void leave(long streamId) {
        state(streamId).writers.decrementAndGet();
    }

    void clearIdle() {
        streams.keySet().forEach(streamId -> clearIfIdle(memtable.stream(streamId)));
    }

    void clearIfIdle(StreamBuffer stream) {
        State state = state(stream.streamId());
        synchronized (state) {
            if (state.mayBeRegistered && state.writers.get() == 0 && stream.isEmpty()) {
                // First, so that a failure of unknown outcome makes the next writer register again.
                state.registered = false;
                wals.deregister(lease, stream.streamId());
                state.mayBeRegistered = false;
            }
        }
    }

    /** Renews the lease. If an operator or a copy of the folder had it meanwhile, it puts back what they cleared. */
    synchronized void heartbeat() throws IOException {
        Map<Long, Wals.Backlog> backlogs = memtable.streams().stream()
                .filter(stream -> !stream.isEmpty())
                .collect(toMap(StreamBuffer::streamId, StreamBuffer::backlog));
        if (!wals.heartbeat(lease, leaseDuration, backlogs)) {
            wasTakenOver = true;
            if (!wals.acquire(lease, ingester, leaseDuration)) {
                throw new IOException("Another process has taken over WAL " + lease.walId());
            }
        }
        if (wasTakenOver) {
            streams.forEach((streamId, state) -> {
                synchronized (state) {
                    if (state.registered) {
                        wals.register(lease, streamId);
                    }
                }
            });
            wasTakenOver = false;
            log.warn("WAL %s was taken over while this ingester was silent, and is now its own again", lease.walId());
        }
    }

    /** For when all is published and no more can come. */
    void clearAll() {
        wals.registered(lease.walId()).forEach(watermark -> wals.deregister(lease, watermark.streamId()));
        wals.release(lease);
    }

    private State state(long streamId) {
        return streams.computeIfAbsent(streamId, _ -> new State());
    }
}
