package io.o2lake.promql.window;

import io.o2lake.promql.math.Histograms;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Histogram.ResetHint;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.series.Samples;

/** Tells where a counter started again. */
final class Resets {
    private Resets() {}

    /** Whether a counter was reset between a sample and the one before, which is of the same type. */
    static boolean isBefore(Window window, int index) {
        return startsAnew(window.samples, index)
                || (window.isHistogram(index)
                        ? Histograms.isReset(window.histogram(index - 1), window.histogram(index))
                        : window.values[index] < window.values[index - 1]);
    }

    /** A sample that counts from the time of the one before is a delta, if that one covered some time too. */
    private static boolean startsAnew(Samples samples, int index) {
        long start = samples.startTime(index);
        long previousStart = samples.startTime(index - 1);
        long previousTime = samples.times()[index - 1];
        return start != 0
                && start < samples.times()[index]
                && (start > previousTime
                        || (start == previousTime && previousStart != 0 && previousStart < previousTime));
    }

    static boolean overlapsPrevious(Samples samples, int index) {
        long start = samples.startTime(index);
        return start != 0 && start < samples.times()[index - 1] && start != samples.startTime(index - 1);
    }

    /**
     * Compares each histogram with the one before once, and not in every window. As in Prometheus, a reset becomes a
     * hint only where the buckets that show it are dropped, so that sums of whole histograms do not warn of it.
     */
    static void findHints(Samples samples, boolean totalsOnly) {
        Histogram previous = null;
        for (int i = 0; i < samples.size(); i++) {
            Histogram histogram = samples.histogram(i);
            if (histogram == null) {
                continue;
            }
            ResetHint hint = histogram.hint();
            if (hint != ResetHint.GAUGE && hint != ResetHint.RESET) {
                if (previous == null) {
                    hint = ResetHint.UNKNOWN;
                } else if (Histograms.cannotFollow(previous, histogram)) {
                    hint = totalsOnly ? ResetHint.RESET : ResetHint.UNKNOWN;
                } else {
                    hint = ResetHint.NOT_RESET;
                }
            }
            samples.setHistogram(i, totalsOnly ? Histograms.totals(histogram, hint) : histogram.withHint(hint));
            previous = histogram;
        }
    }

    /** A subquery skips and repeats samples, so what they say of their neighbours no longer holds. */
    static void forgetHints(Samples samples) {
        for (int i = 0; samples.hasHistograms() && i < samples.size(); i++) {
            Histogram histogram = samples.histogram(i);
            if (histogram != null && histogram.hint() != ResetHint.GAUGE) {
                samples.setHistogram(i, histogram.withHint(ResetHint.UNKNOWN));
            }
        }
    }

    /** Warns of a gauge where a counter should be, or the reverse. */
    static void checkKind(Window window, int index, boolean isCounter) {
        if ((window.histogram(index).hint() == ResetHint.GAUGE) == isCounter) {
            window.notes()
                    .warn(
                            window.argument,
                            "this native histogram metric is not a " + (isCounter ? "counter: " : "gauge: ")
                                    + Quoting.quote(window.row.name()));
        }
    }
}
