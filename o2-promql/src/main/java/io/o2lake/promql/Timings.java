package io.o2lake.promql;

import io.o2lake.promql.run.Grid;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.syntax.Durations;
import io.o2lake.promql.syntax.Expr;
import io.o2lake.promql.syntax.Expr.Edges;
import io.o2lake.promql.syntax.Expr.Range;
import io.o2lake.promql.syntax.Expr.Selector;
import io.o2lake.promql.syntax.Expr.Subquery;
import io.o2lake.promql.syntax.Expr.Timing;
import io.o2lake.promql.syntax.QueryText;
import io.o2lake.promql.window.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out the times that a selector or a subquery covers, from its range, {@code offset} and {@code @}. */
record Timings(Run run, Grid grid) {
    /** Prometheus's default interval of evaluation. */
    private static final long DEFAULT_SUBQUERY_STEP_MILLIS = 60_000;

    /** Of a range selector or a subquery. */
    Frame frame(Expr expr) {
        if (expr instanceof Range(Selector selector, Expr duration)) {
            return frame(selector.timing(), positiveMillis(duration), selector.edges());
        }
        Subquery subquery = (Subquery) expr;
        return frame(subquery.timing(), positiveMillis(subquery.duration()), Edges.PLAIN);
    }

    Frame frame(Timing timing, long rangeMillis, Edges edges) {
        return new Frame(
                grid, shift(grid, timing), rangeMillis, edges, run.query().lookbackMillis());
    }

    /** Of a selector without a range, under the given modifiers, the outermost first. */
    Frame lookback(List<Timing> timings) {
        Grid ends = grid;
        for (Timing timing : timings) {
            ends = shift(ends, timing);
        }
        long lookback = run.query().lookbackMillis();
        return new Frame(grid, ends, lookback, Edges.PLAIN, lookback);
    }

    /** The modifiers of an expression's first selector and of the subqueries around it. Empty if it has none. */
    static List<Timing> ofFirstSelector(Expr expr) {
        if (expr instanceof Selector selector) {
            return List.of(selector.timing());
        }
        for (Expr operand : expr.operands()) {
            List<Timing> inner = ofFirstSelector(operand);
            if (!inner.isEmpty()) {
                return expr instanceof Subquery subquery
                        ? Run.concat(List.of(List.of(subquery.timing()), inner))
                        : inner;
            }
        }
        return List.of();
    }

    /** The multiples of a subquery's step within its windows, or null if there is none. */
    @Nullable
    Grid innerGrid(Subquery subquery, Frame frame) {
        long step = subquery.step() == null ? DEFAULT_SUBQUERY_STEP_MILLIS : positiveMillis(subquery.step());
        long start = (Math.floorDiv(frame.ends().startMillis() - frame.rangeMillis(), step) + 1) * step;
        return start > frame.ends().endMillis()
                ? null
                : run.grid(start, frame.ends().endMillis(), step);
    }

    private Grid shift(Grid times, Timing timing) {
        long offset = timing.offset() == null ? 0 : millis(timing.offset());
        return timing.at() == null
                ? new Grid(times.startMillis() - offset, times.stepMillis(), times.steps())
                : new Grid(Math.round(seconds(timing.at()) * 1000) - offset, 0, times.steps());
    }

    private long positiveMillis(Expr duration) {
        long millis = millis(duration);
        if (millis <= 0) {
            throw invalid(duration, "duration must be greater than 0");
        }
        return millis;
    }

    private long millis(Expr duration) {
        double seconds = seconds(duration);
        if (!(Math.abs(seconds) <= Durations.MAX_MILLIS / 1000.0)) {
            throw invalid(
                    duration, Double.isFinite(seconds) ? "duration is out of range" : "duration is NaN or infinite");
        }
        return Durations.toMillis(seconds);
    }

    private double seconds(Expr constant) {
        return new Evaluator(run, Grid.at(0), Evaluator.Need.UNKNOWN).scalar(constant)[0];
    }

    private QueryException invalid(Expr duration, String message) {
        return new QueryText(run.query().text()).error(duration.position(), message);
    }
}
