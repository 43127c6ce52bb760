package io.o2lake.lake.cache;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.airlift.log.Logger;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.airlift.units.DataSize;
import io.o2lake.format.RangeReader;
import io.o2lake.lake.store.ObjectStore;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/**
 * Keeps the ranges that were read from a bucket in a sparse local file for each object. Unless a reader asks for more,
 * exactly what it needs is fetched, so a cold search reads no more with the cache than without. Safe for many threads.
 */
public final class DiskCache implements Observed {
    private static final Logger log = Logger.get(DiskCache.class);
    private static final int DISK_BLOCK_BYTES = 4096;

    /** Its file has a name of its own, so a reader of an evicted copy never meets the holes of a later one. */
    private static final class Copy {
        final Path file;
        final RangeSet<Long> held = TreeRangeSet.create();
        final long createdNanos = System.nanoTime();
        long bytes;

        Copy(Path file) {
            this.file = file;
        }
    }

    private final Optional<Path> folder;
    private final long capacity;
    private final LinkedHashMap<String, Copy> copies = new LinkedHashMap<>(16, 0.75f, true);
    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();
    private final LongAdder fetchedBytes = new LongAdder();
    private long bytes;

    /** The folder exists and is empty. */
    DiskCache(Optional<Path> folder, DataSize capacity) {
        this.folder = folder;
        this.capacity = folder.map(
                        path -> Math.min(capacity.toBytes(), path.toFile().getUsableSpace() / 2))
                .orElse(0L);
    }

    public RangeReader over(ObjectStore.Reader source) {
        return over(source, 0);
    }

    /** Each request fetches at least so many bytes, if the cache can keep them. */
    public RangeReader over(ObjectStore.Reader source, int readAheadBytes) {
        return folder.isEmpty() ? source : new Reader(source, readAheadBytes <= capacity / 16 ? readAheadBytes : 0);
    }

    private final class Reader implements RangeReader, Closeable {
        private final ObjectStore.Reader source;

        private final int readAheadBytes;

        Reader(ObjectStore.Reader source, int readAheadBytes) {
            this.readAheadBytes = readAheadBytes;
            this.source = source;
        }

        @Override
        public String name() {
            return source.name();
        }

        @Override
        public long length() {
            return source.length();
        }

        @Override
        public Slice read(long position, int length) throws IOException {
            Range<Long> range = Range.closedOpen(position, position + length);
            Optional<Slice> kept = holding(name(), range).flatMap(copy -> readCopy(copy, position, length));
            if (kept.isPresent()) {
                hits.increment();
                return kept.get();
            }
            misses.increment();
            int count = (int) Math.max(length, Math.min(readAheadBytes, length() - position));
            Slice fetched = source.read(position, count);
            fetchedBytes.add(count);
            if (count <= capacity) {
                keep(name(), Range.closedOpen(position, position + count), fetched);
            }
            return count == length ? fetched : fetched.copy(0, length);
        }

        @Override
        public void close() throws IOException {
            source.close();
        }
    }

    private synchronized Optional<Copy> holding(String name, Range<Long> range) {
        return Optional.ofNullable(copies.get(name)).filter(copy -> copy.held.encloses(range));
    }

    private static Optional<Slice> readCopy(Copy copy, long position, int length) {
        try (RandomAccessFile file = new RandomAccessFile(copy.file.toFile(), "r")) {
            byte[] content = new byte[length];
            file.seek(position);
            file.readFully(content);
            return Optional.of(Slices.wrappedBuffer(content));
        } catch (IOException e) {
            log.debug(e, "A cached copy has gone");
            return Optional.empty();
        }
    }

    /** The cache only saves time, so a full or failing disk is no error. */
    private void keep(String name, Range<Long> range, Slice content) {
        try {
            Copy copy = copyOf(name);
            try (FileChannel file = FileChannel.open(copy.file, StandardOpenOption.WRITE)) {
                Channels.newOutputStream(file.position(range.lowerEndpoint()))
                        .write(content.byteArray(), content.byteArrayOffset(), content.length());
            }
            record(name, copy, range);
        } catch (IOException e) {
            log.debug(e, "Cannot cache %s", name);
        }
    }

    private synchronized Copy copyOf(String name) throws IOException {
        Copy copy = copies.get(name);
        if (copy == null) {
            copy = new Copy(Files.createTempFile(folder.orElseThrow(), "", ""));
            copies.put(name, copy);
        }
        return copy;
    }

    private synchronized void record(String name, Copy copy, Range<Long> range) throws IOException {
        if (copy.equals(copies.get(name))) {
            copy.held.add(range);
            bytes -= copy.bytes;
            copy.bytes = copy.held.asRanges().stream()
                    .mapToLong(held -> held.upperEndpoint() - held.lowerEndpoint() + DISK_BLOCK_BYTES)
                    .sum();
            bytes += copy.bytes;
        }
        while (bytes > capacity) {
            Copy oldest = requireNonNull(copies.pollFirstEntry()).getValue();
            bytes -= oldest.bytes;
            Files.deleteIfExists(oldest.file);
        }
    }

    /** Bounds how long the bytes of a deleted file, and so erased rows, stay on this node. */
    public synchronized void dropOlderThan(Duration age) throws IOException {
        for (Iterator<Copy> remaining = copies.values().iterator(); remaining.hasNext(); ) {
            Copy copy = remaining.next();
            if (System.nanoTime() - copy.createdNanos >= age.toNanos()) {
                Files.deleteIfExists(copy.file);
                bytes -= copy.bytes;
                remaining.remove();
            }
        }
    }

    /** Drops a copy that turned out damaged, here or in the bucket, so that the next read is of the bucket. */
    public synchronized void forget(String name) {
        Copy copy = copies.get(name);
        if (copy != null) {
            copy.held.clear();
        }
    }

    @Override
    public long hits() {
        return hits.sum();
    }

    /** Each is a request to the bucket. */
    @Override
    public long misses() {
        return misses.sum();
    }

    public long fetchedBytes() {
        return fetchedBytes.sum();
    }

    @Override
    public synchronized long bytes() {
        return bytes;
    }
}
