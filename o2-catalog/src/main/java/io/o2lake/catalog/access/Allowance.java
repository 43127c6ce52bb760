package io.o2lake.catalog.access;

import java.time.Duration;

/** A token bucket, counted in time. It may be overdrawn once, so that no single cost is too large ever to pass. */
final class Allowance {
    private final long burstNanos;
    private long paidOffAtNanos;

    Allowance(Duration burst, long nowNanos) {
        this.burstNanos = burst.toNanos();
        this.paidOffAtNanos = nowNanos;
    }

    /** 0 while something is left. */
    synchronized long waitSeconds(long nowNanos) {
        long overdrawn = paidOffAtNanos - nowNanos - burstNanos;
        return overdrawn <= 0 ? 0 : Math.ceilDiv(overdrawn, 1_000_000_000);
    }

    /** A negative cost gives one back. */
    synchronized void take(long costNanos, long nowNanos) {
        paidOffAtNanos = nowNanos + Math.max(0, paidOffAtNanos - nowNanos) + costNanos;
    }
}
