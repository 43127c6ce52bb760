package io.o2lake.ingester.wal;

import static io.airlift.slice.Slices.utf8Slice;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.o2lake.catalog.StreamName;
import io.o2lake.lake.fresh.FreshBatch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32C;

/**
 * The bytes of a segment, all little-endian:
 *
 * <pre>
 * segment: "O2WL", int32 version, frame*
 * frame:   "O2FR", int32 payload length, int32 CRC-32C, payload
 * payload: entry*
 * entry:   int64 stream id, text SQL schema, text stream, int64 first _seq, int32 rows, int32 schema version,
 *          int64 original bytes, int32 length, Arrow IPC stream
 * text:    int32 length, UTF-8
 * </pre>
 *
 * The checksum also covers the WAL's id and the frame's offset. So nothing inside a frame, which users control, can
 * pass for a frame while a reader looks for the next one after damage.
 */
final class WalFormat {
    static final int VERSION = 1;
    static final int SEGMENT_MAGIC = utf8Slice("O2WL").getInt(0);
    static final int SEGMENT_HEADER_BYTES = 8;
    static final int FRAME_MAGIC = utf8Slice("O2FR").getInt(0);
    static final int FRAME_HEADER_BYTES = 12;
    static final String SEGMENT_SUFFIX = ".wal";

    private WalFormat() {}

    static String segmentName(long number) {
        return String.format(Locale.ROOT, "%012d%s", number, SEGMENT_SUFFIX);
    }

    static ByteBuffer segmentHeader() {
        return allocate(SEGMENT_HEADER_BYTES)
                .putInt(SEGMENT_MAGIC)
                .putInt(VERSION)
                .flip();
    }

    /** The pieces of a frame that is to lie at {@code offset}. Batches are not copied. */
    static List<ByteBuffer> frame(String walId, long offset, List<WalEntry> entries) {
        List<ByteBuffer> pieces = new ArrayList<>();
        for (WalEntry entry : entries) {
            FreshBatch batch = entry.batch();
            SliceOutput header = new DynamicSliceOutput(128).appendLong(entry.streamId());
            for (String name : List.of(entry.stream().schema(), entry.stream().name())) {
                Slice text = utf8Slice(name);
                header.appendInt(text.length()).appendBytes(text);
            }
            pieces.add(batch.appendHeader(header).slice().toByteBuffer());
            pieces.add(ByteBuffer.wrap(batch.arrow()));
        }
        int length =
                Math.toIntExact(pieces.stream().mapToLong(ByteBuffer::remaining).sum());
        pieces.addFirst(allocate(FRAME_HEADER_BYTES)
                .putInt(FRAME_MAGIC)
                .putInt(length)
                .putInt(checksum(walId, offset, pieces))
                .flip());
        return pieces;
    }

    static int checksum(String walId, long offset, List<ByteBuffer> payload) {
        CRC32C crc = new CRC32C();
        crc.update(walId.getBytes(UTF_8));
        crc.update(allocate(Long.BYTES).putLong(offset).flip());
        payload.forEach(piece -> crc.update(piece.duplicate()));
        return (int) crc.getValue();
    }

    static WalEntry readEntry(ByteBuffer payload) {
        long streamId = payload.getLong();
        StreamName stream =
                StreamName.ofTable(new String(readBytes(payload), UTF_8), new String(readBytes(payload), UTF_8));
        return new WalEntry(streamId, stream, FreshBatch.read(payload));
    }

    private static byte[] readBytes(ByteBuffer payload) {
        byte[] bytes = new byte[payload.getInt()];
        payload.get(bytes);
        return bytes;
    }

    private static ByteBuffer allocate(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }
}
