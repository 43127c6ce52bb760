package io.o2lake.gateway.dialect;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import io.o2lake.format.record.EventTime;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spellings of times, spans and their formats. */
public final class Times {
    private static final Pattern SPAN = Pattern.compile("\\G\\s*(-?\\d{1,9})\\s*([a-z]+)\\s*");
    private static final Map<String, ChronoUnit> UNITS = units(Map.of(
            ChronoUnit.MILLIS, "ms millisecond",
            ChronoUnit.SECONDS, "s sec second",
            ChronoUnit.MINUTES, "m min minute",
            ChronoUnit.HOURS, "h hr hour",
            ChronoUnit.DAYS, "d day",
            ChronoUnit.WEEKS, "w week",
            ChronoUnit.MONTHS, "mon month",
            ChronoUnit.YEARS, "y year"));

    private static final Pattern SPECIFIER = Pattern.compile("%.?");
    /** From strftime's to those of Trino's {@code date_format}. */
    private static final Map<String, String> SPECIFIERS = Splitter.on(',')
            .withKeyValueSeparator('>')
            .split(
                    "%Y>%Y,%y>%y,%m>%m,%b>%b,%B>%M,%d>%d,%j>%j,%a>%a,%A>%W,%H>%H,%I>%h,%p>%p,%M>%i,%S>%s,%T>%T,%R>%H:%i,%F>%Y-%m-%d,%%>%%");

    private Times() {}

    private static Map<String, ChronoUnit> units(Map<ChronoUnit, String> spellings) {
        Map<String, ChronoUnit> units = new HashMap<>();
        spellings.forEach((unit, names) -> Splitter.on(' ').split(names).forEach(name -> {
            units.put(name, unit);
            if (name.length() > 1) {
                units.put(name + "s", unit);
            }
        }));
        return units;
    }

    /** As in {@code 1 hour 30 minutes}. */
    private static Map<ChronoUnit, Long> amounts(String span) {
        Map<ChronoUnit, Long> amounts = new EnumMap<>(ChronoUnit.class);
        Matcher part = SPAN.matcher(span.toLowerCase(Locale.ROOT));
        int end = 0;
        while (part.find() && UNITS.containsKey(part.group(2))) {
            amounts.merge(UNITS.get(part.group(2)), Long.parseLong(part.group(1)), Long::sum);
            end = part.end();
        }
        checkArgument(
                end > 0 && end == span.length(),
                "'%s' is no span of time: write it as '30 second', '5 minute' or '1 day'",
                span);
        return amounts;
    }

    static Duration duration(String span) {
        Map<ChronoUnit, Long> amounts = amounts(span);
        checkArgument(!hasMonths(amounts), "'%s' has no fixed length: use days", span);
        return amounts.entrySet().stream()
                .map(amount -> amount.getKey().getDuration().multipliedBy(amount.getValue()))
                .reduce(Duration.ZERO, Duration::plus);
    }

    private static boolean hasMonths(Map<ChronoUnit, Long> amounts) {
        return amounts.containsKey(ChronoUnit.MONTHS) || amounts.containsKey(ChronoUnit.YEARS);
    }

    static Value interval(String span) {
        Map<ChronoUnit, Long> amounts = amounts(span);
        if (hasMonths(amounts) && Set.of(ChronoUnit.MONTHS, ChronoUnit.YEARS).containsAll(amounts.keySet())) {
            long months = amounts.getOrDefault(ChronoUnit.MONTHS, 0L) + 12 * amounts.getOrDefault(ChronoUnit.YEARS, 0L);
            return Value.of(Kind.INTERVAL, "INTERVAL ? MONTH", Value.text(Long.toString(months)));
        }
        return interval(duration(span));
    }

    static Value interval(Duration span) {
        return Value.of(
                Kind.INTERVAL,
                "INTERVAL ? SECOND",
                Value.text(BigDecimal.valueOf(span.toMillis(), 3).toPlainString()));
    }

    static Instant parse(String text) {
        long micros = EventTime.parse(text.length() == "2001-01-01".length() ? text + "T00:00:00" : text);
        checkArgument(micros != EventTime.UNREADABLE, "'%s' is no time: write it as '2026-03-01T10:00:00Z'", text);
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    /** A zone's offset at that time. */
    public static ZoneOffset offset(String zone, Instant time) {
        try {
            return ZoneId.of(zone.isBlank() ? "UTC" : zone.strip()).getRules().getOffset(time);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "'%s' is no time zone: write it as '+05:30' or 'Europe/Paris'".formatted(zone), e);
        }
    }

    static String format(String strftime) {
        return SPECIFIER
                .matcher(strftime)
                .replaceAll(found -> Optional.ofNullable(SPECIFIERS.get(found.group()))
                        .orElseThrow(() -> Parser.unsupported(found.group() + " in a time's format")));
    }
}
