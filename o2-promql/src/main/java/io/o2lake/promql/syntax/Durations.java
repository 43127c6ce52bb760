package io.o2lake.promql.syntax;

import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Durations such as {@code 1h30m}: whole numbers, with the units in descending order. */
public final class Durations {
    /** About 292 years, the most that Prometheus takes. */
    public static final long MAX_MILLIS = Long.MAX_VALUE / 1_000_000;

    private static final List<String> UNITS = List.of("y", "w", "d", "h", "m", "s", "ms");
    private static final long DAY = 86_400_000;
    private static final long[] MILLIS = {365 * DAY, 7 * DAY, DAY, 3_600_000, 60_000, 1000, 1};
    private static final Pattern FORM = Pattern.compile(
            UNITS.stream().map(unit -> "(?:(\\d{1,18})" + unit + ")?").collect(Collectors.joining()));

    private Durations() {}

    /** Empty if it is malformed or too long. */
    public static OptionalLong parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (text.isEmpty() || !parts.matches()) {
            return OptionalLong.empty();
        }
        double millis = 0;
        for (int unit = 0; unit < MILLIS.length; unit++) {
            String count = parts.group(unit + 1);
            millis += count == null ? 0 : Double.parseDouble(count) * (double) MILLIS[unit];
        }
        return millis > (double) MAX_MILLIS ? OptionalLong.empty() : OptionalLong.of((long) millis);
    }

    /** Drops what is less than a millisecond, but not what only the binary fraction lacks. */
    public static long toMillis(double seconds) {
        return Math.round(seconds * 1e6) / 1000;
    }

    static String format(long millis) {
        StringBuilder text = new StringBuilder(millis < 0 ? "-" : "");
        long rest = Math.abs(millis);
        for (int unit = 0; unit < MILLIS.length; unit++) {
            // 90d reads better than 12w6d.
            if (rest >= MILLIS[unit] && (MILLIS[unit] <= DAY || rest % MILLIS[unit] == 0)) {
                text.append(rest / MILLIS[unit]).append(UNITS.get(unit));
                rest %= MILLIS[unit];
            }
        }
        return millis == 0 ? "0s" : text.toString();
    }
}
