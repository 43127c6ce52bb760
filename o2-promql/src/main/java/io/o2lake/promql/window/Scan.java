package io.o2lake.promql.window;

import io.o2lake.promql.run.Grid;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.series.Selection;
import io.o2lake.promql.series.SeriesSource;
import io.o2lake.promql.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Applies a function to the windows of each series of a selector or a subquery. */
public record Scan(Run run, Frame frame, Expr argument, WindowFunction function) {
    /** @param totalsOnly whether only the counts and sums of histograms will be used */
    public Rows ofSelector(List<Matcher> matchers, boolean totalsOnly) {
        Selection selection = frame.selection(
                matchers, function.needsSampleBefore() ? frame.lookbackMillis() : 0, function.needsLatestOnly());
        List<Rows.Part> parts = new ArrayList<>();
        for (SeriesSource.Partition partition : run.source().select(selection)) {
            parts.add(sink ->
                    withWindow(window -> window.readEach(partition, totalsOnly, _ -> evaluate(window, sink))));
        }
        return new Rows(parts);
    }

    public Rows ofSubquery(Rows inner, Grid innerGrid) {
        List<Rows.Part> parts = new ArrayList<>();
        for (Rows.Part part : inner.parts()) {
            parts.add(sink -> withWindow(window -> part.read(row -> {
                window.samples.clear();
                row.addTo(window.samples, innerGrid);
                Resets.forgetHints(window.samples);
                window.row.reset(row.labels(), row.dropsName());
                window.rewind();
                evaluate(window, sink);
            })));
        }
        return new Rows(parts);
    }

    /** A thread's row, and the samples that a subquery makes of it, take three values a step. */
    private void withWindow(Consumer<Window> work) {
        int steps = frame.grid().steps();
        run.hold(3L * steps);
        work.accept(new Window(run, frame, argument, new Samples(), Row.reusable(steps)));
        run.hold(-3L * steps);
    }

    private void evaluate(Window window, Consumer<Row> sink) {
        function.applyToAll(window);
        Row row = window.row;
        if (!row.isEmpty()) {
            row.setDropsName(row.dropsName() || !function.keepsName());
            sink.accept(row);
        }
    }
}
