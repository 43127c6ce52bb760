package io.o2lake.promql.window;

import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.series.Selection;
import io.o2lake.promql.series.SeriesSource;
import io.o2lake.promql.syntax.Expr.Edges;
import io.o2lake.promql.syntax.Expr.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** What a query that is only a range selector gives: the samples, at their own times. */
public record RawSamples(Run run, Frame frame, Range range) {
    public <S> List<S> read(BiFunction<Labels, Samples, S> series) {
        Selection selection = frame.selection(range.selector().matchers(), frame.lookbackMillis(), false);
        return run.<SeriesSource.Partition, List<S>>inParallel(
                run.source().select(selection),
                partitions -> {
                    List<S> found = new ArrayList<>();
                    Window window = new Window(run, frame, range, new Samples(), Row.reusable(1));
                    for (SeriesSource.Partition partition : partitions) {
                        window.readEach(partition, false, cursor -> {
                            window.removeStaleMarkers();
                            Samples samples = window.next() ? inRange(window) : new Samples();
                            if (samples.size() > 0) {
                                found.add(series.apply(cursor.labels(), samples));
                            }
                        });
                    }
                    return found;
                },
                List::addAll);
    }

    /** An anchored or smoothed range starts and ends with the values at its ends. */
    private Samples inRange(Window window) {
        Samples samples = new Samples();
        if (frame.edges() == Edges.PLAIN) {
            samples.reserve(window.size());
            IntStream.range(window.from, window.to).forEach(i -> samples.add(window.samples, i));
            return samples;
        }
        if (window.countHistograms() > 0) {
            throw Run.error(frame.edges().keyword() + " modifier is not supported with histograms");
        }
        Ends ends = Ends.of(window);
        if (ends != null) {
            samples.add(window.startMillis(), ends.leftFloat(false));
            IntStream.range(window.firstAfter(window.startMillis()), window.firstAfter(window.endMillis - 1))
                    .forEach(i -> samples.add(window.samples, i));
            samples.add(window.endMillis, ends.rightFloat(false));
        }
        return samples;
    }
}
