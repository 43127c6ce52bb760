package io.o2lake.connector.function;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.airlift.slice.Slice;
import io.o2lake.connector.TimeFunction;
import io.o2lake.lake.aggregate.TimeBucket;
import io.trino.spi.function.Description;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlType;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.TimeZoneKey;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public final class TimeFunctions {
    /** What our server makes of {@code histogram(time, 'width')}, since Trino's aggregate has that name. */
    public static final String HISTOGRAM = "histogram_bucket";

    private static final String TIMESTAMP = "timestamp(6) with time zone";
    private static final long MAX_WIDTH_MILLIS = Duration.ofDays(365_000).toMillis();
    private static final long FIRST_MICROS = -62_135_596_800_000_000L;
    private static final long LAST_MICROS = 253_402_300_799_999_999L;
    private static final Pattern WIDTH =
            Pattern.compile("(?i)\\s*(\\d{1,9})\\s*(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)\\s*");
    private static final Map<Character, Duration> UNITS = Map.of(
            's',
            Duration.ofSeconds(1),
            'm',
            Duration.ofMinutes(1),
            'h',
            Duration.ofHours(1),
            'd',
            Duration.ofDays(1),
            'w',
            Duration.ofDays(7));

    private TimeFunctions() {}

    @ScalarFunction("date_bin")
    @Description("The start of the span of that width, counted from the epoch, in which a time lies")
    @SqlType(TIMESTAMP)
    public static LongTimestampWithTimeZone dateBin(
            @SqlType(StandardTypes.INTERVAL_DAY_TO_SECOND) long widthMillis,
            @SqlType(TIMESTAMP) LongTimestampWithTimeZone time) {
        return floor(bin(widthMillis, 0), time);
    }

    @ScalarFunction("date_bin")
    @Description("The start of the span of that width, counted from the origin, in which a time lies")
    @SqlType(TIMESTAMP)
    public static LongTimestampWithTimeZone dateBin(
            @SqlType(StandardTypes.INTERVAL_DAY_TO_SECOND) long widthMillis,
            @SqlType(TIMESTAMP) LongTimestampWithTimeZone time,
            @SqlType(TIMESTAMP) LongTimestampWithTimeZone origin) {
        return floor(bin(widthMillis, TimeFunction.micros(origin)), time);
    }

    @ScalarFunction(HISTOGRAM)
    @Description("The start of the span, such as '5 minute', in which a time lies")
    @SqlType(TIMESTAMP)
    public static LongTimestampWithTimeZone histogram(
            @SqlType(TIMESTAMP) LongTimestampWithTimeZone time, @SqlType(StandardTypes.VARCHAR) Slice width) {
        return floor(histogramBucket(width.toStringUtf8(), "UTC"), time);
    }

    @ScalarFunction(HISTOGRAM)
    @Description("The start of the span, such as '1 day', in which a time lies; spans begin at a zone's midnight")
    @SqlType(TIMESTAMP)
    public static LongTimestampWithTimeZone histogram(
            @SqlType(TIMESTAMP) LongTimestampWithTimeZone time,
            @SqlType(StandardTypes.VARCHAR) Slice width,
            @SqlType(StandardTypes.VARCHAR) Slice zone) {
        return floor(histogramBucket(width.toStringUtf8(), zone.toStringUtf8()), time);
    }

    @ScalarFunction("to_unix_micros")
    @Description("Microseconds since the epoch")
    @SqlType(StandardTypes.BIGINT)
    public static long toUnixMicros(@SqlType(TIMESTAMP) LongTimestampWithTimeZone time) {
        return TimeFunction.micros(time);
    }

    @ScalarFunction("from_unix_micros")
    @Description("The time so many microseconds after the epoch, in UTC, within the years 1 to 9999")
    @SqlType(TIMESTAMP)
    public static LongTimestampWithTimeZone fromUnixMicros(@SqlType(StandardTypes.BIGINT) long micros) {
        return TimeFunction.timestamp(Math.clamp(micros, FIRST_MICROS, LAST_MICROS), TimeZoneKey.UTC_KEY.getKey());
    }

    public static TimeBucket bin(long widthMillis, long originMicros) {
        if (widthMillis <= 0 || widthMillis > MAX_WIDTH_MILLIS) {
            throw Arguments.invalid("A time bucket must be wider than zero, and at most a thousand years");
        }
        return TimeBucket.ofWidth(widthMillis * 1000, originMicros);
    }

    /** As in OpenObserve, spans are counted from the start of 2001, and a zone is one fixed offset: the one that it had then. */
    public static TimeBucket histogramBucket(String width, String zone) {
        Matcher parts = WIDTH.matcher(width);
        if (!parts.matches()) {
            throw Arguments.invalid(
                    "'%s' is no width of a histogram's bucket: write it as '30 second', '5 minute', '1 hour' or '1 day'"
                            .formatted(width));
        }
        Duration unit =
                requireNonNull(UNITS.get(Ascii.toLowerCase(parts.group(2).charAt(0))));
        Instant origin = LocalDate.of(2001, 1, 1)
                .atStartOfDay(TimeZoneKey.getTimeZoneKey(zone).getZoneId())
                .toInstant();
        return bin(unit.toMillis() * Long.parseLong(parts.group(1)), origin.toEpochMilli() * 1000);
    }

    private static LongTimestampWithTimeZone floor(TimeBucket bucket, LongTimestampWithTimeZone time) {
        return TimeFunction.timestamp(bucket.floor(TimeFunction.micros(time)), time.getTimeZoneKey());
    }
}
