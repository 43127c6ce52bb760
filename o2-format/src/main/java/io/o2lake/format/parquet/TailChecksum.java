package io.o2lake.format.parquet;

import static io.airlift.slice.Slices.utf8Slice;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.slice.Slice;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/**
 * A CRC-32C of a file's offset indexes and footer, for which Parquet has none: damage there could otherwise hide rows
 * or columns silently. It is the footer's last entry, and counts itself as zeros.
 */
final class TailChecksum {
    static final String KEY = "o2.tail_crc32c";
    static final String UNSET = "00000000";

    // Thrift puts a field header and a length before the value.
    private static final int VALUE_OFFSET = KEY.length() + 2;

    private TailChecksum() {}

    /** Fills in the entry of a tail that was written with {@link #UNSET}. */
    static void set(Slice tail) {
        int value = valuePosition(tail);
        tail.setBytes(value, compute(tail, value));
    }

    static boolean matches(Slice tail) {
        int value = valuePosition(tail);
        return value >= 0 && tail.slice(value, UNSET.length()).equals(compute(tail, value));
    }

    private static int valuePosition(Slice tail) {
        Slice key = utf8Slice(KEY);
        for (int position = tail.length() - VALUE_OFFSET - UNSET.length(); position >= 0; position--) {
            if (tail.equals(position, key.length(), key, 0, key.length())) {
                return position + VALUE_OFFSET;
            }
        }
        return -1;
    }

    private static Slice compute(Slice tail, int value) {
        int after = value + UNSET.length();
        CRC32C crc = new CRC32C();
        crc.update(tail.toByteBuffer(0, value));
        crc.update(UNSET.getBytes(UTF_8));
        crc.update(tail.toByteBuffer(after, tail.length() - after));
        return utf8Slice(HexFormat.of().toHexDigits((int) crc.getValue()));
    }
}
