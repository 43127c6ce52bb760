package io.o2lake.format.sidecar;

import io.o2lake.format.RangeReader;
import java.io.IOException;

/**
 * Tells which blocks of a row group may hold an id. It is a Golomb-coded set: a key is scaled to one of 16 slots a
 * key, and the used slots are stored as gaps, each with its blocks. That is smaller than a bloom filter for each
 * block, and a lookup reads one small bucket. One lookup in 16 names a block wrongly.
 *
 * @param bucketEnds where each bucket ends, counted from the start of the first
 */
record IdIndex(int keyCount, int[] bucketEnds) {
    static final long ALL_BLOCKS = -1;
    static final int GAP_BITS = 4;
    static final int BLOCK_BITS = 6;
    /** A key in more blocks than this is recorded as being in all. */
    static final int MAX_LISTED_BLOCKS = 12;

    static final int BUCKET_SLOTS = 1024 << GAP_BITS;

    static int bucketCount(int keyCount) {
        return Math.ceilDiv(keyCount << GAP_BITS, BUCKET_SLOTS);
    }

    static int slot(long key31, int keyCount) {
        return (int) ((key31 * (keyCount << GAP_BITS)) >>> 31);
    }

    int length() {
        return bucketEnds.length == 0 ? 0 : bucketEnds[bucketEnds.length - 1];
    }

    /** One bit for each block that may hold the key. The buckets start at {@code position} of the source. */
    long blocks(long key, RangeReader source, long position) throws IOException {
        if (keyCount == 0) {
            return 0;
        }
        int wanted = slot(key >>> 33, keyCount);
        int bucket = wanted / BUCKET_SLOTS;
        int start = bucket == 0 ? 0 : bucketEnds[bucket - 1];
        Bits.Reader bits =
                new Bits.Reader(Checksums.verify(source.read(position + start, bucketEnds[bucket] - start), source));
        for (int slot = bucket * BUCKET_SLOTS; ; slot++) {
            slot += (bits.readUnary() << GAP_BITS) | bits.read(GAP_BITS);
            int count = bits.readUnary() + 1;
            long blocks = count > MAX_LISTED_BLOCKS ? ALL_BLOCKS : 0;
            for (int listed = 0; listed < count && count <= MAX_LISTED_BLOCKS; listed++) {
                blocks |= 1L << bits.read(BLOCK_BITS);
            }
            if (slot >= wanted) {
                return slot == wanted ? blocks : 0;
            }
        }
    }
}
