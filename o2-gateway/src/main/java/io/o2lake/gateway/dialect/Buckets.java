package io.o2lake.gateway.dialect;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.NavigableMap;

/** The spans of a histogram, which are counted from the start of 2001 at an offset from UTC. */
public record Buckets(Duration width, ZoneOffset offset) {
    private static final NavigableMap<Duration, Duration> WIDTH_FROM_RANGE =
            ImmutableSortedMap.<Duration, Duration>naturalOrder()
                    .put(Duration.ZERO, Duration.ofSeconds(1))
                    .put(Duration.ofSeconds(10), Duration.ofSeconds(10))
                    .put(Duration.ofMinutes(30), Duration.ofSeconds(15))
                    .put(Duration.ofHours(1), Duration.ofSeconds(30))
                    .put(Duration.ofHours(2), Duration.ofMinutes(1))
                    .put(Duration.ofHours(6), Duration.ofHours(1))
                    .put(Duration.ofDays(15), Duration.ofHours(2))
                    .put(Duration.ofDays(21), Duration.ofHours(3))
                    .put(Duration.ofDays(28), Duration.ofHours(6))
                    .put(Duration.ofDays(30), Duration.ofHours(12))
                    .put(Duration.ofDays(60), Duration.ofDays(1))
                    .buildOrThrow();

    public Buckets {
        checkArgument(
                width.toSeconds() > 0 && width.toDays() <= 36_500,
                "A histogram's bucket is from a second to a century wide");
    }

    public static Duration automaticWidth(Duration range) {
        return requireNonNull(WIDTH_FROM_RANGE.floorEntry(range)).getValue();
    }

    Instant origin() {
        return LocalDate.of(2001, 1, 1).atStartOfDay().toInstant(offset);
    }

    public Instant floor(Instant time) {
        return Instant.ofEpochSecond(time.getEpochSecond()
                - Math.floorMod(time.getEpochSecond() - origin().getEpochSecond(), width.toSeconds()));
    }
}
