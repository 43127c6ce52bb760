package io.o2lake.format.samples;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.o2lake.format.record.BadRecordException;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.store.DataInput;

/**
 * A native histogram in Prometheus's terms, and its bytes:
 *
 * <pre>
 * histogram: byte hint, zint schema, number count, number sum, number zero threshold, number zero count,
 *            buckets positive, buckets negative, vint count, number bound*
 * buckets:   vint count, (zint index gap, number count)*
 * number:    vlong twice a whole number, or 1 and a double
 * </pre>
 *
 * @param hint as in remote write: unknown, reset, no reset, gauge
 */
public record StoredHistogram(
        int hint,
        int schema,
        double count,
        double sum,
        double zeroThreshold,
        double zeroCount,
        Side positive,
        Side negative,
        double[] customBounds) {

    public static final int CUSTOM_SCHEMA = -53;
    private static final int MIN_SCHEMA = -4;
    private static final int MAX_SCHEMA = 8;
    private static final int MAX_SENT_SCHEMA = 52;
    private static final int GAUGE = 3;
    // A double's exponent, with room for the subnormal numbers.
    private static final long MAX_EXPONENT = 1100;

    /** Buckets in ascending order, each with its own count. */
    public record Side(int[] indexes, double[] counts) {
        Side coarser(int steps) {
            IntArrayList merged = new IntArrayList();
            double[] sums = new double[counts.length];
            for (int bucket = 0; bucket < indexes.length; bucket++) {
                int index = (int) (((indexes[bucket] - 1L) >> steps) + 1);
                if (merged.isEmpty() || merged.getInt(merged.size() - 1) != index) {
                    merged.add(index);
                }
                sums[merged.size() - 1] += counts[bucket];
            }
            return new Side(merged.toIntArray(), Arrays.copyOf(sums, merged.size()));
        }

        void check(long minIndex, long maxIndex) throws BadRecordException {
            require(indexes.length == counts.length, "spans that do not match its buckets");
            for (int bucket = 0; bucket < indexes.length; bucket++) {
                require(bucket == 0 || indexes[bucket] > indexes[bucket - 1], "buckets out of order");
                require(indexes[bucket] >= minIndex && indexes[bucket] <= maxIndex, "a bucket outside its schema");
                require(!(counts[bucket] < 0), "a negative count");
            }
        }
    }

    /** Checks what a sender gave, and lowers a resolution that is higher than PromQL has. */
    public StoredHistogram checked() throws BadRecordException {
        require(hint >= 0 && hint <= GAUGE, "an unknown reset hint");
        require(!(count < 0 || zeroCount < 0), "a negative count");
        require(zeroThreshold >= 0, "a zero threshold that is not zero or more");
        if (schema == CUSTOM_SCHEMA) {
            require(negative.indexes.length == 0 && zeroCount == 0, "custom bounds, and a zero or negative bucket");
            for (int index = 0; index < customBounds.length; index++) {
                require(
                        customBounds[index] < Double.POSITIVE_INFINITY
                                && (index == 0 || customBounds[index] > customBounds[index - 1]),
                        "custom bounds that do not ascend");
            }
            positive.check(0, customBounds.length);
            negative.check(0, 0);
            return this;
        }
        require(schema >= MIN_SCHEMA && schema <= MAX_SENT_SCHEMA, "the unknown schema " + schema);
        long maxIndex = (long) Math.scalb((double) MAX_EXPONENT, schema);
        positive.check(-maxIndex, maxIndex);
        negative.check(-maxIndex, maxIndex);
        int steps = Math.max(0, schema - MAX_SCHEMA);
        return new StoredHistogram(
                hint,
                schema - steps,
                count,
                sum,
                zeroThreshold,
                zeroCount,
                steps == 0 ? positive : positive.coarser(steps),
                steps == 0 ? negative : negative.coarser(steps),
                new double[0]);
    }

    private static void require(boolean sound, String fault) throws BadRecordException {
        if (!sound) {
            throw new BadRecordException("its histogram has " + fault);
        }
    }

    /** The detail of a sample, which starts with {@code prefix}. */
    public Slice encode(Slice prefix) {
        SliceOutput out = new DynamicSliceOutput(64 + 3 * positive.indexes.length)
                .appendBytes(prefix)
                .appendByte(hint);
        Varints.writeSigned(out, schema);
        for (double number : new double[] {count, sum, zeroThreshold, zeroCount}) {
            writeNumber(out, number);
        }
        for (Side side : List.of(positive, negative)) {
            Varints.write(out, side.indexes.length);
            for (int bucket = 0; bucket < side.indexes.length; bucket++) {
                Varints.writeSigned(out, side.indexes[bucket] - (bucket == 0 ? 0L : side.indexes[bucket - 1]));
                writeNumber(out, side.counts[bucket]);
            }
        }
        Varints.write(out, customBounds.length);
        for (double bound : customBounds) {
            writeNumber(out, bound);
        }
        return out.slice();
    }

    private static void writeNumber(SliceOutput out, double number) {
        long whole = (long) number;
        if (whole >>> 53 == 0 && Double.compare((double) whole, number) == 0) {
            Varints.write(out, whole << 1);
        } else {
            out.appendByte(1).appendLong(Double.doubleToRawLongBits(number));
        }
    }

    public static StoredHistogram decode(Slice bytes) throws IOException {
        DataInput in = Varints.reader(bytes);
        return new StoredHistogram(
                in.readByte(),
                in.readZInt(),
                readNumber(in),
                readNumber(in),
                readNumber(in),
                readNumber(in),
                readSide(in),
                readSide(in),
                readBounds(in));
    }

    private static Side readSide(DataInput in) throws IOException {
        int count = in.readVInt();
        Side side = new Side(new int[count], new double[count]);
        for (int bucket = 0; bucket < count; bucket++) {
            side.indexes[bucket] = in.readZInt() + (bucket == 0 ? 0 : side.indexes[bucket - 1]);
            side.counts[bucket] = readNumber(in);
        }
        return side;
    }

    private static double[] readBounds(DataInput in) throws IOException {
        double[] bounds = new double[in.readVInt()];
        for (int index = 0; index < bounds.length; index++) {
            bounds[index] = readNumber(in);
        }
        return bounds;
    }

    private static double readNumber(DataInput in) throws IOException {
        long head = in.readVLong();
        return head == 1 ? Double.longBitsToDouble(in.readLong()) : (double) (head >>> 1);
    }
}
