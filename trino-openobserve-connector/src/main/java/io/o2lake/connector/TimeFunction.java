package io.o2lake.connector;

import io.o2lake.catalog.Removals;
import io.o2lake.format.column.Blocks;
import io.o2lake.lake.aggregate.TimeBucket;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.Fixed12BlockBuilder;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A function of {@code _timestamp} that never falls as time rises: the start of a bucket, in one of SQL's forms.
 *
 * @param zone the key of the time zone that a timestamp shows
 * @param shiftMicros added to the bucket's start
 */
public record TimeFunction(TimeBucket bucket, Form form, short zone, long shiftMicros) {
    static final TimeFunction IDENTITY = new TimeFunction(TimeBucket.EXACT, Form.MICROS);

    private static final int PICOS_A_MICRO = 1_000_000;
    // Rows lie between the years 2000 and about today.
    private static final long END_OF_TIME = 1L << 57;

    public enum Form {
        MICROS,
        MILLIS,
        DATE,
        UNIX_SECONDS
    }

    TimeFunction(TimeBucket bucket, Form form) {
        this(bucket, form, TimeZoneKey.UTC_KEY.getKey(), 0);
    }

    TimeFunction plus(long micros) {
        return new TimeFunction(bucket, form, zone, shiftMicros + micros);
    }

    Type type() {
        return switch (form) {
            case MICROS -> TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
            case MILLIS -> TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
            case DATE -> DateType.DATE;
            case UNIX_SECONDS -> DoubleType.DOUBLE;
        };
    }

    /** Takes epoch microseconds. */
    Block apply(Block times) {
        int count = times.getPositionCount();
        long[] micros = new long[count];
        Blocks.copyBits(times, micros, 0);
        BlockBuilder result = type().createBlockBuilder(null, count);
        for (int row = 0; row < count; row++) {
            long start = bucket.floor(micros[row]) + shiftMicros;
            if (times.isNull(row)) {
                result.appendNull();
                continue;
            }
            long millis = DateTimeEncoding.packDateTimeWithZone(Math.floorDiv(start, 1000), zone);
            switch (form) {
                case MICROS ->
                    ((Fixed12BlockBuilder) result).writeFixed12(millis, Math.floorMod(start, 1000) * PICOS_A_MICRO);
                case MILLIS -> type().writeLong(result, millis);
                case DATE -> type().writeLong(result, Math.floorDiv(start, Removals.DAY_MICROS));
                case UNIX_SECONDS -> type().writeDouble(result, unixSeconds(start));
            }
        }
        return result.build();
    }

    /** With Trino's own rounding. */
    private static double unixSeconds(long micros) {
        return Math.floorDiv(micros, 1000) / 1e3 + Math.floorMod(micros, 1000) * 1e6 / 1e12;
    }

    public static LongTimestampWithTimeZone timestamp(long micros, short zone) {
        return LongTimestampWithTimeZone.fromEpochMillisAndFraction(
                Math.floorDiv(micros, 1000), Math.floorMod(micros, 1000) * PICOS_A_MICRO, zone);
    }

    static LongTimestampWithTimeZone utc(long micros) {
        return timestamp(micros, TimeZoneKey.UTC_KEY.getKey());
    }

    public static long micros(LongTimestampWithTimeZone time) {
        return time.getEpochMillis() * 1000 + time.getPicosOfMilli() / PICOS_A_MICRO;
    }

    /** The times, in microseconds, whose result is in the domain. */
    Domain timesGiving(Domain results) {
        List<Range> ranges = new ArrayList<>();
        for (Range range : results.getValues().getRanges().getOrderedRanges()) {
            long low = range.isLowUnbounded()
                    ? Long.MIN_VALUE
                    : firstPast(range.getLowBoundedValue(), range.isLowInclusive());
            long high = range.isHighUnbounded()
                    ? Long.MAX_VALUE
                    : firstPast(range.getHighBoundedValue(), !range.isHighInclusive()) - 1;
            if (low <= high) {
                ranges.add(Range.range(BigintType.BIGINT, low, true, high, true));
            }
        }
        return Domain.create(ValueSet.copyOfRanges(BigintType.BIGINT, ranges), false);
    }

    /** The first time whose result is above a value, or equal if that counts. Bisection needs no inverse for each form. */
    private long firstPast(Object value, boolean orEqual) {
        long low = 0;
        long high = END_OF_TIME;
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (compare(bucket.floor(middle) + shiftMicros, value) >= (orEqual ? 0 : 1)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private int compare(long start, Object value) {
        return switch (form) {
            case MICROS -> Long.compare(start, micros((LongTimestampWithTimeZone) value));
            case MILLIS -> Long.compare(Math.floorDiv(start, 1000), DateTimeEncoding.unpackMillisUtc((long) value));
            case DATE -> Long.compare(Math.floorDiv(start, Removals.DAY_MICROS), (long) value);
            case UNIX_SECONDS -> Double.compare(unixSeconds(start), (double) value + 0.0);
        };
    }

    @Override
    public String toString() {
        return "%s(_timestamp by %s)%s"
                .formatted(
                        form.name().toLowerCase(Locale.ROOT),
                        bucket.months() > 0
                                ? Period.ofMonths(bucket.months())
                                : Duration.of(bucket.widthMicros(), ChronoUnit.MICROS),
                        shiftMicros == 0 ? "" : " + " + Duration.of(shiftMicros, ChronoUnit.MICROS));
    }
}
