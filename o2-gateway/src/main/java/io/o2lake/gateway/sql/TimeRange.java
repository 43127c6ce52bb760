package io.o2lake.gateway.sql;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** From {@code start} up to, but excluding, {@code end}. */
public record TimeRange(Instant start, Instant end) {
    // The year 9999.
    private static final long MAX_MICROS = 253_370_764_800_000_000L;

    /** Takes epoch microseconds. */
    public static TimeRange ofMicros(long start, long end) {
        checkArgument(start <= end, "The time range ends before it starts");
        return new TimeRange(instant(start), instant(end));
    }

    private static Instant instant(long micros) {
        return Instant.EPOCH.plus(Math.clamp(micros, 0, MAX_MICROS), ChronoUnit.MICROS);
    }

    public static long nowMicros() {
        return micros(Instant.now());
    }

    public long startMicros() {
        return micros(start);
    }

    public long endMicros() {
        return micros(end);
    }

    public static long micros(Instant time) {
        return TimeUnit.MICROSECONDS.convert(Duration.between(Instant.EPOCH, time));
    }

    public Sql holdsRow() {
        return Sql.of("_timestamp >= ? AND _timestamp < ?", Sql.literal(start), Sql.literal(end));
    }

    /** For rows that stand for the minute from their time on. */
    public TimeRange fromStartOfMinute() {
        return new TimeRange(start.truncatedTo(ChronoUnit.MINUTES), end);
    }
}
