package io.o2lake.scheduler.rule;

import static com.google.common.base.Preconditions.checkArgument;

import io.o2lake.promql.series.Floats;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A comparison with a number, such as {@code > 5}. Nothing holds for NaN. */
public record Threshold(String operator, double limit) {
    public static final Threshold ANY_ROW = new Threshold(">=", 1);

    private static final Pattern FORM = Pattern.compile("(>=|<=|==?|!=|<>|>|<)\\s*(\\S+)");

    public static Threshold parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        OptionalDouble limit = parts.matches() ? Floats.parse(parts.group(2)) : OptionalDouble.empty();
        checkArgument(limit.isPresent(), "a threshold is a comparison and a number, in quotes, such as \"> 5\"");
        return new Threshold(parts.group(1).replace("==", "=").replace("<>", "!="), limit.getAsDouble());
    }

    public boolean holds(double value) {
        return switch (operator) {
            case ">" -> value > limit;
            case ">=" -> value >= limit;
            case "<" -> value < limit;
            case "<=" -> value <= limit;
            case "=" -> value == limit;
            default -> value != limit && !Double.isNaN(value);
        };
    }

    @Override
    public String toString() {
        return operator + " " + Floats.plain(limit);
    }
}
