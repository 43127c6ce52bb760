package io.o2lake.promql.script;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import io.o2lake.promql.Engine;
import io.o2lake.promql.Limits;
import io.o2lake.promql.Query;
import io.o2lake.promql.QueryException;
import io.o2lake.promql.Result;
import io.o2lake.promql.Result.Series;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.series.SeriesSource;
import io.o2lake.promql.syntax.Expr;
import io.o2lake.promql.syntax.Expr.Aggregation;
import io.o2lake.promql.syntax.Expr.Binary;
import io.o2lake.promql.syntax.Expr.Call;
import io.o2lake.promql.syntax.Expr.Numeral;
import io.o2lake.promql.syntax.Expr.Parens;
import io.o2lake.promql.syntax.Expr.Range;
import io.o2lake.promql.syntax.Expr.Selector;
import io.o2lake.promql.syntax.Expr.Subquery;
import io.o2lake.promql.syntax.Expr.Text;
import io.o2lake.promql.syntax.Expr.Timing;
import io.o2lake.promql.syntax.Expr.Unary;
import io.o2lake.promql.syntax.Parser;
import io.o2lake.promql.syntax.Printer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * An {@code eval} command. As in Prometheus's own runner, an instant query must also give its answer as the middle step
 * of a range query, and at other times once {@code @} pins its selectors.
 */
record Evaluation(Engine engine, SeriesSource source, Expectation expected, boolean alsoPinned) {
    private static final long MINUTE = 60_000;
    private static final Set<String> OF_THE_QUERY = Set.of("start", "end", "range", "step");
    private static final Set<String> OF_THE_STEP = Set.of(
            "time",
            "timestamp",
            "predict_linear",
            "year",
            "month",
            "day_of_month",
            "day_of_week",
            "day_of_year",
            "days_in_month",
            "hour",
            "minute");

    void check(Query query) {
        if (!query.isInstant()) {
            checkOnce(query);
            return;
        }
        long time = expected.range().map(Query::endMillis).orElse(query.startMillis());
        Expr expr = Parser.parse(query.text());
        boolean usesQueryTimes =
                OF_THE_QUERY.stream().anyMatch(name -> query.text().contains(name + "()"));
        checkInstant(query.text(), time, !usesQueryTimes);
        if (alsoPinned
                && Streams.stream(expr.descendants())
                        .noneMatch(part -> part instanceof Call call
                                && (OF_THE_STEP.contains(call.name()) || OF_THE_QUERY.contains(call.name())))) {
            String pinned = Printer.oneLine(pin(expr, new Numeral(time / 1000.0, false, 0)));
            for (long other :
                    time == 0 ? new long[] {-1000, 0, 1000} : new long[] {-10 * time, 0, time / 5, time, 10 * time}) {
                try {
                    checkInstant(pinned, other, !usesQueryTimes);
                } catch (AssertionError e) {
                    throw new AssertionError("as " + pinned + " at " + other + " ms: " + e.getMessage(), e);
                }
            }
        }
    }

    private Result.Value checkOnce(Query query) {
        Result result;
        try {
            result = engine.execute(query, source, Limits.DEFAULT);
        } catch (QueryException e) {
            expected.checkFailure(e);
            return null;
        }
        expected.checkNotes(result);
        expected.checkValue(result.value(), query);
        return result.value();
    }

    private void checkInstant(String text, long time, boolean alsoAsRange) {
        Query instant = Query.instant(text, time);
        Result.Value value = checkOnce(instant);
        if (!alsoAsRange || !(value instanceof Result.Scalar || value instanceof Result.Vector)) {
            return;
        }
        Result around = engine.execute(Query.range(text, time - MINUTE, time + MINUTE, MINUTE), source, Limits.DEFAULT);
        List<Series> all = ((Result.Matrix) around.value()).series();
        assertThat(all).extracting(Series::labels).isSorted();
        List<Series> middle = new ArrayList<>();
        for (Series series : all) {
            Samples samples = series.samples();
            int index = Arrays.binarySearch(samples.times(), 0, samples.size(), time);
            if (index >= 0) {
                samples.move(index, 0);
                samples.setSize(1);
                middle.add(series);
            }
        }
        if (value instanceof Result.Scalar) {
            expected.checkValue(
                    new Result.Scalar(time, middle.getFirst().samples().values()[0]), instant);
        } else if (!expected.isOrdered()) {
            expected.checkValue(new Result.Vector(middle), instant);
        }
    }

    private static Expr pin(Expr expr, Expr at) {
        List<Expr> operands =
                expr.operands().stream().map(operand -> pin(operand, at)).toList();
        return switch (expr) {
            case Numeral _, Text _ -> expr;
            case Selector selector ->
                new Selector(selector.name(), selector.matchers(), pin(selector.timing(), at), selector.edges(), 0);
            case Range range -> new Range((Selector) operands.getFirst(), range.duration());
            case Subquery(Expr inner, Expr duration, Expr step, Timing timing) ->
                new Subquery(inner, duration, step, pin(timing, at));
            case Call call -> new Call(call.function(), operands, 0);
            case Aggregation aggregation -> new Aggregation(aggregation.name(), operands, aggregation.grouping(), 0);
            case Binary binary ->
                new Binary(
                        binary.operator(),
                        operands.getFirst(),
                        operands.getLast(),
                        binary.isBool(),
                        binary.matching(),
                        0);
            case Unary unary -> new Unary(unary.isMinus(), operands.getFirst(), 0);
            case Parens _ -> new Parens(operands.getFirst(), 0);
        };
    }

    private static Timing pin(Timing timing, Expr at) {
        return new Timing(requireNonNullElse(timing.at(), at), timing.offset());
    }
}
