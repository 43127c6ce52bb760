package io.o2lake.ingester.wal;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.UnreadableDataException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the WAL that an earlier start left behind. */
public final class WalReader {
    public interface EntryConsumer {
        void accept(WalEntry entry) throws IOException;
    }

    /** Bytes of a segment that are neither frames nor a torn tail. */
    public record Damage(Path segment, long bytes) {}

    private final String walId;
    private final List<Path> segments;

    /** Refuses a WAL of a newer format before anything is read. */
    public WalReader(Path folder) throws IOException {
        walId = folder.getFileName().toString();
        try (Stream<Path> files = Files.list(folder)) {
            segments = files.filter(file -> file.toString().endsWith(WalFormat.SEGMENT_SUFFIX))
                    .sorted()
                    .toList();
        }
        for (Path segment : segments) {
            try (InputStream in = Files.newInputStream(segment)) {
                Slice header = Slices.wrappedBuffer(in.readNBytes(WalFormat.SEGMENT_HEADER_BYTES));
                if (header.length() == WalFormat.SEGMENT_HEADER_BYTES && header.getInt(0) == WalFormat.SEGMENT_MAGIC) {
                    UnreadableDataException.checkVersion(segment, header.getInt(4), WalFormat.VERSION);
                }
            }
        }
    }

    /** Gives the entries of every sound frame in order, also those after damage. */
    public List<Damage> read(EntryConsumer consumer) throws IOException {
        List<Damage> damage = new ArrayList<>();
        for (Path segment : segments) {
            try (FileChannel channel = FileChannel.open(segment);
                    Arena arena = Arena.ofConfined()) {
                ByteBuffer bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena)
                        .asByteBuffer();
                long damaged =
                        readSegment(bytes.order(ByteOrder.LITTLE_ENDIAN), segment.equals(segments.getLast()), consumer);
                if (damaged > 0) {
                    damage.add(new Damage(segment, damaged));
                }
            }
        }
        return damage;
    }

    private long readSegment(ByteBuffer bytes, boolean last, EntryConsumer consumer) throws IOException {
        long damaged = 0;
        int soundTo = WalFormat.SEGMENT_HEADER_BYTES;
        for (int offset = soundTo; offset + WalFormat.FRAME_HEADER_BYTES <= bytes.limit(); ) {
            ByteBuffer payload = payloadAt(bytes, offset);
            if (payload == null) {
                offset++;
                continue;
            }
            damaged += offset - soundTo;
            offset += WalFormat.FRAME_HEADER_BYTES + payload.remaining();
            soundTo = offset;
            while (payload.hasRemaining()) {
                consumer.accept(WalFormat.readEntry(payload));
            }
        }
        return soundTo >= bytes.limit() || (last && isTornTail(bytes, soundTo))
                ? damaged
                : damaged + bytes.limit() - soundTo;
    }

    private @Nullable ByteBuffer payloadAt(ByteBuffer bytes, int offset) {
        if (bytes.getInt(offset) != WalFormat.FRAME_MAGIC || !fits(bytes, offset)) {
            return null;
        }
        ByteBuffer payload = bytes.slice(offset + WalFormat.FRAME_HEADER_BYTES, bytes.getInt(offset + 4))
                .order(ByteOrder.LITTLE_ENDIAN);
        return hasChecksum(bytes, offset, payload) ? payload : null;
    }

    private boolean hasChecksum(ByteBuffer bytes, int offset, ByteBuffer payload) {
        return WalFormat.checksum(walId, offset, List.of(payload)) == bytes.getInt(offset + 8);
    }

    private static boolean fits(ByteBuffer bytes, int offset) {
        return Integer.toUnsignedLong(bytes.getInt(offset + 4))
                <= bytes.limit() - offset - WalFormat.FRAME_HEADER_BYTES;
    }

    /** A write that a crash cut short leaves part of a frame, or zeros. A whole frame that fails its check, or has a wrong length, is damage. */
    private boolean isTornTail(ByteBuffer bytes, int offset) {
        return offset + WalFormat.FRAME_HEADER_BYTES > bytes.limit()
                || (bytes.getInt(offset) == WalFormat.FRAME_MAGIC
                        && !fits(bytes, offset)
                        && !hasChecksum(
                                bytes,
                                offset,
                                bytes.slice(
                                        offset + WalFormat.FRAME_HEADER_BYTES,
                                        bytes.limit() - offset - WalFormat.FRAME_HEADER_BYTES)))
                || IntStream.range(offset, bytes.limit()).allMatch(index -> bytes.get(index) == 0);
    }
}
