package io.o2lake.format.parquet;

import io.airlift.slice.SliceOutput;
import io.o2lake.format.samples.Varints;
import java.util.Arrays;

/**
 * Parquet's {@code DELTA_BINARY_PACKED}, for numbers that jump where one series ends and the next begins. The library's
 * writer takes a block's least delta as its base, so that one fall widens all 128 values. Any base is valid, since
 * deltas wrap around: here only the 32 values around a fall are wide, and zstd removes their zeros.
 */
final class DeltaEncoder {
    private static final int MINIBLOCK = 32;
    private static final int MINIBLOCKS = 4;
    private static final int BLOCK = MINIBLOCK * MINIBLOCKS;
    // About how many bits a value of a full-width miniblock takes once compressed.
    private static final int WIDE_COST = 16;

    private final long[] deltas = new long[BLOCK];
    private final long[] least = new long[MINIBLOCKS];
    private final long[] greatest = new long[MINIBLOCKS];

    void write(long[] values, int count, SliceOutput out) {
        Varints.write(out, BLOCK);
        Varints.write(out, MINIBLOCKS);
        Varints.write(out, count);
        Varints.writeSigned(out, count == 0 ? 0 : values[0]);
        for (int start = 1; start < count; start += BLOCK) {
            int length = Math.min(BLOCK, count - start);
            for (int index = 0; index < length; index++) {
                deltas[index] = values[start + index] - values[start + index - 1];
            }
            Arrays.fill(deltas, length, BLOCK, deltas[length - 1]);
            writeBlock(Math.ceilDiv(length, MINIBLOCK), out);
        }
    }

    private void writeBlock(int miniblocks, SliceOutput out) {
        for (int mini = 0; mini < miniblocks; mini++) {
            long min = Long.MAX_VALUE;
            long max = Long.MIN_VALUE;
            for (int index = mini * MINIBLOCK; index < (mini + 1) * MINIBLOCK; index++) {
                min = Math.min(min, deltas[index]);
                max = Math.max(max, deltas[index]);
            }
            least[mini] = min;
            greatest[mini] = max;
        }
        long base = cheapestBase(miniblocks);
        Varints.writeSigned(out, base);
        for (int mini = 0; mini < MINIBLOCKS; mini++) {
            out.writeByte(mini < miniblocks ? width(mini, base) : 0);
        }
        for (int mini = 0; mini < miniblocks; mini++) {
            pack(mini * MINIBLOCK, base, width(mini, base), out);
        }
    }

    private long cheapestBase(int miniblocks) {
        long best = 0;
        int leastCost = Integer.MAX_VALUE;
        for (int candidate = 0; candidate < miniblocks; candidate++) {
            int cost = 0;
            for (int mini = 0; mini < miniblocks; mini++) {
                int width = width(mini, least[candidate]);
                cost += width == Long.SIZE ? WIDE_COST + width(candidate, least[candidate]) : width;
            }
            if (cost < leastCost) {
                leastCost = cost;
                best = least[candidate];
            }
        }
        return best;
    }

    /** Widths that fit bytes evenly let zstd see which deltas recur. */
    private int width(int mini, long base) {
        int bits = least[mini] < base ? Long.SIZE : Long.SIZE - Long.numberOfLeadingZeros(greatest[mini] - base);
        return bits <= 2 ? bits : bits <= 4 ? 4 : Math.ceilDiv(bits, Byte.SIZE) * Byte.SIZE;
    }

    private void pack(int start, long base, int width, SliceOutput out) {
        long word = 0;
        int used = 0;
        for (int index = start; width > 0 && index < start + MINIBLOCK; index++) {
            long value = deltas[index] - base;
            word |= value << used;
            used += width;
            if (used >= Long.SIZE) {
                out.writeLong(word);
                used -= Long.SIZE;
                word = used == 0 ? 0 : value >>> (width - used);
            }
        }
        if (used > 0) {
            out.writeInt((int) word);
        }
    }
}
