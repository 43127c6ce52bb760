package io.o2lake.format.sidecar;

import io.airlift.slice.XxHash64;
import io.o2lake.format.RangeReader;
import java.io.IOException;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;

/**
 * Tells which blocks of a row group may hold a key. It is a Golomb-coded set: keys are scaled to a range of slots, and
 * the used slots are stored as gaps, each with its blocks. That is smaller than a plain bloom filter, and a lookup
 * reads one small bucket.
 *
 * @param bucketEnds where each bucket ends, counted from the start of the first
 */
record IdIndex(Precision precision, int keyCount, int[] bucketEnds) {
    static final long ALL_BLOCKS = -1;

    /** A key in more blocks than this is recorded as being in all. */
    static final int MAX_LISTED_BLOCKS = 12;

    /** The key of a column's value, which goes by its text and so outlasts a change of type. */
    static long valueKey(byte[] text, int offset, int length) {
        return XxHash64.hash(text, offset, length);
    }

    int length() {
        return bucketEnds.length == 0 ? 0 : bucketEnds[bucketEnds.length - 1];
    }

    /** One bit for each block that may hold the key. The buckets start at {@code position} of the source. */
    long blocks(long key, RangeReader source, long position) throws IOException {
        if (keyCount == 0) {
            return 0;
        }
        int wanted = precision.slot(key >>> 33, keyCount);
        int bucket = wanted / precision.bucketSlots();
        int start = bucket == 0 ? 0 : bucketEnds[bucket - 1];
        Bits.Reader bits =
                new Bits.Reader(Checksums.verify(source.read(position + start, bucketEnds[bucket] - start), source));
        for (int slot = bucket * precision.bucketSlots(); ; slot++) {
            slot += (bits.readUnary() << precision.gapBits) | bits.read(precision.gapBits);
            long blocks = precision.namesBlocks() ? readBlocks(bits) : ALL_BLOCKS;
            if (slot >= wanted) {
                return slot == wanted ? blocks : 0;
            }
        }
    }

    private long readBlocks(Bits.Reader bits) {
        int count = bits.readUnary() + 1;
        long blocks = count > MAX_LISTED_BLOCKS ? ALL_BLOCKS : 0;
        for (int listed = 0; listed < count && count <= MAX_LISTED_BLOCKS; listed++) {
            blocks |= 1L << bits.read(precision.blockBits);
        }
        return blocks;
    }

    void verify(RangeReader source, long position) throws IOException {
        int start = 0;
        for (int end : bucketEnds) {
            Checksums.verify(source.read(position + start, end - start), source);
            start = end;
        }
    }

    static IdIndex read(ByteArrayDataInput in) {
        Precision precision = Precision.withGapBits(in.readByte());
        int keyCount = in.readVInt();
        int[] bucketEnds = new int[precision.bucketCount(keyCount)];
        for (int bucket = 0, end = 0; bucket < bucketEnds.length; bucket++) {
            end += in.readVInt();
            bucketEnds[bucket] = end;
        }
        return new IdIndex(precision, keyCount, bucketEnds);
    }

    void describe(ByteBuffersDataOutput out) throws IOException {
        out.writeByte((byte) precision.gapBits);
        out.writeVInt(keyCount);
        int start = 0;
        for (int end : bucketEnds) {
            out.writeVInt(end - start);
            start = end;
        }
    }
}
