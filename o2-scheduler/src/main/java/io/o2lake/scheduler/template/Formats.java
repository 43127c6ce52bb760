package io.o2lake.scheduler.template;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Quoting;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values as Go prints them, and as Prometheus shortens them for people. */
final class Formats {
    private static final Pattern VERB = Pattern.compile("%([-+ 0#]*)(\\d{0,3})(?:(\\.)(\\d{0,2}))?(.)");
    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.MILLI_OF_SECOND, 0, 3, true)
            .appendLiteral(" +0000 UTC")
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Formats() {}

    static String plain(Object value) {
        return switch (value) {
            case Double number -> Floats.brief(number);
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .sorted(Comparator.comparing(entry -> String.valueOf(entry.getKey())))
                        .map(entry -> entry.getKey() + ":" + plain(requireNonNull(entry.getValue())))
                        .collect(joining(" ", "map[", "]"));
            case List<?> list ->
                list.stream().map(item -> plain(requireNonNull(item))).collect(joining(" ", "[", "]"));
            default -> value.toString();
        };
    }

    /** Go puts a space only between two values that are not text. */
    static String print(List<Object> values) {
        StringBuilder text = new StringBuilder();
        Object before = "";
        for (Object value : values) {
            text.append(before instanceof String || value instanceof String ? "" : " ")
                    .append(plain(value));
            before = value;
        }
        return text.toString();
    }

    static String printf(String format, Iterator<Object> values) {
        return VERB.matcher(format).replaceAll(verb -> {
            char letter = verb.group(5).charAt(0);
            if (letter == '%' || !values.hasNext()) {
                return letter == '%' ? "%" : Matcher.quoteReplacement("%!" + letter + "(MISSING)");
            }
            Object value = values.next();
            int precision = verb.group(3) == null ? -1 : Integer.parseInt("0" + verb.group(4));
            String flags = verb.group(1);
            String text = formatted(letter, precision, value);
            text = flags.contains("+") && value instanceof Number && !text.matches("[-+].*") ? "+" + text : text;
            int width = Integer.parseInt("0" + verb.group(2));
            String sign = flags.contains("0") && text.matches("[-+].*") ? text.substring(0, 1) : "";
            return Matcher.quoteReplacement(
                    flags.contains("-")
                            ? Strings.padEnd(text, width, ' ')
                            : sign
                                    + Strings.padStart(
                                            text.substring(sign.length()),
                                            width - sign.length(),
                                            flags.contains("0") ? '0' : ' '));
        });
    }

    private static String formatted(char verb, int precision, Object value) {
        if (value instanceof Double number && Double.isFinite(number)) {
            int digits = precision < 0 ? 6 : precision;
            return switch (verb) {
                case 'f', 'F' ->
                    (number < 0 ? "-" : "")
                            + new BigDecimal(Math.abs(number))
                                    .setScale(digits, RoundingMode.HALF_EVEN)
                                    .toPlainString();
                case 'e' -> String.format(Locale.ROOT, "%." + digits + "e", number);
                case 'g', 'v' -> precision < 0 ? plain(number) : significant(number, Math.max(1, precision));
                default -> "%!" + verb + "(float64=" + plain(number) + ")";
            };
        }
        String text = plain(value);
        return verb == 'q'
                ? Quoting.quote(text)
                : value instanceof String && precision >= 0 ? Ascii.truncate(text, precision, "") : text;
    }

    private static String significant(double number, int digits) {
        return Floats.format(
                new BigDecimal(number)
                        .round(new MathContext(digits, RoundingMode.HALF_EVEN))
                        .doubleValue(),
                1e-4,
                Math.pow(10, digits));
    }

    static String short4(double number) {
        return Double.isFinite(number) ? significant(number, 4) : plain(number);
    }

    static String humanize(double number) {
        return Math.abs(number) >= 1
                ? scaledDown(number, 1000, List.of("k", "M", "G", "T", "P", "E", "Z", "Y"))
                : scaledUp(number);
    }

    static String humanize1024(double number) {
        return scaledDown(number, 1024, List.of("ki", "Mi", "Gi", "Ti", "Pi", "Ei", "Zi", "Yi"));
    }

    private static String scaledDown(double number, int base, List<String> prefixes) {
        String prefix = "";
        for (int step = 0; step < prefixes.size() && Math.abs(number) >= base; step++) {
            prefix = prefixes.get(step);
            number /= base;
        }
        return short4(number) + prefix;
    }

    private static String scaledUp(double number) {
        String prefixes = "munpfazy";
        int steps = 0;
        for (; steps < prefixes.length() && number != 0 && Math.abs(number) < 1; steps++) {
            number *= 1000;
        }
        return short4(number) + (steps == 0 ? "" : prefixes.substring(steps - 1, steps));
    }

    static String humanizeDuration(double seconds) {
        if (Math.abs(seconds) < 60) {
            return scaledUp(seconds) + "s";
        }
        Duration length = Duration.ofSeconds((long) Math.abs(seconds));
        return (seconds < 0 ? "-" : "")
                + (length.toDays() > 0 ? length.toDays() + "d " : "")
                + (length.toHours() > 0 ? length.toHoursPart() + "h " : "")
                + length.toMinutesPart() + "m " + length.toSecondsPart() + "s";
    }

    static String humanizeTimestamp(double seconds) {
        return TIMESTAMP.format(Instant.ofEpochMilli((long) (seconds * 1e9) / 1_000_000));
    }
}
