package io.o2lake.format.sidecar;

import io.airlift.slice.SliceOutput;
import io.o2lake.format.RowGroupLimits;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/** Collects a row group's id keys, and writes them in the form that {@link IdIndex} describes. */
final class IdIndexWriter {
    // A key's upper half, and below it a row (later its block).
    private final LongArrayList entries = new LongArrayList();

    void add(long key, int row) {
        entries.add((key >>> 33 << 32) | row);
    }

    /** Appends the buckets to {@code out}; {@code storedRows} gives each collected row's place in the file. */
    IdIndex write(int[] storedRows, SliceOutput out) {
        long[] sorted = entries.elements();
        int size = entries.size();
        for (int index = 0; index < size; index++) {
            sorted[index] =
                    (sorted[index] >>> 32 << 32) | (storedRows[(int) sorted[index]] / RowGroupLimits.BLOCK_ROWS);
        }
        Arrays.sort(sorted, 0, size);
        int keyCount = 0;
        for (int index = 0; index < size; index++) {
            keyCount += index == 0 || sorted[index] >>> 32 != sorted[index - 1] >>> 32 ? 1 : 0;
        }

        int[] bucketEnds = new int[IdIndex.bucketCount(keyCount)];
        int start = out.size();
        int index = 0;
        for (int bucket = 0; bucket < bucketEnds.length; bucket++) {
            Bits.Writer bits = new Bits.Writer();
            int previous = bucket * IdIndex.BUCKET_SLOTS;
            int limit = previous + IdIndex.BUCKET_SLOTS;
            while (index < size && IdIndex.slot(sorted[index] >>> 32, keyCount) < limit) {
                int slot = IdIndex.slot(sorted[index] >>> 32, keyCount);
                long blocks = 0;
                for (; index < size && IdIndex.slot(sorted[index] >>> 32, keyCount) == slot; index++) {
                    blocks |= 1L << (int) sorted[index];
                }
                writeEntry(bits, slot - previous, blocks);
                previous = slot + 1;
            }
            // A last entry beyond the bucket ends every search.
            writeEntry(bits, limit - previous, 1);
            Checksums.append(out, bits.finish());
            bucketEnds[bucket] = out.size() - start;
        }
        return new IdIndex(keyCount, bucketEnds);
    }

    private static void writeEntry(Bits.Writer bits, int gap, long blocks) {
        bits.writeUnary(gap >>> IdIndex.GAP_BITS);
        bits.write(gap & ((1 << IdIndex.GAP_BITS) - 1), IdIndex.GAP_BITS);
        int count = Long.bitCount(blocks);
        bits.writeUnary(Math.min(count - 1, IdIndex.MAX_LISTED_BLOCKS));
        for (long rest = count <= IdIndex.MAX_LISTED_BLOCKS ? blocks : 0; rest != 0; rest &= rest - 1) {
            bits.write(Long.numberOfTrailingZeros(rest), IdIndex.BLOCK_BITS);
        }
    }
}
