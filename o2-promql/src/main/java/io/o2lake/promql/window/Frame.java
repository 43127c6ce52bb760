package io.o2lake.promql.window;

import io.o2lake.promql.run.Grid;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Selection;
import io.o2lake.promql.syntax.Expr.Edges;
import java.util.List;

/**
 * Where the windows lie. Step {@code i}'s range ends at {@code ends.time(i)}, and excludes its start.
 *
 * @param lookbackMillis how far beyond the range an anchored or smoothed selector looks
 */
public record Frame(Grid grid, Grid ends, long rangeMillis, Edges edges, long lookbackMillis) {
    public long behindMillis() {
        return rangeMillis + (edges == Edges.PLAIN ? 0 : lookbackMillis);
    }

    public long aheadMillis() {
        return edges == Edges.SMOOTHED ? lookbackMillis : 0;
    }

    public Selection selection(List<Matcher> matchers, long earlierMillis, boolean latestOnly) {
        long window = earlierMillis + behindMillis() + aheadMillis();
        return new Selection(
                matchers,
                ends.startMillis() + aheadMillis() - window + 1,
                ends.endMillis() + aheadMillis(),
                ends.stepMillis() == 0 ? window : ends.stepMillis(),
                window,
                latestOnly);
    }
}
