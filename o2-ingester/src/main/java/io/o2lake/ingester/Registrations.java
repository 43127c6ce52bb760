package io.o2lake.ingester;

import io.o2lake.catalog.Lease;
import io.o2lake.catalog.Wals;
import io.o2lake.ingester.memtable.StreamBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps the catalog's word on which streams this WAL may hold rows of. A stream is registered before its first row is
 * written, and stays so while any row is on its way or unpublished. Safe for many threads.
 */
final class Registrations {
    private static final class State {
        boolean registered;
        final AtomicInteger writers = new AtomicInteger();
    }

    private final Wals wals;
    private final Lease lease;
    private final Map<Long, State> streams = new ConcurrentHashMap<>();

    Registrations(Wals wals, Lease lease) {
        this.wals = wals;
        this.lease = lease;
    }

    /** Call {@link #leave} once the rows are in the memtable or refused. */
    void enter(long streamId) {
        State state = state(streamId);
        synchronized (state) {
            if (!state.registered) {
                wals.register(lease.walId(), streamId);
                state.registered = true;
            }
            state.writers.incrementAndGet();
        }
    }

    void leave(long streamId) {
        state(streamId).writers.decrementAndGet();
    }

    void clearIfIdle(StreamBuffer stream) {
        State state = state(stream.streamId());
        synchronized (state) {
            if (state.registered && state.writers.get() == 0 && stream.isEmpty()) {
                // First, so that a failure of unknown outcome makes the next writer register again.
                state.registered = false;
                wals.deregister(lease, stream.streamId());
            }
        }
    }

    private State state(long streamId) {
        return streams.computeIfAbsent(streamId, _ -> new State());
    }
}
