package io.o2lake.promql.window;

import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.math.Histograms;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Histogram.ResetHint;
import io.o2lake.promql.series.Quoting;
import java.util.Arrays;
import java.util.List;

/** {@code rate}, {@code increase} and {@code delta}: the growth between a window's samples, extended to its ends. */
record Rate(boolean isCounter, boolean perSecond) implements WindowFunction {
    private static final List<String> COUNTER_SUFFIXES = List.of("_total", "_sum", "_count", "_bucket");

    @Override
    public void applyToAll(Window window) {
        if (isCounter && window.samples.areDeltas()) {
            new DeltaRate(perSecond).applyToAll(window);
            return;
        }
        if (window.samples.hasHistograms() || window.samples.hasStartTimes()) {
            WindowFunction.super.applyToAll(window);
        } else {
            applyToPlainFloats(window);
        }
        if (isCounter && Arrays.stream(window.row.values()).anyMatch(Row::isPresent) && window.hasNewName()) {
            String name = window.row.name();
            if (!name.isEmpty() && COUNTER_SUFFIXES.stream().noneMatch(name::endsWith)) {
                window.notes()
                        .inform(
                                window.argument,
                                "metric might not be a counter, name does not end in _total/_sum/_count/_bucket: "
                                        + Quoting.quote(name));
            }
        }
    }

    /** Looks at each sample once, and at the samples between a window's ends only if a reset is among them. */
    private void applyToPlainFloats(Window window) {
        double[] values = window.values;
        int fall = nextFall(values, 1, window.samples.size());
        if (fall < window.samples.size()) {
            window.removeStaleMarkers();
            fall = Math.max(1, fall - 1);
        }
        int size = window.samples.size();
        while (window.next()) {
            if (fall <= window.from) {
                fall = nextFall(values, window.from + 1, size);
            }
            if (isCounter && fall < window.to) {
                apply(window);
            } else if (window.size() > 1) {
                double first = values[window.from];
                double growth = values[window.to - 1] - first;
                window.emit(growth * extension(window, first, growth));
            }
        }
    }

    /** NaN, and so a stale marker, counts as a fall. */
    private static int nextFall(double[] values, int from, int size) {
        for (int i = from; i < size; i++) {
            if (!(values[i] >= values[i - 1])) {
                return i;
            }
        }
        return size;
    }

    @Override
    public void apply(Window window) {
        long start = window.samples.startTime(window.from);
        // A counter that started within the range was zero then.
        boolean fromZero = isCounter && start != 0 && start > window.startMillis() && start < window.times[window.from];
        if (window.refuseMixed() || (window.size() == 1 && !fromZero)) {
            return;
        }
        for (int i = window.from + 1; isCounter && window.samples.hasStartTimes() && i < window.to; i++) {
            if (Resets.overlapsPrevious(window.samples, i)) {
                window.notes()
                        .warn(
                                window.argument,
                                "sample has start time that overlaps with previous sample timestamp for metric "
                                        + Quoting.quote(window.row.name()));
                break;
            }
        }
        if (window.isHistogram(window.from)) {
            applyToHistograms(window, fromZero);
            return;
        }
        double first = window.values[window.from];
        double growth = window.values[window.to - 1] - first;
        for (int i = window.from + 1; isCounter && i < window.to; i++) {
            if (Resets.isBefore(window, i)) {
                growth += window.values[i - 1];
            }
        }
        window.emit(
                fromZero ? (growth + first) * extensionFromZero(window) : growth * extension(window, first, growth));
    }

    private void applyToHistograms(Window window, boolean fromZero) {
        int from = window.from;
        int last = window.to - 1;
        Histogram first = window.histogram(from);
        // Before a reset at the second sample, the first one's layout and kind do not matter.
        boolean skipsFirst = isCounter && last > from && Resets.isBefore(window, from + 1);
        HistogramSum growth = new HistogramSum(window.histogram(last));
        if (!skipsFirst) {
            growth.minus(first);
        }
        for (int i = from; i <= last; i++) {
            if (isCounter || i == from || i == last) {
                if ((i > from || !skipsFirst)
                        && window.histogram(i).isCustom()
                                != window.histogram(last).isCustom()) {
                    window.notes().mixedKinds(window.argument, window.row.name());
                    return;
                }
                Resets.checkKind(window, i, isCounter);
            }
        }
        window.checkSum(growth, "subtraction");
        for (int i = from + 2; isCounter && i <= last; i++) {
            if (Resets.isBefore(window, i)) {
                addBack(window, growth, window.histogram(i - 1));
            }
        }
        if (fromZero) {
            addBack(window, growth, first);
        }
        if (!growth.mixesKinds()) {
            Histogram total = growth.total();
            double factor = fromZero ? extensionFromZero(window) : extension(window, first.count(), total.count());
            window.emit(asGauge(Histograms.times(total, factor)));
        }
    }

    static void addBack(Window window, HistogramSum growth, Histogram lost) {
        boolean wasReconciled = growth.changedBounds();
        growth.plus(lost);
        if (!wasReconciled) {
            window.checkSum(growth, "addition");
        }
    }

    static Histogram asGauge(Histogram histogram) {
        return Histograms.withoutEmptyBuckets(histogram).withHint(ResetHint.GAUGE);
    }

    /** What the growth is multiplied by. A counter is not extended back to below zero. */
    private double extension(Window window, double first, double growth) {
        long firstTime = window.times[window.from];
        double sampled = (window.times[window.to - 1] - firstTime) / 1000.0;
        double spacing = sampled / (window.size() - 1);
        double before = reach(firstTime - window.startMillis(), spacing);
        if (isCounter && growth > 0 && first >= 0) {
            double toZero = sampled * (first / growth);
            before = toZero < before ? toZero : before;
        }
        return factor(window, sampled, before, spacing);
    }

    private double extensionFromZero(Window window) {
        long lastTime = window.times[window.to - 1];
        double spacing = window.size() == 1 ? 0 : (lastTime - window.times[window.from]) / 1000.0 / (window.size() - 1);
        return factor(window, (lastTime - window.samples.startTime(window.from)) / 1000.0, 0, spacing);
    }

    private double factor(Window window, double sampled, double before, double spacing) {
        double factor = (sampled + before + reach(window.endMillis - window.times[window.to - 1], spacing)) / sampled;
        return perSecond ? factor / (window.frame.rangeMillis() / 1000.0) : factor;
    }

    /** A series that stops well short of an end of the range is taken to end half a spacing after its sample. */
    private static double reach(long gapMillis, double spacing) {
        double gap = gapMillis / 1000.0;
        return gap >= spacing * 1.1 ? spacing / 2 : gap;
    }
}
