package io.o2lake.promql.function;

import io.o2lake.promql.math.Quantiles;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToIntFunction;

/** The functions that make a float of each float, and ignore histograms. */
public final class FloatFunctions {
    /** Java's dates end some way beyond this. */
    private static final long MAX_SECONDS = 30_000_000_000_000_000L;

    public interface AtStep {
        double apply(double value, int step);
    }

    private FloatFunctions() {}

    /** @param scalars the values of the call's scalar arguments at each step */
    public static Rows apply(String name, Rows input, List<double[]> scalars) {
        return map(input, of(name, scalars));
    }

    public static Rows map(Rows input, AtStep function) {
        return input.map(row -> {
            row.setDropsName(true);
            row.removeHistograms();
            double[] values = row.values();
            for (int step = 0; step < values.length; step++) {
                if (Row.isPresent(values[step])) {
                    values[step] = function.apply(values[step], step);
                }
            }
        });
    }

    private static AtStep of(String name, List<double[]> scalars) {
        return switch (name) {
            case "clamp" -> (value, step) -> clamp(value, scalars.getFirst()[step], scalars.getLast()[step]);
            case "clamp_min" -> (value, step) -> clamp(value, scalars.getFirst()[step], Double.POSITIVE_INFINITY);
            case "clamp_max" -> (value, step) -> clamp(value, Double.NEGATIVE_INFINITY, scalars.getFirst()[step]);
            case "round" ->
                (value, step) -> {
                    double inverse = scalars.isEmpty() ? 1 : 1 / scalars.getFirst()[step];
                    return Math.floor(value * inverse + 0.5) / inverse;
                };
            default -> {
                DoubleUnaryOperator function = of(name);
                yield (value, _) -> function.applyAsDouble(value);
            }
        };
    }

    private static DoubleUnaryOperator of(String name) {
        return switch (name) {
            case "abs" -> Math::abs;
            case "ceil" -> Math::ceil;
            case "floor" -> Math::floor;
            case "sgn" -> Math::signum;
            case "sqrt" -> Math::sqrt;
            case "exp" -> Math::exp;
            case "ln" -> Math::log;
            case "log2" -> Quantiles::log2;
            case "log10" -> Math::log10;
            case "deg" -> value -> value * 180 / Math.PI;
            case "rad" -> value -> value * Math.PI / 180;
            case "sin" -> Math::sin;
            case "cos" -> Math::cos;
            case "tan" -> Math::tan;
            case "asin" -> Math::asin;
            case "acos" -> Math::acos;
            case "atan" -> Math::atan;
            case "sinh" -> Math::sinh;
            case "cosh" -> Math::cosh;
            case "tanh" -> Math::tanh;
            case "asinh" -> FloatFunctions::asinh;
            case "acosh" -> FloatFunctions::acosh;
            case "atanh" -> value -> (Math.log1p(value) - Math.log1p(-value)) / 2;
            case "year" -> date(LocalDateTime::getYear);
            case "month" -> date(LocalDateTime::getMonthValue);
            case "day_of_month" -> date(LocalDateTime::getDayOfMonth);
            case "day_of_week" -> date(time -> time.getDayOfWeek().getValue() % 7);
            case "day_of_year" -> date(LocalDateTime::getDayOfYear);
            case "days_in_month" -> date(time -> time.toLocalDate().lengthOfMonth());
            case "hour" -> date(LocalDateTime::getHour);
            case "minute" -> date(LocalDateTime::getMinute);
            default -> throw new IllegalArgumentException(name + " is no function of floats");
        };
    }

    private static double clamp(double value, double least, double most) {
        return most < least ? Row.ABSENT : Math.max(least, Math.min(most, value));
    }

    private static double asinh(double value) {
        double size = Math.abs(value);
        return Math.copySign(
                size > 1e9 ? Math.log(size) + Math.log(2) : Math.log1p(size + size * size / (1 + Math.hypot(1, size))),
                value);
    }

    private static double acosh(double value) {
        double over = value - 1;
        if (over < 0) {
            return Double.NaN;
        }
        return value > 1e9 ? Math.log(value) + Math.log(2) : Math.log1p(over + Math.sqrt(over * (over + 2)));
    }

    private static DoubleUnaryOperator date(ToIntFunction<LocalDateTime> part) {
        return seconds -> Math.abs(seconds) <= (double) MAX_SECONDS
                ? part.applyAsInt(LocalDateTime.ofEpochSecond((long) seconds, 0, ZoneOffset.UTC))
                : Double.NaN;
    }
}
