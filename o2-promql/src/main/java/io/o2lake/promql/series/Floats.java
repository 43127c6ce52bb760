package io.o2lake.promql.series;
import java.util.OptionalDouble;
import java.util.Locale;

import java.math.BigDecimal;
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
        String sign = Math.copySign(1, value) < 0 ? "-" : "";
        double size = Math.abs(value);
        BigDecimal decimal = BigDecimal.valueOf(size).stripTrailingZeros();
        if (size == 0 || (size >= least && size < limit)) {
            return sign + decimal.toPlainString();
        }
        int exponent = decimal.precision() - decimal.scale() - 1;
        return sign + decimal.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }
}
