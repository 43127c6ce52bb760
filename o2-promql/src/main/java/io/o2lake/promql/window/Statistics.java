package io.o2lake.promql.window;

import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.math.Quantiles;
import io.o2lake.promql.math.Sum;
import io.o2lake.promql.math.Sums;
import io.o2lake.promql.run.Run;
import java.util.Arrays;
import java.util.Locale;

/** Sums, extremes, spreads and trends of a window. All but the sum are of floats alone. */
final class Statistics {
    private record Line(double slope, double intercept) {}

    private Statistics() {}

    static void sum(Window window, boolean isMean) {
        if (window.refuseMixed()) {
            return;
        }
        if (window.isHistogram(window.from)) {
            HistogramSum sum = new HistogramSum(window.histogram(window.from));
            for (int i = window.from + 1; i < window.to; i++) {
                sum.plus(window.histogram(i));
            }
            if (window.checkSum(sum, "aggregation")) {
                window.notes().checkHints(window.argument, sum, "aggregation");
                window.emit(isMean ? sum.mean() : sum.total());
            }
            return;
        }
        Sum sum = new Sum();
        for (int i = window.from; i < window.to; i++) {
            sum.add(window.values[i]);
        }
        if (!isMean || Double.isFinite(sum.value())) {
            window.emit(isMean ? sum.dividedBy(window.size()) : sum.value());
            return;
        }
        Sums large = new Sums(1);
        for (int i = window.from; i < window.to; i++) {
            large.add(0, window.values[i]);
        }
        window.emit(large.dividedBy(0, window.size()));
    }

    /** The last sample that has the largest value, or with a sign of -1 the least. Any number beats NaN. */
    static int extreme(Window window, int sign) {
        int best = window.from;
        double bestValue = Double.NaN;
        for (int i = window.from; i < window.to; i++) {
            double value = sign * window.values[i];
            if (value >= bestValue || Double.isNaN(bestValue)) {
                best = i;
                bestValue = value;
            }
        }
        return best;
    }

    static double variance(Window window) {
        Sum mean = new Sum();
        Sum squares = new Sum();
        for (int i = window.from; i < window.to; i++) {
            double distance = window.values[i] - mean.value();
            mean.add(distance / (i - window.from + 1));
            squares.add(distance * (window.values[i] - mean.value()));
        }
        return squares.value() / window.size();
    }

    static double quantile(Window window, double quantile) {
        return Quantiles.of(quantile, Arrays.copyOfRange(window.values, window.from, window.to), window.size());
    }

    static double medianDeviation(Window window) {
        double median = quantile(window, 0.5);
        double[] deviations = new double[window.size()];
        for (int i = 0; i < deviations.length; i++) {
            if (Double.isNaN(window.values[window.from + i])) {
                return Double.NaN;
            }
            deviations[i] = Math.abs(window.values[window.from + i] - median);
        }
        return Quantiles.of(0.5, deviations, deviations.length);
    }

    static double slope(Window window) {
        return fit(window, window.times[window.from]).slope();
    }

    static double predict(Window window, double seconds) {
        Line line = fit(window, window.frame.grid().time(window.step));
        return line.slope() * seconds + line.intercept();
    }

    /** Least squares, in seconds since the origin. */
    private static Line fit(Window window, long originMillis) {
        Sum x = new Sum();
        Sum y = new Sum();
        Sum xy = new Sum();
        Sum xx = new Sum();
        double first = window.values[window.from];
        boolean isConstant = true;
        for (int i = window.from; i < window.to; i++) {
            double seconds = (window.times[i] - originMillis) / 1000.0;
            double value = window.values[i];
            isConstant &= value == first;
            x.add(seconds);
            y.add(value);
            xy.add(seconds * value);
            xx.add(seconds * seconds);
        }
        if (isConstant && Double.isFinite(first)) {
            return new Line(0, first);
        }
        int count = window.size();
        double slope = (xy.value() - x.value() * y.value() / count) / (xx.value() - x.value() * x.value() / count);
        return new Line(slope, y.value() / count - slope * x.value() / count);
    }

    /** Holt's linear method. */
    static double smooth(Window window, double levelFactor, double trendFactor) {
        checkFactor(levelFactor, "smoothing", "sf");
        checkFactor(trendFactor, "trend", "tf");
        double level = window.values[window.from];
        double trend = window.values[window.from + 1] - level;
        for (int i = window.from + 1; i < window.to; i++) {
            double next = levelFactor * window.values[i] + (1 - levelFactor) * (level + trend);
            trend = trendFactor * (next - level) + (1 - trendFactor) * trend;
            level = next;
        }
        return level;
    }

    private static void checkFactor(double factor, String kind, String symbol) {
        if (factor <= 0 || factor >= 1) {
            throw Run.error(String.format(
                    Locale.ROOT, "invalid %s factor. Expected: 0 < %s < 1, got: %f", kind, symbol, factor));
        }
    }
}
