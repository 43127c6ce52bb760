package io.o2lake.promql;
import io.o2lake.promql.series.SeriesSource;

import java.util.concurrent.Executor;
/** Evaluates queries, any number at once. */
public final class Engine {
    /** A query runs on its caller's thread, and on up to {@code parallelism - 1} of {@code helpers} when they are free. */
    public Engine(Executor helpers, int parallelism) {}

    /** @throws QueryException if the query is at fault or passes a limit */
    public Result execute(Query query, SeriesSource source, Limits limits) {
        throw new UnsupportedOperationException("PromQL is not evaluated yet");
    }
}
