package io.o2lake.promql;

import io.o2lake.promql.aggregate.Aggregator;
import io.o2lake.promql.function.FloatFunctions;
import io.o2lake.promql.function.HistogramFunctions;
import io.o2lake.promql.function.InfoJoin;
import io.o2lake.promql.function.LabelFunctions;
import io.o2lake.promql.function.Sorting;
import io.o2lake.promql.math.Histograms;
import io.o2lake.promql.operator.Arithmetic;
import io.o2lake.promql.operator.Join;
import io.o2lake.promql.operator.SetOperation;
import io.o2lake.promql.run.Grid;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.syntax.Expr;
import io.o2lake.promql.syntax.Expr.Aggregation;
import io.o2lake.promql.syntax.Expr.Binary;
import io.o2lake.promql.syntax.Expr.Call;
import io.o2lake.promql.syntax.Expr.Edges;
import io.o2lake.promql.syntax.Expr.Numeral;
import io.o2lake.promql.syntax.Expr.Range;
import io.o2lake.promql.syntax.Expr.Selector;
import io.o2lake.promql.syntax.Expr.Subquery;
import io.o2lake.promql.syntax.Expr.Unary;
import io.o2lake.promql.syntax.Type;
import io.o2lake.promql.window.Frame;
import io.o2lake.promql.window.Interpolation;
import io.o2lake.promql.window.Latest;
import io.o2lake.promql.window.Scan;
import io.o2lake.promql.window.WindowFunction;
import io.o2lake.promql.window.WindowFunctions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntToDoubleFunction;

/** Walks an expression, for all the steps of a grid at once. */
record Evaluator(Run run, Grid grid, Need need) {
    /** What the enclosing functions use of a native histogram. */
    enum Need {
        UNKNOWN,
        TOTALS,
        BUCKETS
    }

    private Evaluator needing(Need more) {
        return need == Need.BUCKETS ? this : new Evaluator(run, grid, more);
    }

    private Timings timings() {
        return new Timings(run, grid);
    }

    double[] scalar(Expr expr) {
        run.check();
        return switch (expr.withoutParens()) {
            case Numeral number -> atEachStep(_ -> number.value());
            case Unary unary -> {
                double[] operand = scalar(unary.operand());
                yield unary.isMinus() ? atEachStep(step -> -operand[step]) : operand;
            }
            case Binary binary ->
                combine(binary.left(), binary.right(), (a, b) -> Arithmetic.apply(binary.operator(), a, b));
            case Call call -> scalarCall(call);
            default -> throw new IllegalArgumentException("Not a scalar: " + expr);
        };
    }

    private double[] scalarCall(Call call) {
        Query query = run.query();
        return switch (call.name()) {
            case "pi" -> atEachStep(_ -> Math.PI);
            case "time" -> times();
            case "start" -> atEachStep(_ -> query.startMillis() / 1000.0);
            case "end" -> atEachStep(_ -> query.endMillis() / 1000.0);
            case "range" -> atEachStep(_ -> (query.endMillis() - query.startMillis()) / 1000.0);
            case "step" -> atEachStep(_ -> query.stepMillis() / 1000.0);
            case "min_of" -> combine(call.argument(0), call.argument(1), Math::min);
            case "max_of" -> combine(call.argument(0), call.argument(1), Math::max);
            default -> onlyValue(vector(call.argument(0)));
        };
    }

    private double[] combine(Expr left, Expr right, DoubleBinaryOperator operator) {
        double[] values = scalar(left);
        run.hold(values.length);
        double[] others = scalar(right);
        run.hold(-values.length);
        Arrays.setAll(values, step -> operator.applyAsDouble(values[step], others[step]));
        return values;
    }

    private double[] times() {
        return atEachStep(step -> grid.time(step) / 1000.0);
    }

    private double[] atEachStep(IntToDoubleFunction value) {
        double[] values = new double[grid.steps()];
        Arrays.setAll(values, value);
        return values;
    }

    /** NaN at the steps that have no float, or several. */
    private double[] onlyValue(Rows rows) {
        double[] only = atEachStep(_ -> Row.ABSENT);
        for (Rows.Part part : rows.parts()) {
            part.read(row -> {
                for (int step = 0; step < only.length; step++) {
                    if (Row.isPresent(row.values()[step])) {
                        only[step] = Row.isPresent(only[step]) ? Double.NaN : row.values()[step];
                    }
                }
            });
        }
        return atEachStep(step -> Row.isPresent(only[step]) ? only[step] : Double.NaN);
    }

    /** A scalar that the query holds to its end. */
    private double[] heldScalar(Expr expr) {
        run.hold(grid.steps());
        return scalar(expr);
    }

    Rows vector(Expr expr) {
        run.check();
        return switch (expr.withoutParens()) {
            case Selector selector
            when selector.edges() == Edges.SMOOTHED ->
                scan(selector, timings().frame(selector.timing(), 0, Edges.SMOOTHED), selector, new Interpolation());
            case Selector selector -> latest(selector, Latest.VALUE);
            case Unary unary ->
                unary.isMinus() ? vector(unary.operand()).map(Evaluator::negate) : vector(unary.operand());
            case Binary binary -> (binary.operator().isTrim() ? needing(Need.BUCKETS) : this).binary(binary);
            case Aggregation aggregation -> {
                Expr parameter = aggregation.parameter();
                double[] values = parameter.type() == Type.SCALAR ? heldScalar(parameter) : new double[0];
                yield new Aggregator(run, grid, aggregation).apply(vector(aggregation.input()), values);
            }
            case Call call -> call(call);
            default -> throw new IllegalArgumentException("Not an instant vector: " + expr);
        };
    }

    private static void negate(Row row) {
        row.setDropsName(true);
        for (int step = 0; step < row.steps(); step++) {
            Histogram histogram = row.histogram(step);
            if (histogram != null) {
                row.set(step, Histograms.times(histogram, -1));
            } else if (row.has(step)) {
                row.set(step, -row.values()[step]);
            }
        }
    }

    private Rows binary(Binary binary) {
        if (binary.right().type() == Type.SCALAR) {
            return new Arithmetic(run, binary).withScalar(vector(binary.left()), heldScalar(binary.right()));
        }
        if (binary.left().type() == Type.SCALAR) {
            return new Arithmetic(run, binary).withScalar(vector(binary.right()), heldScalar(binary.left()));
        }
        Rows left = vector(binary.left());
        Rows right = vector(binary.right());
        return binary.operator().isSetOperator()
                ? new SetOperation(run, grid, binary).apply(left, right)
                : new Join(run, grid, binary).apply(left, right);
    }

    private Rows call(Call call) {
        List<double[]> scalars = new ArrayList<>();
        Expr input = null;
        for (int i = call.arguments().size() - 1; i >= 0; i--) {
            switch (call.function().parameter(i)) {
                case SCALAR -> scalars.addFirst(heldScalar(call.argument(i)));
                case VECTOR, MATRIX -> input = call.argument(i);
                case STRING -> {}
            }
        }
        if (input == null) {
            Rows only = run.stream(List.of(Row.of(Labels.EMPTY, scalars.isEmpty() ? times() : scalars.getFirst())));
            return scalars.isEmpty() ? FloatFunctions.apply(call.name(), only, scalars) : only;
        }
        if (input.type() == Type.MATRIX) {
            Rows rows = overRange(call, input, scalars);
            return call.name().equals("absent_over_time") ? absent(input, rows) : rows;
        }
        return switch (call.name()) {
            case "absent" -> absent(input, vector(input));
            case "timestamp" ->
                input instanceof Selector selector ? latest(selector, Latest.TIME) : stepTimes(vector(input));
            case "start_timestamp" ->
                input instanceof Selector selector ? latest(selector, Latest.START_TIME) : Rows.NONE;
            case "label_replace" -> LabelFunctions.replace(run, call, vector(input));
            case "label_join" -> LabelFunctions.join(run, call, vector(input));
            case "sort", "sort_desc", "sort_by_label", "sort_by_label_desc" ->
                Sorting.apply(run, grid, call, vector(input));
            case "info" -> {
                Frame frame = timings().lookback(Timings.ofFirstSelector(input));
                Scan scan = new Scan(run, frame, call, Latest.INFO_TIME);
                yield new InfoJoin(run, call).apply(vector(input), matchers -> scan.ofSelector(matchers, false));
            }
            case "histogram_count", "histogram_sum", "histogram_avg" ->
                new HistogramFunctions(run, grid, call)
                        .apply(needing(Need.TOTALS).vector(input), scalars);
            case "histogram_quantile",
                    "histogram_quantiles",
                    "histogram_fraction",
                    "histogram_stddev",
                    "histogram_stdvar" ->
                new HistogramFunctions(run, grid, call)
                        .apply(needing(Need.BUCKETS).vector(input), scalars);
            default -> FloatFunctions.apply(call.name(), vector(input), scalars);
        };
    }

    private Rows stepTimes(Rows rows) {
        return rows.map(row -> {
            row.setDropsName(true);
            for (int step = 0; step < row.steps(); step++) {
                if (row.has(step)) {
                    row.set(step, grid.time(step) / 1000.0);
                }
            }
        });
    }

    private Rows absent(Expr argument, Rows rows) {
        BitSet present = run.fold(rows, BitSet::new, (steps, row) -> row.markSteps(steps), BitSet::or);
        double[] values = atEachStep(step -> present.get(step) ? Row.ABSENT : 1);
        return run.stream(List.of(Row.of(LabelFunctions.ofAbsent(argument), values)));
    }

    private Rows latest(Selector selector, Latest function) {
        return scan(selector, timings().lookback(List.of(selector.timing())), selector, function);
    }

    private Rows scan(Selector selector, Frame frame, Expr about, WindowFunction function) {
        return new Scan(run, frame, about, function).ofSelector(selector.matchers(), need == Need.TOTALS);
    }

    private Rows overRange(Call call, Expr input, List<double[]> scalars) {
        Frame frame = timings().frame(input);
        if (grid.steps() > 1 && frame.ends().stepMillis() == 0 && scalars.isEmpty()) {
            // With @, every step has the same window.
            return repeat(new Evaluator(run, Grid.at(grid.startMillis()), need).overRange(call, input, scalars));
        }
        WindowFunction function = WindowFunctions.of(call, frame.edges(), scalars);
        if (input instanceof Range range) {
            return scan(range.selector(), frame, call.argument(0), function);
        }
        Subquery subquery = (Subquery) input;
        Grid inner = timings().innerGrid(subquery, frame);
        return inner == null
                ? Rows.NONE
                : new Scan(run, frame, call.argument(0), function)
                        .ofSubquery(new Evaluator(run, inner, Need.BUCKETS).vector(subquery.inner()), inner);
    }

    private Rows repeat(Rows once) {
        return run.produce(run.collect(once), grid.steps(), (row, sink) -> {
            Row repeated = new Row(row.labels(), row.dropsName(), grid.steps());
            for (int step = 0; step < grid.steps(); step++) {
                repeated.copy(step, row, 0);
            }
            run.release(row);
            sink.accept(repeated);
        });
    }
}
