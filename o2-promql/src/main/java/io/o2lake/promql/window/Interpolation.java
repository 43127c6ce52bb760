package io.o2lake.promql.window;

import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.math.Histograms;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Histogram.ResetHint;

/** A smoothed selector: the value on the line between the samples before and after a time. */
public final class Interpolation implements WindowFunction {
    @Override
    public void apply(Window window) {
        int after = window.firstAfter(window.endMillis);
        if (window.refuseMixed() || after == window.from) {
            return;
        }
        if (after == window.to || window.times[after - 1] == window.endMillis) {
            window.emitSample(after - 1);
        } else if (window.isHistogram(after)) {
            Histogram before = window.histogram(after - 1);
            if (before.isCustom() != window.histogram(after).isCustom()) {
                window.notes().mixedKinds(window.argument, window.row.name());
                return;
            }
            boolean isCounter =
                    before.hint() != ResetHint.GAUGE || window.histogram(after).hint() != ResetHint.GAUGE;
            window.emit(histogramAt(window, after, window.endMillis, isCounter));
        } else {
            window.emit(floatAt(window, after, window.endMillis, false));
        }
    }

    @Override
    public boolean keepsName() {
        return true;
    }

    /** Between the sample {@code after} and the one before. A counter that was reset rises from zero. */
    static double floatAt(Window window, int after, long time, boolean isCounter) {
        double end = window.values[after];
        double start = isCounter && end < window.values[after - 1] ? 0 : window.values[after - 1];
        long[] times = window.times;
        return start + (end - start) * (double) (time - times[after - 1]) / (double) (times[after] - times[after - 1]);
    }

    /** The two must be of one kind. */
    static Histogram histogramAt(Window window, int after, long time, boolean isCounter) {
        Histogram start = window.histogram(after - 1);
        Histogram end = window.histogram(after);
        double share =
                (double) (time - window.times[after - 1]) / (double) (window.times[after] - window.times[after - 1]);
        if (isCounter && Histograms.isReset(start, end)) {
            return Histograms.times(end, share);
        }
        HistogramSum growth = new HistogramSum(end).minus(start);
        window.checkSum(growth, "subtraction");
        HistogramSum value = new HistogramSum(Histograms.times(growth.total(), share)).plus(start);
        window.checkSum(value, "addition");
        return value.total();
    }
}
