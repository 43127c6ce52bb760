package io.o2lake.promql.run;

import static java.util.Objects.requireNonNull;

import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.series.SeriesCursor;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A series' values at each step. Whoever is given a row may change it, but must {@link Run#keep} it to use it later.
 *
 * <p>Most functions drop the metric's name. A row only notes that, and loses the name when the query is done, so that
 * streaming through them builds no labels and makes no two rows alike.
 */
public final class Row {
    /** Where there is no float. No arithmetic gives this NaN, and no sample that counts has it. */
    public static final double ABSENT = Samples.staleMarker();
    /** About what labels and headers take, in units of a sample. */
    private static final int OVERHEAD = 24;

    private final double[] values;
    private final boolean isReused;
    private @Nullable Histogram @Nullable [] histograms;
    private @Nullable Labels labels;
    private @Nullable SeriesCursor cursor;
    private boolean dropsName;
    /** What the run has been charged for it. */
    long charged;

    private Row(double[] values, boolean isReused) {
        this.values = values;
        this.isReused = isReused;
    }

    /** A row without values. */
    public Row(Labels labels, boolean dropsName, int steps) {
        this(new double[steps], false);
        reset(labels, dropsName);
    }

    /** A row to {@link #reset} for one series after another. */
    public static Row reusable(int steps) {
        return new Row(new double[steps], true);
    }

    public static Row of(Labels labels, double[] values) {
        Row row = new Row(values, false);
        row.labels = labels;
        return row;
    }

    public static boolean isPresent(double value) {
        return !Samples.isStale(value);
    }

    public void reset(Labels newLabels, boolean newDropsName) {
        Arrays.fill(values, ABSENT);
        histograms = null;
        labels = newLabels;
        dropsName = newDropsName;
    }

    /** The labels are those of the cursor's series, if anyone asks. */
    public void reset(SeriesCursor series) {
        reset(Labels.EMPTY, false);
        labels = null;
        cursor = series;
    }

    public Labels labels() {
        if (labels == null) {
            labels = requireNonNull(cursor).labels();
        }
        return labels;
    }

    public String label(String name) {
        return labels == null ? requireNonNull(cursor).label(name) : labels.get(name);
    }

    public String name() {
        return label(Labels.NAME);
    }

    public void setLabels(Labels newLabels) {
        labels = newLabels;
    }

    public boolean dropsName() {
        return dropsName;
    }

    public void setDropsName(boolean drops) {
        dropsName = drops;
    }

    /** Without the name, and the type and unit that go with it. */
    public static Labels withoutName(Labels labels) {
        return labels.filter(name -> !name.equals(Labels.NAME) && !name.equals("__type__") && !name.equals("__unit__"));
    }

    /** The floats, and {@link #ABSENT} at steps with a histogram or nothing. */
    public double[] values() {
        return values;
    }

    public int steps() {
        return values.length;
    }

    public boolean hasHistograms() {
        return histograms != null;
    }

    public @Nullable Histogram histogram(int step) {
        return histograms == null ? null : histograms[step];
    }

    public boolean has(int step) {
        return isPresent(values[step]) || histogram(step) != null;
    }

    public void markSteps(BitSet steps) {
        for (int step = 0; step < values.length; step++) {
            if (has(step)) {
                steps.set(step);
            }
        }
    }

    public boolean isEmpty() {
        for (int step = 0; step < values.length; step++) {
            if (has(step)) {
                return false;
            }
        }
        return true;
    }

    public void set(int step, double value) {
        values[step] = value;
        if (histograms != null) {
            histograms[step] = null;
        }
    }

    public void set(int step, Histogram histogram) {
        if (histograms == null) {
            histograms = new Histogram[values.length];
        }
        histograms[step] = histogram;
        values[step] = ABSENT;
    }

    public void remove(int step) {
        set(step, ABSENT);
    }

    public void removeHistograms() {
        histograms = null;
    }

    public void copy(int step, Row from, int fromStep) {
        Histogram histogram = from.histogram(fromStep);
        if (histogram == null) {
            set(step, from.values[fromStep]);
        } else {
            set(step, histogram);
        }
    }

    public void addTo(Samples samples, Grid grid) {
        for (int step = 0; step < values.length; step++) {
            Histogram histogram = histogram(step);
            if (histogram != null) {
                samples.add(grid.time(step), histogram);
            } else if (isPresent(values[step])) {
                samples.add(grid.time(step), values[step]);
            }
        }
    }

    Row detached() {
        if (!isReused) {
            return this;
        }
        Row copy = of(labels(), values.clone());
        copy.histograms = histograms;
        copy.dropsName = dropsName;
        return copy;
    }

    long weight() {
        long weight = (long) OVERHEAD + values.length;
        for (int step = 0; histograms != null && step < values.length; step++) {
            weight += Run.weight(histograms[step]);
        }
        return weight;
    }
}
