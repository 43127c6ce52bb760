package io.o2lake.format.sidecar;

import io.airlift.slice.SliceOutput;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/** Collects a row group's keys, and writes them in the form that {@link IdIndex} describes. */
final class IdIndexWriter {
    private static final int DIGIT_BITS = 11;

    // A key's upper 31 bits, and below them a row.
    private final LongArrayList entries;

    IdIndexWriter(int expectedKeys) {
        entries = new LongArrayList(expectedKeys);
    }

    void add(long key, int row) {
        entries.add((key >>> 33 << 32) | row);
    }

    /** Appends the buckets to {@code out}; {@code blocksOfRows} gives the block in which each collected row is stored. */
    IdIndex write(Precision precision, byte[] blocksOfRows, SliceOutput out) {
        int size = entries.size();
        long[] sorted = sortedByKey(entries.elements(), size);
        int keyCount = 0;
        for (int index = 0; index < size; index++) {
            keyCount += index == 0 || sorted[index] >>> 32 != sorted[index - 1] >>> 32 ? 1 : 0;
        }

        int[] bucketEnds = new int[precision.bucketCount(keyCount)];
        int start = out.size();
        int index = 0;
        for (int bucket = 0; bucket < bucketEnds.length; bucket++) {
            Bits.Writer bits = new Bits.Writer();
            int previous = bucket * precision.bucketSlots();
            int limit = previous + precision.bucketSlots();
            while (index < size && precision.slot(sorted[index] >>> 32, keyCount) < limit) {
                int slot = precision.slot(sorted[index] >>> 32, keyCount);
                long blocks = 0;
                for (; index < size && precision.slot(sorted[index] >>> 32, keyCount) == slot; index++) {
                    blocks |= 1L << blocksOfRows[(int) sorted[index]];
                }
                writeEntry(bits, precision, slot - previous, blocks);
                previous = slot + 1;
            }
            // A last entry beyond the bucket ends every search.
            writeEntry(bits, precision, limit - previous, 1);
            Checksums.append(out, bits.finish());
            bucketEnds[bucket] = out.size() - start;
        }
        return new IdIndex(precision, keyCount, bucketEnds);
    }

    /** A radix sort: on hashes it is several times as fast as the JDK's. */
    private static long[] sortedByKey(long[] entries, int size) {
        long[] from = entries;
        long[] to = new long[size];
        for (int shift = 32; shift < Long.SIZE; shift += DIGIT_BITS) {
            sortByDigit(from, to, size, shift);
            long[] spare = from;
            from = to;
            to = spare;
        }
        return from;
    }

    private static void sortByDigit(long[] from, long[] to, int size, int shift) {
        int[] ends = new int[1 << DIGIT_BITS];
        for (int index = 0; index < size; index++) {
            ends[(int) (from[index] >>> shift) & (ends.length - 1)]++;
        }
        for (int digit = 1; digit < ends.length; digit++) {
            ends[digit] += ends[digit - 1];
        }
        for (int index = size - 1; index >= 0; index--) {
            to[--ends[(int) (from[index] >>> shift) & (ends.length - 1)]] = from[index];
        }
    }

    private static void writeEntry(Bits.Writer bits, Precision precision, int gap, long blocks) {
        bits.writeUnary(gap >>> precision.gapBits);
        bits.write(gap & ((1 << precision.gapBits) - 1), precision.gapBits);
        if (precision.namesBlocks()) {
            int count = Long.bitCount(blocks);
            bits.writeUnary(Math.min(count - 1, IdIndex.MAX_LISTED_BLOCKS));
            for (long rest = count <= IdIndex.MAX_LISTED_BLOCKS ? blocks : 0; rest != 0; rest &= rest - 1) {
                bits.write(Long.numberOfTrailingZeros(rest), precision.blockBits);
            }
        }
    }
}
