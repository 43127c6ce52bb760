package io.o2lake.lake.store;

import com.google.common.base.Throwables;
import io.airlift.slice.Slice;
import io.o2lake.format.RangeReader;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.local.LocalFileSystem;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The lake's objects. Safe for many threads. */
public class ObjectStore {
    private final TrinoFileSystem fileSystem;
    private final Location root;
    private final Path folder;

    public ObjectStore(Path folder) throws IOException {
        Durability.createDirectories(folder);
        this.folder = folder.toAbsolutePath().normalize();
        this.fileSystem = new LocalFileSystem(this.folder);
        this.root = Location.of("local:///");
    }

    /** The object is durable only after {@link #sync}. */
    public OutputStream create(String key) throws IOException {
        return fileSystem.newOutputFile(root.appendPath(key)).create();
    }

    /** Makes written objects survive a power cut, which trino-filesystem's local store does not. */
    public void sync(Collection<String> keys) throws IOException {
        Set<Path> synced = new HashSet<>();
        for (String key : keys) {
            for (Path path = folder.resolve(key);
                    path != null && path.startsWith(folder) && synced.add(path);
                    path = path.getParent()) {
                Durability.sync(path);
            }
        }
    }

    /** Nothing is opened until the first read. */
    public Reader reader(String key, long length, ReadStats stats) {
        return new Reader(key, length, stats);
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
                throw new IOException("Cannot read %s: %s".formatted(key, Throwables.getRootCause(e)), e);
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
