package io.o2lake.ingester;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.CopyOption;
import java.nio.file.FileStore;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.lucene.tests.mockfile.FilterFileChannel;
import org.apache.lucene.tests.mockfile.FilterFileStore;
import org.apache.lucene.tests.mockfile.FilterFileSystemProvider;

/** The real file system, on which a test sees each change and may hold it up or fail it. Nothing is really synced. */
public final class WatchedFiles extends FilterFileSystemProvider {
    public enum Action {
        CREATE_FOLDER,
        CREATE,
        WRITE,
        TRUNCATE,
        SYNC,
        RENAME,
        DELETE
    }

    /** The paths are those of the real file system. They differ only for a rename. */
    public record Change(Action action, Path source, Path path) {
        public boolean is(Action wanted, String suffix) {
            return action == wanted && path.toString().endsWith(suffix);
        }
    }

    public interface Watcher {
        Watcher NONE = _ -> {};

        void see(Change change) throws IOException;
    }

    private interface Call<T> {
        T run() throws IOException;
    }

    /** What this throws fails the change. A write then leaves half of its bytes. */
    public volatile Watcher before = Watcher.NONE;

    public volatile Watcher after = Watcher.NONE;
    public volatile long freeBytes = 1L << 40;

    public WatchedFiles() {
        super("watched://", FileSystems.getDefault());
    }

    private <T> T change(Action action, Path source, Path path, Call<T> call) throws IOException {
        Change change = new Change(action, toDelegate(source), toDelegate(path));
        before.see(change);
        T result = call.run();
        after.see(change);
        return result;
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
        if (Files.exists(folder) || !Files.exists(folder.getParent())) {
            super.createDirectory(folder, attributes);
        } else {
            change(Action.CREATE_FOLDER, folder, folder, () -> Files.createDirectory(toDelegate(folder), attributes));
        }
    }

    @Override
    public void delete(Path path) throws IOException {
        if (!deleteIfExists(path)) {
            throw new NoSuchFileException(path.toString());
        }
    }

    @Override
    public boolean deleteIfExists(Path path) throws IOException {
        boolean isRefused =
                Files.isDirectory(path) && !MoreFiles.listFiles(path).isEmpty();
        return (isRefused || !Files.exists(path))
                ? super.deleteIfExists(path)
                : change(Action.DELETE, path, path, () -> super.deleteIfExists(path));
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        change(Action.RENAME, source, target, () -> Files.move(toDelegate(source), toDelegate(target), options));
    }

    @Override
    public OutputStream newOutputStream(Path path, OpenOption... options) throws IOException {
        Set<OpenOption> all = new HashSet<>(
                options.length == 0
                        ? List.of(StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING)
                        : List.of(options));
        all.add(StandardOpenOption.WRITE);
        return Channels.newOutputStream(newFileChannel(path, all));
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        Call<FileChannel> open = () -> super.newFileChannel(path, options, attributes);
        boolean creates = options.contains(StandardOpenOption.WRITE) && !Files.exists(path);
        return new WatchedChannel(path, creates ? change(Action.CREATE, path, path, open) : open.run());
    }

    @Override
    public FileStore getFileStore(Path path) throws IOException {
        return new FilterFileStore(super.getFileStore(path), getScheme()) {
            @Override
            public long getUsableSpace() {
                return freeBytes;
            }
        };
    }

    private final class WatchedChannel extends FilterFileChannel {
        private final Path path;

        WatchedChannel(Path path, FileChannel channel) {
            super(channel);
            this.path = path;
        }

        @Override
        public int write(ByteBuffer bytes) throws IOException {
            try {
                return change(Action.WRITE, path, path, () -> super.write(bytes));
            } catch (IOException e) {
                super.write(bytes.slice(bytes.position(), bytes.remaining() / 2));
                after.see(new Change(Action.WRITE, toDelegate(path), toDelegate(path)));
                throw e;
            }
        }

        @Override
        public FileChannel truncate(long size) throws IOException {
            return change(Action.TRUNCATE, path, path, () -> super.truncate(size));
        }

        @Override
        public void force(boolean metadata) throws IOException {
            change(Action.SYNC, path, path, () -> true);
        }

        @Override
        public MemorySegment map(MapMode mode, long offset, long size, Arena arena) throws IOException {
            return delegate.map(mode, offset, size, arena);
        }
    }
}
