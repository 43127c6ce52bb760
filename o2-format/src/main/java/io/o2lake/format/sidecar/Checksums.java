package io.o2lake.format.sidecar;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import java.util.zip.CRC32C;

/** Bytes followed by their CRC-32C. */
final class Checksums {
    private Checksums() {}

    static void append(SliceOutput out, Slice bytes) {
        out.appendBytes(bytes).appendInt(checksum(bytes));
    }

    /** Returns the bytes without their checksum. */
    static Slice verify(Slice checked, RangeReader source) throws UnreadableDataException {
        int length = checked.length() - Integer.BYTES;
        if (length < 0 || checked.getInt(length) != checksum(checked.slice(0, length))) {
            throw new UnreadableDataException(source.name() + " is damaged: a checksum does not match");
        }
        return checked.slice(0, length);
    }

    private static int checksum(Slice bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.byteArray(), bytes.byteArrayOffset(), bytes.length());
        return (int) crc.getValue();
    }
}
