package io.o2lake.promql;

import java.time.Duration;
import java.util.function.BooleanSupplier;
/**
 * What ends a query early.
 *
 * @param maxSamples how many samples it may hold in memory at once; those that only stream through do not count
 * @param cancelled asked often, from any thread
 */
public record Limits(long maxSamples, Duration timeout, BooleanSupplier cancelled) {
    /** Prometheus's own. */
    public static final Limits DEFAULT = new Limits(50_000_000, Duration.ofMinutes(2), () -> false);
}
