package io.o2lake.metrics;

import com.google.common.math.LongMath;
import io.airlift.slice.Slice;
import io.o2lake.format.samples.DeltaInterval;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.SampleList;
import io.o2lake.format.samples.StoredHistogram;
import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.series.Buckets;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.series.Selection;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a series' samples from their stored kinds into the engine's. */
final class StoredSamples {
    // A sender's word that nothing was reset is about a sample that may never have arrived.
    private static final List<Histogram.ResetHint> HINTS = List.of(
            Histogram.ResetHint.UNKNOWN,
            Histogram.ResetHint.RESET,
            Histogram.ResetHint.UNKNOWN,
            Histogram.ResetHint.GAUGE);

    private StoredSamples() {}

    static void convert(Map<SampleKind, SampleList> kinds, Selection range, Samples samples) throws IOException {
        SampleList floats = kinds.get(SampleKind.FLOAT);
        int total = 0;
        for (SampleList list : kinds.values()) {
            total += list.size();
        }
        if (floats == null || floats.size() < total) {
            interleave(kinds, range, samples);
            return;
        }
        int from = firstFrom(floats, range.startMillis());
        int count = firstFrom(floats, LongMath.saturatedAdd(range.endMillis(), 1)) - from;
        samples.reserve(count);
        System.arraycopy(floats.times(), from, samples.times(), 0, count);
        System.arraycopy(floats.values(), from, samples.values(), 0, count);
        samples.setSize(count);
    }

    private static int firstFrom(SampleList samples, long time) {
        int found = Arrays.binarySearch(samples.times(), 0, samples.size(), time);
        return found < 0 ? -found - 1 : found;
    }

    private record Point(double value, @Nullable Histogram histogram, boolean isDelta) {
        /** Deltas of one time add up. Otherwise the later kind wins. */
        Point with(Point later) {
            if (!isDelta || !later.isDelta || (histogram == null) != (later.histogram == null)) {
                return later;
            }
            return histogram == null || later.histogram == null
                    ? new Point(value + later.value, null, true)
                    : new Point(
                            0, new HistogramSum(histogram).plus(later.histogram).total(), true);
        }
    }

    private static void interleave(Map<SampleKind, SampleList> kinds, Selection range, Samples samples)
            throws IOException {
        SortedMap<Long, Point> points = new TreeMap<>();
        for (Map.Entry<SampleKind, SampleList> entry : kinds.entrySet()) {
            SampleKind kind = entry.getKey();
            SampleList list = entry.getValue();
            Histogram before = null;
            for (int index = 0; index < list.size() && list.times()[index] <= range.endMillis(); index++) {
                if (list.times()[index] >= range.startMillis()) {
                    before = histogram(kind, list.detail(index), before);
                    points.merge(
                            list.times()[index], new Point(list.values()[index], before, kind.isDelta()), Point::with);
                }
            }
        }
        // A series that changed its temporality is a counter that each delta starts anew.
        if (points.values().stream().allMatch(point -> point.isDelta() || Samples.isStale(point.value()))) {
            samples.markDeltas();
        }
        points.forEach((time, point) -> {
            if (point.histogram() == null) {
                samples.add(time, point.value());
            } else {
                samples.add(time, point.histogram());
            }
            if (point.isDelta()) {
                samples.setStartTime(samples.size() - 1, time - 1);
            }
        });
    }

    /** Null for a kind that has none. It shares what it can of the layout of the one before. */
    static @Nullable Histogram histogram(SampleKind kind, Slice detail, @Nullable Histogram before) throws IOException {
        if (kind != SampleKind.HISTOGRAM && kind != SampleKind.DELTA_HISTOGRAM) {
            return null;
        }
        StoredHistogram stored = StoredHistogram.decode(kind.isDelta() ? DeltaInterval.skip(detail) : detail);
        return new Histogram(
                HINTS.get(stored.hint()),
                stored.schema(),
                stored.count(),
                stored.sum(),
                stored.zeroThreshold(),
                stored.zeroCount(),
                buckets(stored.positive(), before == null ? Buckets.NONE : before.positive()),
                buckets(stored.negative(), before == null ? Buckets.NONE : before.negative()),
                stored.customBounds());
    }

    private static Buckets buckets(StoredHistogram.Side side, Buckets before) {
        return new Buckets(
                Arrays.equals(side.indexes(), before.indexes()) ? before.indexes() : side.indexes(), side.counts());
    }
}
