package io.o2lake.catalog.access;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;

/** What the organizations have sent to this node, against their ingest quotas. Safe for many threads. */
public final class Quotas {
    private static final Duration BURST = Duration.ofSeconds(5);

    private record Use(long bytesPerSecond, Allowance allowance) {}

    private final ToLongFunction<String> bytesPerSecond;
    private final Ticker ticker;
    private final Map<String, Use> uses = new ConcurrentHashMap<>();

    /** {@code bytesPerSecond} gives an organization's quota, or 0 for none. */
    public Quotas(ToLongFunction<String> bytesPerSecond, Ticker ticker) {
        this.bytesPerSecond = bytesPerSecond;
        this.ticker = ticker;
    }

    /** Counts the bytes and returns 0, or else counts nothing and returns the seconds until there is room again. */
    public long charge(String org, long bytes) {
        long rate = bytesPerSecond.applyAsLong(org);
        if (rate == 0) {
            return 0;
        }
        long now = ticker.read();
        // A new quota starts afresh, or raising one would not end a long wait.
        Allowance allowance = uses.compute(
                        org,
                        (_, use) -> use != null && use.bytesPerSecond() == rate
                                ? use
                                : new Use(rate, new Allowance(BURST, now)))
                .allowance();
        synchronized (allowance) {
            long wait = allowance.waitSeconds(now);
            if (wait == 0) {
                allowance.take((long) (bytes * 1e9 / rate), now);
            }
            return wait;
        }
    }
}
