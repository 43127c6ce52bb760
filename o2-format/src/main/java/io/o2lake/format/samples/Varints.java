package io.o2lake.format.samples;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.util.BitUtil;

/** Writes numbers as protobuf and Parquet do, and as Lucene's {@code DataInput} reads them. */
public final class Varints {
    private Varints() {}

    public static void write(SliceOutput out, long unsigned) {
        long rest = unsigned;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out.writeByte((int) rest | 0x80);
        }
        out.writeByte((int) rest);
    }

    public static void writeSigned(SliceOutput out, long value) {
        write(out, BitUtil.zigZagEncode(value));
    }

    public static void writeBytes(SliceOutput out, Slice bytes) {
        write(out, bytes.length());
        out.writeBytes(bytes);
    }

    public static ByteArrayDataInput reader(Slice bytes) {
        return new ByteArrayDataInput(bytes.byteArray(), bytes.byteArrayOffset(), bytes.length());
    }

    /** The next bytes of the array that {@code in} reads, without a copy. */
    public static Slice take(ByteArrayDataInput in, byte[] source, int length) {
        in.skipBytes(length);
        return Slices.wrappedBuffer(source, in.getPosition() - length, length);
    }
}
