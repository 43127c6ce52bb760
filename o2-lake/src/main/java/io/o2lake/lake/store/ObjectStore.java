package io.o2lake.lake.store;

import com.google.common.base.Throwables;
import io.airlift.slice.Slice;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInput;
import java.io.Closeable;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The lake's objects, in a store where one is durable and whole once it is closed. Safe for many threads. */
public class ObjectStore {
    private static final int RANGE_NOT_SATISFIABLE = 416;

    private final TrinoFileSystem fileSystem;
    private final Location root;
    private final String name;

    ObjectStore(TrinoFileSystem fileSystem, Location root, String name) {
        this.fileSystem = fileSystem;
        this.root = root;
        this.name = name;
    }

    /** The object is durable only after it is closed, and {@link #sync}. */
    public OutputStream create(String key) throws IOException {
        return fileSystem.newOutputFile(root.appendPath(key)).create();
    }

    /** Makes written objects survive a power cut. */
    public void sync(Collection<String> keys) throws IOException {}

    /** The same for objects that were synced before their last bytes were written, and whose names are thus durable. */
    public void syncEnds(Collection<String> keys) throws IOException {}

    /** Writes a small object durably, and whole or not at all. It may use the disk's reserve. */
    public void put(String key, byte[] content) throws IOException {
        fileSystem.newOutputFile(root.appendPath(key)).createOrOverwrite(content);
    }

    public byte[] get(String key) throws IOException {
        try (InputStream in = fileSystem.newInputFile(root.appendPath(key)).newStream()) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw explain(key, e);
        }
    }

    /** Durably, and in no particular order. An object that does not exist is no error. */
    public void delete(Collection<String> keys) throws IOException {
        fileSystem.deleteFiles(keys.stream().map(root::appendPath).toList());
    }

    /** The size of each object below a folder, by key. */
    public SortedMap<String, Long> list(String folder) throws IOException {
        Location location = root.appendPath(folder);
        int rootLength = location.path().length() - folder.length();
        SortedMap<String, Long> sizes = new TreeMap<>();
        for (FileIterator files = fileSystem.listFiles(location); files.hasNext(); ) {
            FileEntry file = files.next();
            sizes.put(file.location().path().substring(rootLength), file.length());
        }
        return sizes;
    }

    /** Whether so many bytes can be written without touching a disk's reserve. */
    public boolean hasRoomFor(long bytes) throws IOException {
        return true;
    }

    /** Whether {@link #create} may use up a disk's reserve, all but what the catalog needs. */
    public void openReserve(boolean open) {}

    /** Nothing is opened until the first read. */
    public Reader reader(String key, long length, ReadStats stats) {
        return new Reader(key, length, stats);
    }

    private IOException explain(String key, IOException failure) {
        Throwable cause = Throwables.getRootCause(failure);
        if (Thread.currentThread().isInterrupted() || cause instanceof InterruptedException) {
            InterruptedIOException interruption =
                    new InterruptedIOException("The reading of %s was interrupted".formatted(key));
            interruption.initCause(failure);
            return interruption;
        }
        if ((cause instanceof NoSuchFileException
                        || cause instanceof FileNotFoundException
                        || cause instanceof NoSuchKeyException)
                && isMissing(key)) {
            return new UnreadableDataException(key + " is missing", failure);
        }
        boolean cutOff = failure instanceof EOFException
                || failure.getCause() instanceof EOFException
                || (cause instanceof S3Exception refusal && refusal.statusCode() == RANGE_NOT_SATISFIABLE);
        return cutOff
                ? new UnreadableDataException(key + " is cut off", failure)
                : new IOException("Cannot read %s: %s".formatted(key, cause), failure);
    }

    /** Asked after a failure to find an object, which is how Java reports a lack of permission or of file handles too. */
    boolean isMissing(String key) {
        try {
            return !fileSystem.newInputFile(root.appendPath(key)).exists();
        } catch (IOException _) {
            return false;
        }
    }

    @Override
    public String toString() {
        return name;
    }

    /** For one thread at a time. */
    public final class Reader implements RangeReader, Closeable {
        private final String key;
        private final long length;
        private final ReadStats stats;
        private @Nullable TrinoInput input;

        private Reader(String key, long length, ReadStats stats) {
            this.stats = stats;
            this.key = key;
            this.length = length;
        }

        @Override
        public String name() {
            return key;
        }

        @Override
        public long length() {
            return length;
        }

        @Override
        public Slice read(long position, int count) throws IOException {
            long start = System.nanoTime();
            try {
                if (input == null) {
                    input = fileSystem
                            .newInputFile(root.appendPath(key), length)
                            .newInput();
                }
                Slice bytes = input.readFully(position, count);
                stats.add(count, System.nanoTime() - start);
                return bytes;
            } catch (IOException e) {
                throw explain(key, e);
            }
        }

        @Override
        public void close() throws IOException {
            if (input != null) {
                input.close();
            }
        }
    }
}
