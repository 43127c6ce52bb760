package io.o2lake.promql;

import static com.google.common.base.Preconditions.checkArgument;

import io.o2lake.promql.run.Grid;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.SeriesSource;
import io.o2lake.promql.syntax.Expr;
import io.o2lake.promql.syntax.Parser;
import io.o2lake.promql.syntax.QueryText;
import java.util.concurrent.Executor;

/** Evaluates queries, any number at once. */
public final class Engine {
    private final Executor helpers;
    private final int parallelism;

    /** A query runs on its caller's thread, and on up to {@code parallelism - 1} of {@code helpers} when they are free. */
    public Engine(Executor helpers, int parallelism) {
        checkArgument(parallelism > 0, "parallelism must be positive");
        this.helpers = helpers;
        this.parallelism = parallelism;
    }

    /** @throws QueryException if the query is at fault or passes a limit */
    public Result execute(Query query, SeriesSource source, Limits limits) {
        Expr expr = Parser.parse(query.text()).withoutParens();
        Run run = new Run(query, source, limits, helpers, parallelism);
        Grid grid = query.isInstant()
                ? Grid.at(query.startMillis())
                : run.grid(query.startMillis(), query.endMillis(), query.stepMillis());
        Result.Value value = new Answers(run, grid).of(expr);
        QueryText text = new QueryText(query.text());
        return new Result(value, run.notes().warnings(text), run.notes().infos(text));
    }
}
