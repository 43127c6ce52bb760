package io.o2lake.promql.window;

import static java.util.Objects.requireNonNull;

import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.run.Notes;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.series.SeriesCursor;
import io.o2lake.promql.series.SeriesSource;
import io.o2lake.promql.syntax.Expr;
import java.util.Arrays;
import java.util.function.Consumer;

/** Slides over one series' samples, step by step. It holds the samples {@code from} to below {@code to}. */
public final class Window {
    private static final int SAMPLES_BETWEEN_CHECKS = 1 << 20;

    final Run run;
    final Frame frame;
    final Expr argument;
    final Samples samples;
    final Row row;
    long[] times = {};
    double[] values = {};
    int step;
    int from;
    int to;
    long endMillis;

    private final int steps;
    private final long firstEndMillis;
    private final long strideMillis;
    private final long behindMillis;
    private final long aheadMillis;
    private int advance;
    private long unchecked;
    private String lastName = "";

    Window(Run run, Frame frame, Expr argument, Samples samples, Row row) {
        this.run = run;
        this.frame = frame;
        this.argument = argument;
        this.samples = samples;
        this.row = row;
        steps = frame.grid().steps();
        firstEndMillis = frame.ends().startMillis();
        strideMillis = frame.ends().stepMillis();
        behindMillis = frame.behindMillis();
        aheadMillis = frame.aheadMillis();
    }

    /** Takes in one series after another, each time with an empty row. */
    void readEach(SeriesSource.Partition partition, boolean totalsOnly, Consumer<SeriesCursor> action) {
        try (SeriesCursor cursor = partition.open()) {
            while (cursor.next()) {
                run.check();
                samples.clear();
                cursor.read(samples);
                if (samples.hasHistograms()) {
                    Resets.findHints(samples, totalsOnly);
                }
                row.reset(cursor);
                rewind();
                action.accept(cursor);
            }
        }
    }

    /** Goes to before the first step of what the samples now hold. */
    void rewind() {
        times = samples.times();
        values = samples.values();
        step = -1;
        from = 0;
        to = 0;
        advance = 0;
    }

    /** Goes to the next step whose window has a sample. */
    boolean next() {
        int size = samples.size();
        while (++step < steps && from < size) {
            endMillis = firstEndMillis + step * strideMillis;
            int previousTo = to;
            from = firstAfter(endMillis - behindMillis, Math.min(from + advance, size), size);
            to = firstAfter(endMillis + aheadMillis, Math.min(to + advance, size), size);
            advance = to - previousTo;
            if (from < to) {
                unchecked += to - from;
                if (unchecked > SAMPLES_BETWEEN_CHECKS) {
                    unchecked = 0;
                    run.check();
                }
                return true;
            }
        }
        return false;
    }

    /** Samples come at regular times, so moving as far as the last time is nearly always right. */
    private int firstAfter(long time, int guess, int size) {
        int index = guess;
        while (index > 0 && times[index - 1] > time) {
            index--;
        }
        while (index < size && times[index] <= time) {
            index++;
        }
        return index;
    }

    /** The first sample of the window that is later than a time, or {@code to}. */
    int firstAfter(long time) {
        int found = Arrays.binarySearch(times, from, to, time);
        return found < 0 ? -found - 1 : found + 1;
    }

    void removeStaleMarkers() {
        int size = samples.size();
        int kept = 0;
        while (kept < size && !Samples.isStale(values[kept])) {
            kept++;
        }
        for (int i = kept; i < size; i++) {
            if (!Samples.isStale(values[i])) {
                samples.move(i, kept++);
            }
        }
        samples.setSize(kept);
    }

    int size() {
        return to - from;
    }

    long startMillis() {
        return endMillis - frame.rangeMillis();
    }

    int countHistograms() {
        int count = 0;
        for (int i = from; samples.hasHistograms() && i < to; i++) {
            count += isHistogram(i) ? 1 : 0;
        }
        return count;
    }

    /** Warns if the window has both floats and histograms. */
    boolean refuseMixed() {
        int histograms = countHistograms();
        boolean mixed = histograms > 0 && histograms < size();
        if (mixed) {
            notes().mixedTypes(argument, row.name());
        }
        return mixed;
    }

    /** This step's floats alone, of which there may be none. */
    Window floats() {
        if (countHistograms() == 0) {
            return this;
        }
        Window floats = new Window(run, frame, argument, new Samples(), row);
        for (int i = from; i < to; i++) {
            if (!isHistogram(i)) {
                floats.samples.add(times[i], values[i]);
            }
        }
        floats.rewind();
        floats.step = step;
        floats.to = floats.samples.size();
        if (floats.to > 0) {
            notes().inform(
                            argument,
                            "ignored histograms in a range containing both floats and histograms for metric name "
                                    + Quoting.quote(row.name()));
        }
        return floats;
    }

    boolean isHistogram(int index) {
        return samples.histogram(index) != null;
    }

    Histogram histogram(int index) {
        return requireNonNull(samples.histogram(index));
    }

    /** Whether the series' name differs from that when this was last asked, to say something of each name once. */
    boolean hasNewName() {
        String before = lastName;
        lastName = row.name();
        return !lastName.equals(before);
    }

    Notes notes() {
        return run.notes();
    }

    boolean checkSum(HistogramSum sum, String operation) {
        return notes().checkSum(argument, sum, operation, row.name());
    }

    void emit(double value) {
        row.values()[step] = value;
    }

    void emit(Histogram histogram) {
        row.set(step, histogram);
    }

    void emitSample(int index) {
        if (isHistogram(index)) {
            emit(histogram(index));
        } else {
            emit(values[index]);
        }
    }
}
