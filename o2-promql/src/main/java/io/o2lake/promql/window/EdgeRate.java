package io.o2lake.promql.window;

import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.math.Histograms;
import io.o2lake.promql.series.Histogram;

/** {@code rate}, {@code increase} and {@code delta} of an anchored or smoothed range, which extrapolate nothing. */
record EdgeRate(boolean isCounter, boolean perSecond) implements WindowFunction {
    @Override
    public void applyToAll(Window window) {
        if (isCounter && window.samples.areDeltas()) {
            new DeltaRate(perSecond).applyToAll(window);
        } else {
            WindowFunction.super.applyToAll(window);
        }
    }

    @Override
    public void apply(Window window) {
        Ends ends = window.refuseMixed() ? null : Ends.of(window);
        if (ends == null) {
            return;
        }
        double divisor = perSecond ? window.frame.rangeMillis() / 1000.0 : 1;
        if (window.isHistogram(window.from)) {
            histograms(window, ends, divisor);
            return;
        }
        double left = ends.leftFloat(isCounter);
        double right = ends.rightFloat(isCounter);
        double lost = 0;
        double previous = left;
        for (int i = ends.first() + 1; isCounter && i <= ends.last(); i++) {
            double value = i == ends.last() ? right : window.values[i];
            lost += value < previous ? previous : 0;
            previous = value;
        }
        window.emit((right - left + lost) / divisor);
    }

    private void histograms(Window window, Ends ends, double divisor) {
        for (int i = ends.first(); i <= ends.last(); i++) {
            if (window.histogram(i).isCustom() != window.histogram(ends.first()).isCustom()) {
                window.notes().mixedKinds(window.argument, window.row.name());
                return;
            }
            if (isCounter || i == ends.first() || i == ends.last()) {
                Resets.checkKind(window, i, isCounter);
            }
        }
        Histogram previous = ends.leftHistogram(isCounter);
        Histogram right = ends.rightHistogram(isCounter);
        HistogramSum growth = new HistogramSum(right).minus(previous);
        window.checkSum(growth, "subtraction");
        for (int i = ends.first() + 1; isCounter && i <= ends.last(); i++) {
            Histogram current = i == ends.last() ? right : window.histogram(i);
            // A left end that is interpolated across a reset already counts from it.
            boolean isCounted = i == ends.first() + 1
                    && ends.interpolatesLeft()
                    && Histograms.isReset(window.histogram(i - 1), window.histogram(i));
            if (!isCounted && Histograms.isReset(previous, current)) {
                Rate.addBack(window, growth, previous);
            }
            previous = current;
        }
        window.emit(Rate.asGauge(Histograms.dividedBy(growth.total(), divisor)));
    }
}
