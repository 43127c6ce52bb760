package io.o2lake.lake.aggregate;

import io.o2lake.catalog.Removals;
import io.o2lake.format.sidecar.SecondCounts;
import java.time.LocalDate;

/**
 * Divides time into spans, in UTC.
 *
 * @param months the span if it is above 0; otherwise it is {@code widthMicros}, counted from {@code originMicros}
 */
public record TimeBucket(long widthMicros, long originMicros, int months) {
    public static final TimeBucket EXACT = ofWidth(1, 0);

    public static TimeBucket ofWidth(long widthMicros, long originMicros) {
        return new TimeBucket(widthMicros, Math.floorMod(originMicros, widthMicros), 0);
    }

    public static TimeBucket ofMonths(int months) {
        return new TimeBucket(months * 30L * Removals.DAY_MICROS, 0, months);
    }

    /** The start of the span that holds a time. */
    public long floor(long micros) {
        if (months == 0) {
            return micros - Math.floorMod(micros - originMicros, widthMicros);
        }
        LocalDate day = LocalDate.ofEpochDay(Math.floorDiv(micros, Removals.DAY_MICROS));
        return day.withDayOfMonth(1)
                        .minusMonths((day.getMonthValue() - 1) % months)
                        .toEpochDay()
                * Removals.DAY_MICROS;
    }

    boolean splitsNoSecond() {
        return widthMicros % SecondCounts.SECOND_MICROS == 0 && originMicros % SecondCounts.SECOND_MICROS == 0;
    }
}
