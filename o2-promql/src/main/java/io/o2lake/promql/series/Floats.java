package io.o2lake.promql.series;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/** Numbers as Prometheus reads and writes them, with the fewest digits that tell them apart. */
public final class Floats {
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");

    private Floats() {}

    public static OptionalDouble parse(String text) {
        if (DECIMAL.matcher(text).matches()) {
            return OptionalDouble.of(Double.parseDouble(text));
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "inf", "+inf", "infinity", "+infinity" -> OptionalDouble.of(Double.POSITIVE_INFINITY);
            case "-inf", "-infinity" -> OptionalDouble.of(Double.NEGATIVE_INFINITY);
            case "nan" -> OptionalDouble.of(Double.NaN);
            default -> OptionalDouble.empty();
        };
    }

    /** Never with an exponent. */
    public static String plain(double value) {
        return format(value, 0, Double.POSITIVE_INFINITY);
    }

    /** As in messages. */
    public static String brief(double value) {
        return format(value, 1e-4, 1e6);
    }

    /** Without an exponent if its size is from {@code least} to below {@code limit}. */
    public static String format(double value, double least, double limit) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
        }
        // Java has the right digits, but an exponent outside 0.001 to 10,000,000, and always a fraction.
        String text = Double.toString(value);
        int mark = text.indexOf('E');
        double size = Math.abs(value);
        boolean isPlain = size == 0 || (size >= least && size < limit);
        if (isPlain && mark < 0) {
            return text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
        }
        if (isPlain) {
            return withoutExponent(text, mark);
        }
        BigDecimal decimal = new BigDecimal(text).stripTrailingZeros();
        int exponent = decimal.precision() - decimal.scale() - 1;
        return decimal.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    /** Moves the point, which is faster than BigDecimal's own way. Rates of bytes and of errors both come here. */
    private static String withoutExponent(String text, int mark) {
        int exponent = Integer.parseInt(text, mark + 1, text.length(), 10);
        int point = text.indexOf('.');
        int end = text.charAt(mark - 1) == '0' ? mark - 1 : mark;
        StringBuilder plain = new StringBuilder(24);
        if (exponent < 0) {
            plain.append(text, 0, point - 1).append("0.").repeat('0', -exponent - 1);
            return plain.append(text.charAt(point - 1))
                    .append(text, point + 1, end)
                    .toString();
        }
        int newPoint = point + 1 + exponent;
        plain.append(text, 0, point).append(text, point + 1, Math.min(end, newPoint));
        return (end > newPoint ? plain.append('.').append(text, newPoint, end) : plain.repeat('0', newPoint - end))
                .toString();
    }
}
