package io.o2lake.format.samples;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ComparisonChain;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Samples of one series and kind, in arrays that one thread reuses. */
public final class SampleList {
    /** The bits of the NaN with which Prometheus marks the end of a series. */
    private static final long STALE_BITS = 0x7ff0000000000002L;

    private long[] times = new long[16];
    private double[] values = new double[16];
    private Slice[] details = new Slice[16];
    private boolean hasDetails;
    private int size;

    public static double staleMarker() {
        return Double.longBitsToDouble(STALE_BITS);
    }

    public static boolean isStale(double value) {
        return Double.doubleToRawLongBits(value) == STALE_BITS;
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

    /** Empty for a kind that has none. */
    public Slice detail(int index) {
        return requireNonNullElse(details[index], Slices.EMPTY_SLICE);
    }

    public void setDetail(int index, Slice detail) {
        details[index] = detail;
        hasDetails = true;
    }

    public void clear() {
        if (hasDetails) {
            Arrays.fill(details, 0, size, null);
        }
        hasDetails = false;
        size = 0;
    }

    /** Adds samples for the caller to fill in, and returns the index of the first. It may replace the arrays. */
    public int extend(int count) {
        size += count;
        if (size > times.length) {
            times = Arrays.copyOf(times, 2 * size);
            values = Arrays.copyOf(values, 2 * size);
            details = Arrays.copyOf(details, 2 * size);
        }
        return size - count;
    }

    public void add(long time, double value, Slice detail) {
        int index = extend(1);
        times[index] = time;
        values[index] = value;
        setDetail(index, detail);
    }

    /**
     * Sorts by time, and keeps each sample once. Of different values for one time the greatest stays, so that the
     * result does not depend on the order in which they came or were merged.
     */
    public void normalize(SampleKind kind) {
        int sorted = 1;
        while (sorted < size && times[sorted - 1] < times[sorted]) {
            sorted++;
        }
        if (sorted >= size) {
            return;
        }
        int[] order = IntStream.range(0, size).toArray();
        IntArrays.mergeSort(order, this::compare);
        SampleList kept = new SampleList();
        for (int index = 0; index < size; index++) {
            int sample = order[index];
            boolean repeated = index + 1 < size
                    && times[sample] == times[order[index + 1]]
                    && (!kind.sharesTimes() || compare(sample, order[index + 1]) == 0);
            if (!repeated) {
                kept.add(times[sample], values[sample], detail(sample));
            }
        }
        times = kept.times;
        values = kept.values;
        details = kept.details;
        hasDetails = true;
        size = kept.size;
    }

    private int compare(int left, int right) {
        if (times[left] != times[right]) {
            return Long.compare(times[left], times[right]);
        }
        return ComparisonChain.start()
                .compareTrueFirst(isStale(values[left]), isStale(values[right]))
                .compareTrueFirst(Double.isNaN(values[left]), Double.isNaN(values[right]))
                .compare(values[left], values[right])
                .compare(detail(left), detail(right))
                .result();
    }
}
