package io.o2lake.connector;

import com.google.common.math.DoubleMath;
import io.airlift.slice.Slice;
import io.o2lake.catalog.Removals;
import io.o2lake.connector.function.TimeFunctions;
import io.o2lake.format.sidecar.SecondCounts;
import io.o2lake.lake.aggregate.TimeBucket;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.TimeZoneKey;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Recognizes columns, and functions of time, in the planner's expressions.
 *
 * @param assignments the column behind each variable, whose name is not the column's
 * @param zone the session's
 */
record Expressions(Map<String, ColumnHandle> assignments, TimeZoneKey zone) {
    private static final long FIRST_MONDAY_MICROS = 4 * Removals.DAY_MICROS;
    // Some decades, so that no sum overflows.
    private static final long MAX_SHIFT_MILLIS = 1L << 40;
    private static final Map<String, TimeBucket> UNITS = Map.of(
            "millisecond",
            every(ChronoUnit.MILLIS),
            "second",
            every(ChronoUnit.SECONDS),
            "minute",
            every(ChronoUnit.MINUTES),
            "hour",
            every(ChronoUnit.HOURS),
            "day",
            every(ChronoUnit.DAYS),
            "week",
            TimeBucket.ofWidth(7 * Removals.DAY_MICROS, FIRST_MONDAY_MICROS),
            "month",
            TimeBucket.ofMonths(1),
            "quarter",
            TimeBucket.ofMonths(3),
            "year",
            TimeBucket.ofMonths(12));

    private static TimeBucket every(ChronoUnit unit) {
        return TimeBucket.ofWidth(TimeUnit.MICROSECONDS.convert(unit.getDuration()), 0);
    }

    /** The name of a built-in or plugin function that the expression calls, or else empty. */
    static String functionName(ConnectorExpression expression) {
        return expression instanceof Call call
                        && call.getFunctionName().getCatalogSchema().isEmpty()
                ? call.getFunctionName().getName()
                : "";
    }

    /** Empty for null too. */
    static <T> Optional<T> constant(ConnectorExpression expression, Class<T> type) {
        return expression instanceof Constant constant && type.isInstance(constant.getValue())
                ? Optional.of(type.cast(constant.getValue()))
                : Optional.empty();
    }

    static Optional<String> text(ConnectorExpression expression) {
        return constant(expression, Slice.class).map(Slice::toStringUtf8);
    }

    Optional<LakeColumn.Source> column(ConnectorExpression expression) {
        if (expression instanceof Variable variable) {
            return assignments.get(variable.getName()) instanceof LakeColumn.Source source
                    ? Optional.of(source)
                    : Optional.empty();
        }
        return timeFunction(expression)
                .filter(function -> function.type().equals(expression.getType()))
                .map(LakeColumn.Time::new);
    }

    private boolean isTimestamp(ConnectorExpression expression) {
        return expression instanceof Variable && column(expression).equals(Optional.of(LakeColumn.Time.TIMESTAMP));
    }

    // Every _timestamp is in UTC, and these work in their argument's zone, whatever the session's is.
    private Optional<TimeFunction> timeFunction(ConnectorExpression expression) {
        List<? extends ConnectorExpression> arguments = expression.getChildren();
        return switch (functionName(expression)) {
            case "date", "$cast" ->
                Optional.of(new TimeFunction(every(ChronoUnit.DAYS), TimeFunction.Form.DATE))
                        .filter(_ -> isTimestamp(arguments.getFirst()));
            case "to_unixtime" ->
                Optional.of(new TimeFunction(TimeBucket.EXACT, TimeFunction.Form.UNIX_SECONDS))
                        .filter(_ -> isTimestamp(arguments.getFirst()));
            case "date_trunc" ->
                timestampIn(
                        text(arguments.getFirst()).map(unit -> UNITS.get(unit.toLowerCase(Locale.ROOT))),
                        arguments.get(1));
            case "date_bin" -> timestampIn(dateBin(arguments), arguments.get(1));
            case TimeFunctions.HISTOGRAM -> timestampIn(histogram(arguments), arguments.getFirst());
            case "from_unixtime" -> arguments.size() == 1 ? timeGroup(arguments.getFirst()) : Optional.empty();
            case "$add" -> shifted(arguments, 1);
            case "$subtract" -> shifted(arguments, -1);
            default -> Optional.empty();
        };
    }

    /** A timestamp plus or minus an interval of days to seconds. */
    private Optional<TimeFunction> shifted(List<? extends ConnectorExpression> arguments, int sign) {
        if (!arguments.get(1).getType().getBaseName().equals(StandardTypes.INTERVAL_DAY_TO_SECOND)
                || !(column(arguments.getFirst()).orElse(null) instanceof LakeColumn.Time(TimeFunction function))
                || function.form() != TimeFunction.Form.MICROS) {
            return Optional.empty();
        }
        return constant(arguments.get(1), Long.class)
                .filter(millis -> millis > -MAX_SHIFT_MILLIS && millis < MAX_SHIFT_MILLIS)
                .map(millis -> function.plus(sign * millis * 1000));
    }

    private Optional<TimeFunction> timestampIn(Optional<TimeBucket> bucket, ConnectorExpression time) {
        return bucket.filter(_ -> isTimestamp(time)).map(found -> new TimeFunction(found, TimeFunction.Form.MICROS));
    }

    private static Optional<TimeBucket> dateBin(List<? extends ConnectorExpression> arguments) {
        Optional<Long> origin = arguments.size() == 2
                ? Optional.of(0L)
                : constant(arguments.get(2), LongTimestampWithTimeZone.class).map(TimeFunction::micros);
        return constant(arguments.getFirst(), Long.class)
                .flatMap(millis -> origin.flatMap(micros -> unlessRefused(() -> TimeFunctions.bin(millis, micros))));
    }

    private static Optional<TimeBucket> histogram(List<? extends ConnectorExpression> arguments) {
        Optional<String> zone = arguments.size() == 2 ? Optional.of("UTC") : text(arguments.get(2));
        return text(arguments.get(1))
                .flatMap(
                        width -> zone.flatMap(name -> unlessRefused(() -> TimeFunctions.histogramBucket(width, name))));
    }

    /** A bad argument is left to the engine, which reports it. */
    private static Optional<TimeBucket> unlessRefused(Supplier<TimeBucket> bucket) {
        try {
            return Optional.of(bucket.get());
        } catch (TrinoException _) {
            return Optional.empty();
        }
    }

    /** Grafana's {@code from_unixtime(floor(to_unixtime(_timestamp) / N) * N)}, for whole seconds. */
    private Optional<TimeFunction> timeGroup(ConnectorExpression product) {
        if (functionName(product).equals("$multiply")
                && functionName(product.getChildren().getFirst()).equals("floor")) {
            ConnectorExpression seconds = product.getChildren().get(1);
            ConnectorExpression quotient =
                    product.getChildren().getFirst().getChildren().getFirst();
            if (functionName(quotient).equals("$divide")
                    && quotient.getChildren().get(1).equals(seconds)
                    && column(quotient.getChildren().getFirst())
                            .equals(Optional.of(new LakeColumn.Time(
                                    new TimeFunction(TimeBucket.EXACT, TimeFunction.Form.UNIX_SECONDS))))) {
                return constant(seconds, Double.class)
                        .filter(width ->
                                width >= 1 && width <= Integer.MAX_VALUE && DoubleMath.isMathematicalInteger(width))
                        .map(width -> new TimeFunction(
                                TimeBucket.ofWidth(width.longValue() * SecondCounts.SECOND_MICROS, 0),
                                TimeFunction.Form.MILLIS,
                                zone.getKey(),
                                0));
            }
        }
        return Optional.empty();
    }
}
