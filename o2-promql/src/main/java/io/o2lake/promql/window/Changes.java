package io.o2lake.promql.window;

import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.math.Histograms;
import io.o2lake.promql.syntax.Expr.Edges;

/** Functions of neighbouring samples. */
final class Changes {
    private Changes() {}

    /** {@code irate} or {@code idelta}. */
    static void ofLastTwo(Window window, boolean isRate) {
        int last = window.to - 1;
        if (window.size() < 2) {
            return;
        }
        if (window.isHistogram(last) != window.isHistogram(last - 1)) {
            window.notes().mixedTypes(window.argument, window.row.name());
            return;
        }
        boolean isReset = isRate && Resets.isBefore(window, last);
        double divisor = isRate ? (window.times[last] - window.times[last - 1]) / 1000.0 : 1;
        if (!window.isHistogram(last)) {
            window.emit((window.values[last] - (isReset ? 0 : window.values[last - 1])) / divisor);
            return;
        }
        Resets.checkKind(window, last - 1, isRate);
        Resets.checkKind(window, last, isRate);
        HistogramSum growth = new HistogramSum(window.histogram(last));
        if (isReset || window.checkSum(growth.minus(window.histogram(last - 1)), "subtraction")) {
            window.emit(Rate.asGauge(Histograms.dividedBy(growth.total(), divisor)));
        }
    }

    /** {@code resets} or {@code changes}. A change of type is both. */
    static void count(Window window, boolean resetsOnly) {
        int first = window.from;
        if (window.frame.edges() == Edges.ANCHORED) {
            Ends ends = Ends.of(window);
            if (ends == null) {
                return;
            }
            first = ends.first();
        }
        int count = 0;
        for (int i = first + 1; i < window.to; i++) {
            if (window.isHistogram(i) != window.isHistogram(i - 1)
                    || (resetsOnly ? Resets.isBefore(window, i) : differs(window, i))) {
                count++;
            }
        }
        window.emit(count);
    }

    private static boolean differs(Window window, int index) {
        double before = window.values[index - 1];
        double value = window.values[index];
        return window.isHistogram(index)
                ? !Histograms.areEqual(window.histogram(index - 1), window.histogram(index))
                : value != before && !(Double.isNaN(value) && Double.isNaN(before));
    }
}
