package io.o2lake.promql;

import io.o2lake.promql.Result.Series;
import io.o2lake.promql.run.Distinct;
import io.o2lake.promql.run.Grid;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.syntax.Expr;
import io.o2lake.promql.syntax.Expr.Range;
import io.o2lake.promql.syntax.Expr.Subquery;
import io.o2lake.promql.syntax.Expr.Text;
import io.o2lake.promql.syntax.Type;
import io.o2lake.promql.window.RawSamples;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Evaluates a whole query, and turns its rows into the series of a result. */
record Answers(Run run, Grid grid) {
    Result.Value of(Expr expr) {
        Evaluator evaluator = new Evaluator(run, grid, Evaluator.Need.UNKNOWN);
        boolean isInstant = run.query().isInstant();
        Type type = expr.type();
        if (!isInstant && (type == Type.STRING || type == Type.MATRIX)) {
            throw new QueryException(
                    QueryException.Kind.INVALID,
                    "invalid expression type \"" + type + "\" for range query, must be Scalar or instant Vector");
        }
        return switch (type) {
            case STRING -> new Result.Text(grid.startMillis(), ((Text) expr).value());
            case SCALAR -> {
                double[] values = evaluator.scalar(expr);
                yield isInstant
                        ? new Result.Scalar(grid.startMillis(), values[0])
                        : matrix(series(run.stream(List.of(Row.of(Labels.EMPTY, values))), grid));
            }
            case VECTOR -> {
                List<Series> series = series(evaluator.vector(expr), grid);
                yield isInstant ? new Result.Vector(series) : matrix(series);
            }
            case MATRIX -> matrix(expr instanceof Subquery subquery ? subquery(subquery) : samples((Range) expr));
        };
    }

    private static Result.Matrix matrix(List<Series> series) {
        return new Result.Matrix(
                series.stream().sorted(Comparator.comparing(Series::labels)).toList());
    }

    private List<Series> subquery(Subquery subquery) {
        Timings timings = new Timings(run, grid);
        Grid inner = timings.innerGrid(subquery, timings.frame(subquery));
        return inner == null
                ? List.of()
                : series(new Evaluator(run, inner, Evaluator.Need.BUCKETS).vector(subquery.inner()), inner);
    }

    /** Drops the names that were to be dropped. Series that are then alike become one, unless they share a time. */
    private List<Series> series(Rows rows, Grid times) {
        Map<Labels, Series> distinct = new LinkedHashMap<>();
        for (Series series : run.collect(rows, row -> series(row, times))) {
            distinct.merge(series.labels(), series, Answers::merge);
        }
        return List.copyOf(distinct.values());
    }

    private Series series(Row row, Grid times) {
        int count = 0;
        for (int step = 0; step < row.steps(); step++) {
            count += row.has(step) ? 1 : 0;
        }
        Samples samples = new Samples();
        samples.reserve(count);
        row.addTo(samples, times);
        return hold(row.dropsName() ? Row.withoutName(row.labels()) : row.labels(), samples);
    }

    /** A sample of the result takes twice the room of one in a row, since it has its time. */
    private Series hold(Labels labels, Samples samples) {
        long weight = 32 + 2L * samples.size();
        for (int i = 0; samples.hasHistograms() && i < samples.size(); i++) {
            weight += Run.weight(samples.histogram(i));
        }
        run.hold(weight);
        return new Series(labels, samples);
    }

    private static Series merge(Series first, Series second) {
        Samples a = first.samples();
        Samples b = second.samples();
        Samples merged = new Samples();
        for (int i = 0, j = 0; i < a.size() || j < b.size(); ) {
            int order = i == a.size() ? 1 : j == b.size() ? -1 : Long.compare(a.times()[i], b.times()[j]);
            if (order == 0) {
                throw Distinct.collision();
            }
            merged.add(order < 0 ? a : b, order < 0 ? i++ : j++);
        }
        return new Series(first.labels(), merged);
    }

    private List<Series> samples(Range range) {
        return new RawSamples(run, new Timings(run, grid).frame(range), range).read(this::hold);
    }
}
