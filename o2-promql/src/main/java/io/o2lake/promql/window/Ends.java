package io.o2lake.promql.window;

import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.syntax.Expr.Edges;
import org.jspecify.annotations.Nullable;

/**
 * The samples from which an anchored or smoothed range gets the values at its ends: the last one up to its start, if
 * there is one, and the last one in it or, smoothed, the first from its end on.
 */
record Ends(Window window, int first, int last) {
    /** Null if all the samples are on one side of the range. */
    static @Nullable Ends of(Window window) {
        int inside = window.firstAfter(window.startMillis());
        if (inside == window.to || window.times[window.from] > window.endMillis) {
            return null;
        }
        return new Ends(
                window,
                Math.max(window.from, inside - 1),
                Math.min(window.to - 1, window.firstAfter(window.endMillis - 1)));
    }

    boolean interpolatesLeft() {
        return window.frame.edges() == Edges.SMOOTHED && window.times[first] < window.startMillis();
    }

    private boolean interpolatesRight() {
        return window.times[last] > window.endMillis;
    }

    double leftFloat(boolean isCounter) {
        return interpolatesLeft()
                ? Interpolation.floatAt(window, first + 1, window.startMillis(), isCounter)
                : window.values[first];
    }

    double rightFloat(boolean isCounter) {
        return interpolatesRight()
                ? Interpolation.floatAt(window, last, window.endMillis, isCounter)
                : window.values[last];
    }

    Histogram leftHistogram(boolean isCounter) {
        return interpolatesLeft()
                ? Interpolation.histogramAt(window, first + 1, window.startMillis(), isCounter)
                : window.histogram(first);
    }

    Histogram rightHistogram(boolean isCounter) {
        return interpolatesRight()
                ? Interpolation.histogramAt(window, last, window.endMillis, isCounter)
                : window.histogram(last);
    }
}
