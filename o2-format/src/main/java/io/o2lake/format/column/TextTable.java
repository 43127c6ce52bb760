package io.o2lake.format.column;

import io.airlift.slice.Slices;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import org.apache.lucene.util.BitUtil;
import org.jspecify.annotations.Nullable;

/** Byte strings laid end to end and numbered. Equal ones share a number until there are too many different ones. */
public final class TextTable {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    // So that no sender can choose texts that collide.
    private static final long SEED = new SecureRandom().nextLong();

    private final int maxDistinct;
    private byte[] bytes = new byte[64];
    private int[] offsets = new int[8];
    private int size;
    // Open addressing: a slot holds a hash in its upper half and an id + 1 in its lower half.
    private long @Nullable [] slots;

    public TextTable(int maxDistinct) {
        this.maxDistinct = maxDistinct;
        this.slots = maxDistinct > 0 ? new long[16] : null;
    }

    public int add(byte[] source, int offset, int length) {
        long[] table = slots;
        if (table == null) {
            return append(source, offset, length);
        }
        int hash = hash(source, offset, length);
        int mask = table.length - 1;
        int index = hash & mask;
        for (long slot = table[index]; slot != 0; slot = table[index]) {
            int id = (int) slot - 1;
            if ((int) (slot >>> 32) == hash
                    && Arrays.equals(bytes, offsets[id], offsets[id + 1], source, offset, offset + length)) {
                return id;
            }
            index = (index + 1) & mask;
        }
        int id = append(source, offset, length);
        table[index] = ((long) hash << 32) | (id + 1);
        if (size > maxDistinct) {
            slots = null;
        } else if (size * 2 > table.length) {
            slots = grown(table);
        }
        return id;
    }

    /** For tables in memory only. On short texts it takes half the time of XXH64. */
    public static int hash(byte[] source, int offset, int length) {
        long hash = SEED + length;
        long last = 0;
        if (length >= Long.BYTES) {
            int lastStart = offset + length - Long.BYTES;
            for (int start = offset; start < lastStart; start += Long.BYTES) {
                hash = mix(hash ^ (long) BitUtil.VH_LE_LONG.get(source, start));
            }
            last = (long) BitUtil.VH_LE_LONG.get(source, lastStart);
        } else {
            for (int index = 0; index < length; index++) {
                last = last << Byte.SIZE | (source[offset + index] & 0xFF);
            }
        }
        return (int) mix(mix(hash) ^ last);
    }

    private static long mix(long value) {
        return Math.multiplyHigh(value, MULTIPLIER) ^ (value * MULTIPLIER);
    }

    /** Makes room for so many more bytes at once. */
    public void reserve(int byteCount) {
        if (byteCount > bytes.length - offsets[size]) {
            bytes = Arrays.copyOf(bytes, Math.addExact(offsets[size], byteCount));
        }
    }

    private int append(byte[] source, int offset, int length) {
        int end = offsets[size];
        if (length > bytes.length - end) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(end, length), bytes.length * 2));
        }
        if (size + 2 == offsets.length) {
            offsets = Arrays.copyOf(offsets, offsets.length * 2);
        }
        System.arraycopy(source, offset, bytes, end, length);
        offsets[size + 1] = end + length;
        return size++;
    }

    private static long[] grown(long[] table) {
        long[] grown = new long[table.length * 4];
        int mask = grown.length - 1;
        for (long slot : table) {
            if (slot != 0) {
                int index = (int) (slot >>> 32) & mask;
                while (grown[index] != 0) {
                    index = (index + 1) & mask;
                }
                grown[index] = slot;
            }
        }
        return grown;
    }

    /** Whether no two entries are equal. */
    public boolean isDistinct() {
        return slots != null;
    }

    public int size() {
        return size;
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Where an entry starts in {@link #bytes}; {@code start(size())} is the end of the last. */
    public int start(int id) {
        return offsets[id];
    }

    public int length(int id) {
        return offsets[id + 1] - offsets[id];
    }

    public int compare(int left, int right) {
        return Arrays.compareUnsigned(
                bytes, offsets[left], offsets[left + 1], bytes, offsets[right], offsets[right + 1]);
    }

    /** The entries followed by a null, sharing this table's memory. */
    ValueBlock toDictionary() {
        offsets[size + 1] = offsets[size];
        return new VariableWidthBlock(
                size + 1, Slices.wrappedBuffer(bytes), offsets, Optional.of(Blocks.validUpTo(size)));
    }
}
