package io.o2lake.format.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads ISO 8601 in its common spellings: with or without separators, a space for the {@code T}, a comma for the
 * point, any zone form or none. It reads bytes by hand because nearly every record passes through it.
 */
final class IsoTime {
    // The names that RFC 2822 defines. Others, such as IST, mean different zones to different people.
    private static final Map<String, Integer> ZONE_HOURS =
            Map.of("EST", -5, "EDT", -4, "CST", -6, "CDT", -5, "MST", -7, "MDT", -6, "PST", -8, "PDT", -7);
    private static final Pattern OFFSET =
            Pattern.compile("(?i)(?:UTC?|GMT)? ?(?:(Z|[+-][\\d:]+)(?: \\S+)?)?(?:\\[.*])?");

    private final byte[] bytes;
    private final int end;
    private int position;

    IsoTime(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.position = start;
        this.end = end;
    }

    /** Epoch microseconds, or {@link EventTime#UNREADABLE}. A date or zone that does not exist throws. */
    long read() {
        skip(' ');
        int year = digits(4);
        boolean extended = skip('-') || skip('/');
        int month = digits(2);
        int day = !extended || skip('-') || skip('/') ? digits(2) : -1;
        if (year < 0 || month < 0 || day < 0) {
            return EventTime.UNREADABLE;
        }
        if (extended && position == end) {
            return LocalDate.of(year, month, day).toEpochDay() * 86_400_000_000L;
        }
        int hour = skip('T') || skip(' ') || skip('t') ? digits(2) : -1;
        skip(':');
        int minute = digits(2);
        if (hour < 0 || minute < 0) {
            return EventTime.UNREADABLE;
        }
        int second = skip(':') || atDigit() ? digits(2) : 0;
        int micros = skip('.') || skip(',') ? fraction() : 0;
        // A leap second reads as the second before it.
        LocalDateTime local = LocalDateTime.of(year, month, day, hour, minute, second == 60 ? 59 : second);
        return local.toEpochSecond(offset(local)) * 1_000_000 + micros;
    }

    private ZoneOffset offset(LocalDateTime local) {
        if (position == end || (position + 1 == end && bytes[position] == 'Z')) {
            return ZoneOffset.UTC;
        }
        if (position + 6 == end && (bytes[position] == '+' || bytes[position] == '-') && bytes[position + 3] == ':') {
            return ZoneOffset.of(new String(bytes, position, 6, UTF_8));
        }
        return zone(new String(bytes, position, end - position, UTF_8).strip(), local);
    }

    /** Reads {@code +0530}, {@code UTC}, {@code +0000 UTC}, {@code Z[UTC]}, {@code PDT} or {@code Europe/Paris}. */
    static ZoneOffset zone(String zone, LocalDateTime local) {
        Matcher offset = OFFSET.matcher(zone);
        if (offset.matches() && !zone.startsWith("[")) {
            return offset.group(1) == null
                    ? ZoneOffset.UTC
                    : ZoneOffset.of(offset.group(1).toUpperCase(Locale.ROOT));
        }
        Integer hours = ZONE_HOURS.get(zone.toUpperCase(Locale.ROOT));
        return hours != null
                ? ZoneOffset.ofHours(hours)
                : local.atZone(ZoneId.of(zone.replaceAll("[\\[\\]]", ""))).getOffset();
    }

    private int fraction() {
        int micros = 0;
        for (int weight = 100_000; atDigit(); weight /= 10) {
            micros += (bytes[position++] - '0') * weight;
        }
        return micros;
    }

    private int digits(int count) {
        int value = 0;
        for (int index = 0; index < count; index++) {
            if (!atDigit()) {
                return -1;
            }
            value = value * 10 + bytes[position++] - '0';
        }
        return value;
    }

    private boolean atDigit() {
        return position < end && bytes[position] >= '0' && bytes[position] <= '9';
    }

    private boolean skip(char expected) {
        boolean found = position < end && bytes[position] == expected;
        if (found) {
            position++;
        }
        return found;
    }
}
