package io.o2lake.promql.window;

import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.math.Histograms;

/** {@code rate} and {@code increase} of deltas: their sum within the range, which needs no extrapolation. */
record DeltaRate(boolean perSecond) implements WindowFunction {
    @Override
    public void apply(Window window) {
        int from = window.firstAfter(window.startMillis());
        int to = window.firstAfter(window.endMillis);
        if (from == to || window.refuseMixed()) {
            return;
        }
        double divisor = perSecond ? window.frame.rangeMillis() / 1000.0 : 1;
        if (!window.isHistogram(from)) {
            double sum = 0;
            for (int i = from; i < to; i++) {
                sum += window.values[i];
            }
            window.emit(sum / divisor);
            return;
        }
        HistogramSum sum = new HistogramSum(window.histogram(from));
        for (int i = from + 1; i < to; i++) {
            sum.plus(window.histogram(i));
        }
        if (window.checkSum(sum, "addition")) {
            window.emit(Rate.asGauge(Histograms.dividedBy(sum.total(), divisor)));
        }
    }
}
