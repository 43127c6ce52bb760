package io.o2lake.scheduler.write;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.record.BadRecordException;
import io.o2lake.format.record.EncodedBatch;
import io.o2lake.format.samples.DeltaInterval;
import io.o2lake.format.samples.LabelSet;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.StoredHistogram;
import io.o2lake.ingester.samples.KnownMetrics;
import io.o2lake.ingester.samples.RequestSamples;
import io.o2lake.promql.series.Buckets;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Takes one turn's samples by the rules of ingest. For one thread. */
public final class SampleWriter {
    private static final long MAX_HELD_BYTES = 64 << 20;
    private static final int GAUGE_HINT = 3;

    final String org;
    final List<EncodedBatch> batches = new ArrayList<>();

    private final RequestSamples samples;
    private final LabelSet labels = new LabelSet();
    private final Refused refused = new Refused();
    private long heldBytes;

    SampleWriter(String org, Principal owner, KnownMetrics known, int defaultRetentionDays, Instant arrival) {
        this.org = org;
        this.samples = new RequestSamples(
                new RequestSamples.Target() {
                    @Override
                    public void checkWritable(String table) {
                        checkArgument(
                                owner.may(Right.INGEST, new StreamName(org, StreamType.METRICS, table)),
                                "Its owner may not write to %s",
                                table);
                    }

                    @Override
                    public KnownMetrics known() {
                        return known;
                    }

                    @Override
                    public int defaultRetentionDays() {
                        return defaultRetentionDays;
                    }

                    @Override
                    public void add(EncodedBatch batch) {
                        heldBytes += batch.arrow().length;
                        checkArgument(
                                heldBytes <= MAX_HELD_BYTES,
                                "One window gives more than the limit of 64 MiB of samples");
                        batches.add(batch);
                    }
                },
                arrival);
    }

    /** Whether it is time to publish. */
    public boolean isFull() {
        return !batches.isEmpty();
    }

    public void add(Labels series, Instant time, double value) {
        add(series, SampleKind.FLOAT, time, value, Slices.EMPTY_SLICE);
    }

    /** Takes the first of the samples. */
    public void add(Labels series, Instant time, Samples from) {
        Histogram histogram = from.histogram(0);
        if (histogram == null) {
            add(series, time, from.values()[0]);
            return;
        }
        StoredHistogram stored = new StoredHistogram(
                histogram.hint() == Histogram.ResetHint.GAUGE ? GAUGE_HINT : 0,
                histogram.schema(),
                histogram.count(),
                histogram.sum(),
                histogram.zeroThreshold(),
                histogram.zeroCount(),
                side(histogram.positive()),
                side(histogram.negative()),
                histogram.customBounds());
        add(series, SampleKind.HISTOGRAM, time, histogram.count(), stored.encode(Slices.EMPTY_SLICE));
    }

    private static StoredHistogram.Side side(Buckets buckets) {
        return new StoredHistogram.Side(buckets.indexes(), buckets.counts());
    }

    /** What a counter gained in a window. */
    public void addDelta(Labels series, Instant time, double value, Instant start, Instant end) {
        add(
                series,
                SampleKind.DELTA,
                time,
                value,
                DeltaInterval.of(start.toEpochMilli() * 1_000_000, end.toEpochMilli() * 1_000_000));
    }

    private void add(Labels series, SampleKind kind, Instant time, double value, Slice detail) {
        try {
            labels.clear();
            for (int index = 0; index < series.size(); index++) {
                labels.add(utf8Slice(series.name(index)), utf8Slice(series.value(index)));
            }
            samples.series(labels);
            samples.add(kind, time.toEpochMilli(), value, detail);
        } catch (BadRecordException e) {
            refused.add(1, String.valueOf(e.getMessage()));
        }
    }

    /** Says what was refused, if anything. */
    public Optional<String> finish() {
        samples.finish();
        return refused.describe();
    }

    long heldBytes() {
        return heldBytes;
    }
}
