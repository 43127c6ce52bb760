package io.o2lake.connector;

import io.trino.spi.block.Block;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Converts between the lake's epoch microseconds and SQL's {@code _timestamp}. */
final class Timestamps {
    static final Type TYPE = TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;

    private static final int PICOS_A_MICRO = 1_000_000;

    private Timestamps() {}

    static Block toSql(Block micros) {
        int count = micros.getPositionCount();
        LongArrayBlock values = (LongArrayBlock) micros.getUnderlyingValueBlock();
        int[] encoded = new int[count * 3];
        for (int row = 0; row < count; row++) {
            long value = values.getLong(micros.getUnderlyingValuePosition(row));
            long millis = DateTimeEncoding.packDateTimeWithZone(Math.floorDiv(value, 1000), TimeZoneKey.UTC_KEY);
            Fixed12Block.encodeFixed12(millis, Math.floorMod(value, 1000) * PICOS_A_MICRO, encoded, row);
        }
        return new Fixed12Block(count, Optional.empty(), encoded);
    }

    static Domain toMicros(Domain times) {
        List<Range> ranges = times.getValues().getRanges().getOrderedRanges().stream()
                .flatMap(Timestamps::toMicros)
                .toList();
        return Domain.create(ValueSet.copyOfRanges(BigintType.BIGINT, ranges), false);
    }

    private static Stream<Range> toMicros(Range range) {
        long low = range.isLowUnbounded()
                ? Long.MIN_VALUE
                : micros(range.getLowBoundedValue()) + (range.isLowInclusive() ? 0 : 1);
        long high = range.isHighUnbounded()
                ? Long.MAX_VALUE
                : micros(range.getHighBoundedValue()) - (range.isHighInclusive() ? 0 : 1);
        return low > high ? Stream.empty() : Stream.of(Range.range(BigintType.BIGINT, low, true, high, true));
    }

    private static long micros(Object value) {
        LongTimestampWithTimeZone time = (LongTimestampWithTimeZone) value;
        return time.getEpochMillis() * 1000 + time.getPicosOfMilli() / PICOS_A_MICRO;
    }
}
