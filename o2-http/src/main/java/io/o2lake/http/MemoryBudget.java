package io.o2lake.http;

import com.linecorp.armeria.common.HttpStatus;
import io.airlift.units.DataSize;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the memory of bodies in flight and rows not yet published. Safe for many threads. */
public final class MemoryBudget {
    private final DataSize limit;
    private final AtomicLong used = new AtomicLong();

    public MemoryBudget(DataSize limit) {
        this.limit = limit;
    }

    public long limit() {
        return limit.toBytes();
    }

    public long used() {
        return used.get();
    }

    /** Returns memory that an account has {@link Account#handOver handed over}. */
    public void release(long bytes) {
        used.addAndGet(-bytes);
    }

    public Account newAccount() {
        return new Account();
    }

    /** What one request holds. */
    public final class Account implements AutoCloseable {
        private long held;

        /** Refuses with 503 if the memory is taken for now, and with 413 if the request could never fit. */
        public synchronized void reserve(long bytes) {
            if (held + bytes > limit()) {
                throw new ApiException(
                        HttpStatus.REQUEST_ENTITY_TOO_LARGE,
                        "The request needs more than the whole memory budget of %s: send smaller ones, or raise ingester.memory-budget"
                                .formatted(limit));
            }
            if (used.addAndGet(bytes) > limit()) {
                used.addAndGet(-bytes);
                throw ApiException.unavailable("The memory budget of %s is spent: try again shortly".formatted(limit));
            }
            held += bytes;
        }

        /** How much more this request could take if it were the only one. */
        synchronized long headroom() {
            return limit() - held;
        }

        public void release(long bytes) {
            handOver(bytes);
            MemoryBudget.this.release(bytes);
        }

        /** The memory stays taken when this account closes. */
        public synchronized void handOver(long bytes) {
            held -= bytes;
        }

        @Override
        public synchronized void close() {
            release(held);
        }
    }
}
