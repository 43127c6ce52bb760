package io.o2lake.format.samples;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import io.o2lake.format.Compressor;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.record.EncodedBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.lucene.store.ByteArrayDataInput;
import org.jspecify.annotations.Nullable;

/**
 * Samples as they came, for the WAL, the memtable and the wire. A batch needs no other to be read.
 *
 * <pre>
 * batch:  "O2SB", int32 version, int32 length once decompressed, zstd(vint count, metric*, sample*)
 * metric: text name, int64 stream id
 * sample: byte kind (+ 8 if a series follows), [vint metric, text labels], zlong time gap, double value, [text detail]
 * </pre>
 */
public final class SampleBatch {
    private static final int VERSION = 1;
    private static final int MAGIC = utf8Slice("O2SB").getInt(0);
    private static final int HEADER_BYTES = 12;
    private static final int NEW_SERIES = 8;

    private final byte[] bytes;
    private final ByteArrayDataInput in;
    private final List<MetricId> metrics = new ArrayList<>();
    private int metric;
    private Slice labels = Slices.EMPTY_SLICE;
    private boolean startsSeries;
    private SampleKind kind = SampleKind.FLOAT;
    private long time;
    private double value;
    private Slice detail = Slices.EMPTY_SLICE;

    public static boolean isOne(byte[] encoded) {
        return encoded.length >= HEADER_BYTES && Slices.wrappedBuffer(encoded).getInt(0) == MAGIC;
    }

    /** Opens a batch, before its first sample. */
    public SampleBatch(byte[] encoded) throws IOException {
        Slice batch = Slices.wrappedBuffer(encoded);
        UnreadableDataException.checkVersion("A batch of samples", batch.getInt(4), VERSION);
        bytes = new byte[batch.getInt(8)];
        Compressor.decompress(batch.slice(HEADER_BYTES, batch.length() - HEADER_BYTES), bytes, "A batch of samples");
        in = new ByteArrayDataInput(bytes);
        for (int count = in.readVInt(); count > 0; count--) {
            metrics.add(new MetricId(in.readString(), in.readLong()));
        }
    }

    public boolean next() throws IOException {
        if (in.eof()) {
            return false;
        }
        int head = in.readByte();
        kind = SampleKind.ALL.get(head % NEW_SERIES);
        startsSeries = head >= NEW_SERIES;
        if (startsSeries) {
            metric = in.readVInt();
            labels = Varints.take(in, bytes, in.readVInt());
        }
        time += in.readZLong();
        value = Double.longBitsToDouble(in.readLong());
        detail = kind.hasDetail() ? Varints.take(in, bytes, in.readVInt()) : Slices.EMPTY_SLICE;
        return true;
    }

    public MetricId metric() {
        return metrics.get(metric);
    }

    public Slice labels() {
        return labels;
    }

    /** False if the sample is of the same series as the one before. */
    public boolean startsSeries() {
        return startsSeries;
    }

    public SampleKind kind() {
        return kind;
    }

    public long time() {
        return time;
    }

    public double value() {
        return value;
    }

    public Slice detail() {
        return detail;
    }

    /** Makes one batch. */
    public static final class Writer {
        private static final int SAMPLE_BYTES = 24;

        private final SliceOutput samples;
        private int count;
        private long time;
        private long plainBytes;

        public Writer(int expectedBytes) {
            samples = new DynamicSliceOutput(expectedBytes);
        }

        /** Without labels, the sample is of the series before. {@code metric} is a place in the list of {@link #finish}. */
        public void add(
                int metric, @Nullable Slice labels, SampleKind kind, long timeMillis, double value, Slice detail) {
            samples.writeByte(SampleKind.ALL.indexOf(kind) + (labels == null ? 0 : NEW_SERIES));
            if (labels != null) {
                Varints.write(samples, metric);
                Varints.writeBytes(samples, labels);
                plainBytes += labels.length();
            }
            Varints.writeSigned(samples, timeMillis - time);
            samples.writeLong(Double.doubleToRawLongBits(value));
            if (kind.hasDetail()) {
                Varints.writeBytes(samples, detail);
            }
            time = timeMillis;
            plainBytes += SAMPLE_BYTES + detail.length();
            count++;
        }

        /** No less than its samples take in a {@link SampleTable}, but for the table's overhead. */
        public long plainBytes() {
            return plainBytes;
        }

        public boolean isEmpty() {
            return count == 0;
        }

        public EncodedBatch finish(List<MetricId> metrics) {
            SliceOutput plain = new DynamicSliceOutput(samples.size() + 64 * metrics.size());
            Varints.write(plain, metrics.size());
            for (MetricId metric : metrics) {
                Varints.writeBytes(plain, utf8Slice(metric.name()));
                plain.writeLong(metric.streamId());
            }
            plain.writeBytes(samples.slice());
            try (Compressor compressor = new Compressor(1)) {
                Slice packed = compressor.compress(plain.slice());
                Slice batch = Slices.allocate(HEADER_BYTES + packed.length());
                batch.getOutput()
                        .appendInt(MAGIC)
                        .appendInt(VERSION)
                        .appendInt(plain.size())
                        .appendBytes(packed);
                return new EncodedBatch(batch.byteArray(), count, Map.of(), plainBytes);
            }
        }
    }
}
