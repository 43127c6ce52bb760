package io.o2lake.format.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads the spellings of a point in time that logs use, as epoch microseconds. */
public final class EventTime {
    public static final long UNREADABLE = Long.MIN_VALUE;

    // An epoch number above one year's worth of a unit is in that unit.
    private static final long YEAR_MILLIS = 31_536_000_000L;
    private static final int MAX_LENGTH = 80;
    private static final int MAX_EXACT_DIGITS = 18;
    private static final Pattern NUMBER = Pattern.compile("\\d{1,19}(\\.\\d+)?([eE][+-]?\\d{1,2})?");
    private static final Pattern RFC_2822_EXTRAS = Pattern.compile("^\\p{Alpha}{3},\\s*|\\s*\\(.*\\)$");
    private static final DateTimeFormatter RFC_2822 = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("d MMM uuuu H:mm[:ss][ ]")
            .optionalStart()
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);

    private EventTime() {}

    static long fromEpoch(long value) {
        if (value < 0) {
            return UNREADABLE;
        }
        int exponent = microsExponent(value);
        return exponent < 0 ? value / 1000 : value * Math.powExact(10L, exponent);
    }

    private static int microsExponent(long value) {
        if (value > YEAR_MILLIS * 1_000_000) {
            return -3;
        }
        if (value > YEAR_MILLIS * 1000) {
            return 0;
        }
        return value > YEAR_MILLIS ? 3 : 6;
    }

    public static long parse(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return parse(bytes, 0, bytes.length);
    }

    static long parse(byte[] bytes, int start, int end) {
        if (end - start > MAX_LENGTH) {
            return UNREADABLE;
        }
        try {
            long micros = new IsoTime(bytes, start, end).read();
            if (micros == UNREADABLE) {
                micros = fromPlainEpoch(bytes, start, end);
            }
            if (micros != UNREADABLE) {
                return micros;
            }
            String text = new String(bytes, start, end - start, UTF_8).strip();
            return NUMBER.matcher(text).matches() ? fromEpoch(new BigDecimal(text)) : fromRfc2822(text);
        } catch (DateTimeException | ArithmeticException _) {
            return UNREADABLE;
        }
    }

    /** The usual {@code 1767225600.123}, without the cost of a pattern and a {@link BigDecimal}. */
    private static long fromPlainEpoch(byte[] bytes, int start, int end) {
        long value = 0;
        int point = start;
        while (point < end && point - start < MAX_EXACT_DIGITS && isDigit(bytes[point])) {
            value = value * 10 + bytes[point++] - '0';
        }
        int exponent = microsExponent(value);
        if (point == start || point + 1 >= end || bytes[point] != '.' || exponent < 0) {
            return UNREADABLE;
        }
        for (int index = point + 1; index < end; index++) {
            if (!isDigit(bytes[index])) {
                return UNREADABLE;
            }
        }
        for (int index = point + 1; index <= point + exponent; index++) {
            value = value * 10 + (index < end ? bytes[index] - '0' : 0);
        }
        return value;
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }

    private static long fromEpoch(BigDecimal value) {
        long whole = value.toBigInteger().longValueExact();
        return value.movePointRight(microsExponent(whole)).longValue();
    }

    private static long fromRfc2822(String text) {
        String bare = RFC_2822_EXTRAS.matcher(text).replaceAll("");
        // Most text that comes here is no time at all, and an exception for each record would be slow.
        if (RFC_2822.parseUnresolved(bare, new ParsePosition(0)) == null) {
            return UNREADABLE;
        }
        ParsePosition position = new ParsePosition(0);
        LocalDateTime local = LocalDateTime.from(RFC_2822.parse(bare, position));
        ZoneOffset offset = IsoTime.zone(bare.substring(position.getIndex()).strip(), local);
        return local.toEpochSecond(offset) * 1_000_000 + local.get(ChronoField.MICRO_OF_SECOND);
    }
}
