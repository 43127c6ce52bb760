package io.o2lake.ingester.wal;

import io.airlift.log.Logger;
import io.o2lake.http.UnknownOutcomeException;
import io.o2lake.lake.store.Durability;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Appends to one WAL, and removes its segments once they are published. One thread appends; any may release. */
public final class WalWriter implements Closeable {
    private static final long SEGMENT_BYTES = 64 << 20;

    /** The last {@code _seq} of each stream in a segment. */
    private record Segment(Path path, Map<Long, Long> lastSequences, LongAdder bytes) {}

    private final Path folder;
    private final String walId;
    private final Deque<Segment> segments = new ArrayDeque<>();
    // Writing a heap buffer would make the JDK keep a direct one as large as the largest request.
    private final ByteBuffer staging = ByteBuffer.allocateDirect(1 << 20);
    private @Nullable FileChannel open;
    private long syncedBytes;
    private long nextSegment;

    /** {@code walRoot} lies below {@code dataFolder}. */
    public WalWriter(Path dataFolder, Path walRoot, String walId) throws IOException {
        this.folder = walRoot.resolve(walId);
        this.walId = walId;
        Files.createDirectories(folder);
        // Also those that exist: a start that failed may have made them and not synced them.
        for (Path parent = walRoot; parent != null && parent.startsWith(dataFolder); parent = parent.getParent()) {
            Durability.sync(parent);
        }
    }

    /**
     * Writes a frame for each request, and syncs once.
     *
     * @throws IOException if none of them is in the WAL
     * @throws UnknownOutcomeException if some may be
     */
    public synchronized void append(List<List<WalEntry>> requests) throws IOException {
        FileChannel channel = open == null ? startSegment() : open;
        long offset = syncedBytes;
        try {
            staging.clear();
            for (List<WalEntry> request : requests) {
                for (ByteBuffer piece : WalFormat.frame(walId, offset, request)) {
                    offset += piece.remaining();
                    stage(piece, channel);
                }
            }
            writeFully(staging.flip(), channel);
            channel.force(false);
        } catch (IOException e) {
            undo(channel, e);
            throw e;
        }
        segments.getLast().bytes().add(offset - syncedBytes);
        syncedBytes = offset;
        requests.forEach(request -> request.forEach(entry -> segments.getLast()
                .lastSequences()
                .put(entry.streamId(), entry.batch().lastSequence())));
        if (syncedBytes >= SEGMENT_BYTES) {
            close();
        }
    }

    private void stage(ByteBuffer piece, FileChannel channel) throws IOException {
        while (piece.remaining() > staging.remaining()) {
            int count = staging.remaining();
            staging.put(piece.slice(piece.position(), count));
            piece.position(piece.position() + count);
            writeFully(staging.flip(), channel);
            staging.clear();
        }
        staging.put(piece);
    }

    private static void writeFully(ByteBuffer bytes, FileChannel channel) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    /** After a failed write or sync the file's state is in doubt, so it is cut back and never written again. */
    private void undo(FileChannel channel, IOException failure) {
        try {
            channel.truncate(syncedBytes);
            channel.force(true);
        } catch (IOException e) {
            failure.addSuppressed(e);
            throw new UnknownOutcomeException(failure);
        } finally {
            close();
        }
    }

    private FileChannel startSegment() throws IOException {
        Path path = folder.resolve(WalFormat.segmentName(nextSegment++));
        FileChannel channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        segments.add(new Segment(path, new HashMap<>(), new LongAdder()));
        open = channel;
        try {
            writeFully(WalFormat.segmentHeader(), channel);
            Durability.sync(folder);
        } catch (IOException e) {
            close();
            throw e;
        }
        syncedBytes = WalFormat.SEGMENT_HEADER_BYTES;
        return channel;
    }

    /** Deletes each segment whose rows are all published, given each stream's watermark. */
    public synchronized void release(LongUnaryOperator publishedThrough) throws IOException {
        for (Iterator<Segment> remaining = segments.iterator(); remaining.hasNext(); ) {
            Segment segment = remaining.next();
            segment.lastSequences()
                    .entrySet()
                    .removeIf(last -> last.getValue() <= publishedThrough.applyAsLong(last.getKey()));
            if (segment.lastSequences().isEmpty()) {
                if (!remaining.hasNext()) {
                    close();
                }
                Files.deleteIfExists(segment.path());
                // If it came back after its rows have expired, a rebuilt catalog would publish them again.
                Durability.sync(folder);
                remaining.remove();
            }
        }
    }

    public synchronized long bytes() {
        return segments.stream().mapToLong(segment -> segment.bytes().sum()).sum();
    }

    /** Removes the WAL, all of whose segments are released. */
    public synchronized void delete() throws IOException {
        Files.delete(folder);
    }

    /** Ends the current segment. The next append starts another. */
    @Override
    public synchronized void close() {
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            // All that was acknowledged is synced, so this changes no outcome.
            Logger.get(WalWriter.class).warn(e, "Cannot close a segment of WAL %s", walId);
        }
        open = null;
    }
}
