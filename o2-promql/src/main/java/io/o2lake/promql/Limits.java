package io.o2lake.promql;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/**
 * What ends a query early.
 *
 * @param maxSamples how many samples it may hold in memory at once; those that only stream through do not count
 * @param cancelled asked often, from any thread
 * @param memory told of the bytes that the query takes or gives back, from any thread; it may refuse by throwing. What is left at
 *     the end is the result's, and the caller's to forget.
 */
public record Limits(long maxSamples, Duration timeout, BooleanSupplier cancelled, LongConsumer memory) {
    /** Prometheus's own. */
    public static final Limits DEFAULT = new Limits(50_000_000, Duration.ofMinutes(2), () -> false);

    public Limits(long maxSamples, Duration timeout, BooleanSupplier cancelled) {
        this(maxSamples, timeout, cancelled, _ -> {});
    }
}
