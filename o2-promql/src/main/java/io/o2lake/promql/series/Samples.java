package io.o2lake.promql.series;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One series' samples in ascending order of time, no time twice, in arrays that one thread reuses. Fill it with {@link
 * #add}, or in bulk: {@link #reserve}, write into {@link #times} and {@link #values}, then {@link #setSize}.
 */
public final class Samples {
    /** The bits of the NaN with which Prometheus marks the end of a series, also one of histograms. */
    public static final long STALE_BITS = 0x7ff0000000000002L;

    private long[] times = new long[0];
    private double[] values = new double[0];
    private @Nullable Histogram @Nullable [] histograms;
    private long @Nullable [] startTimes;
    private boolean deltas;
    private int size;

    public static double staleMarker() {
        return Double.longBitsToDouble(STALE_BITS);
    }

    public static boolean isStale(double value) {
        return Double.doubleToRawLongBits(value) == STALE_BITS;
    }

    public void clear() {
        size = 0;
        deltas = false;
        histograms = null;
        startTimes = null;
    }

    /** Makes room for that many more samples, which may replace the arrays. */
    public void reserve(int more) {
        if (size + more > times.length) {
            int capacity = Math.max(size + more, 2 * times.length);
            times = Arrays.copyOf(times, capacity);
            values = Arrays.copyOf(values, capacity);
            histograms = histograms == null ? null : Arrays.copyOf(histograms, capacity);
            startTimes = startTimes == null ? null : Arrays.copyOf(startTimes, capacity);
        }
    }

    public void add(long time, double value) {
        reserve(1);
        times[size] = time;
        values[size++] = value;
    }

    public void add(long time, Histogram histogram) {
        add(time, 0);
        setHistogram(size - 1, histogram);
    }

    /** Adds a sample of another series. */
    public void add(Samples from, int index) {
        add(from.times[index], from.values[index]);
        Histogram histogram = from.histogram(index);
        if (histogram != null) {
            setHistogram(size - 1, histogram);
        }
        if (from.startTimes != null) {
            setStartTime(size - 1, from.startTimes[index]);
        }
    }

    /** Makes a sample a histogram. */
    public void setHistogram(int index, Histogram histogram) {
        if (histograms == null) {
            histograms = new Histogram[times.length];
        }
        histograms[index] = histogram;
        values[index] = 0;
    }

    /** Says since when a sample counts. {@code rate} takes a later start than the sample before had as a reset. */
    public void setStartTime(int index, long startTime) {
        if (startTimes == null) {
            startTimes = new long[times.length];
        }
        startTimes[index] = startTime;
    }

    /** Says that each sample is what was added since the one before, so that {@code rate} adds them up. */
    public void markDeltas() {
        deltas = true;
    }

    public boolean areDeltas() {
        return deltas;
    }

    /** Copies a sample over another, to close gaps. */
    public void move(int from, int to) {
        times[to] = times[from];
        values[to] = values[from];
        if (histograms != null) {
            histograms[to] = histograms[from];
        }
        if (startTimes != null) {
            startTimes[to] = startTimes[from];
        }
    }

    public void setSize(int newSize) {
        size = newSize;
    }

    public int size() {
        return size;
    }

    public long[] times() {
        return times;
    }

    public double[] values() {
        return values;
    }

    public boolean hasHistograms() {
        return histograms != null;
    }

    /** Null if the sample is a float. */
    public @Nullable Histogram histogram(int index) {
        return histograms == null ? null : histograms[index];
    }

    public boolean hasStartTimes() {
        return startTimes != null;
    }

    /** Zero if it is not known. */
    public long startTime(int index) {
        return startTimes == null ? 0 : startTimes[index];
    }
}
