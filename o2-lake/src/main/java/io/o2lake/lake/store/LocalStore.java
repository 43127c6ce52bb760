package io.o2lake.lake.store;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import io.o2lake.lake.LakeConfig;
import io.trino.filesystem.Location;
import io.trino.filesystem.local.LocalFileSystem;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;

/** A store in a folder. It adds the syncing that trino-filesystem's local store leaves out. */
public class LocalStore extends ObjectStore {
    private static final long CATALOG_BYTES = 1 << 20;

    private final Path folder;
    private final Disk disk;
    // Keeps a folder from being removed as empty between its creation and that of its file.
    private final Object folders = new Object();
    private volatile boolean reserveIsOpen;

    public LocalStore(Path folder, LakeConfig config) throws IOException {
        this(folder.toAbsolutePath().normalize(), new Disk(folder, config));
    }

    private LocalStore(Path folder, Disk disk) {
        super(new LocalFileSystem(folder), Location.of("local:///"), folder.toString());
        this.folder = folder;
        this.disk = disk;
    }

    /** Half of the reserve is open to this, since publishing rows frees their WAL. */
    @Override
    public OutputStream create(String key) throws IOException {
        requireFolder();
        disk.require(reserveIsOpen ? Math.min(CATALOG_BYTES, disk.reserve() / 2) : disk.reserve() / 2);
        synchronized (folders) {
            return super.create(key);
        }
    }

    @Override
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

    @Override
    public void syncEnds(Collection<String> keys) throws IOException {
        for (String key : keys) {
            Durability.sync(folder.resolve(key));
        }
    }

    @Override
    public void put(String key, byte[] content) throws IOException {
        requireFolder();
        Path partial = folder.resolve(key + "." + UUID.randomUUID() + ".partial");
        try {
            synchronized (folders) {
                MoreFiles.createParentDirectories(partial);
                Files.write(partial, content);
            }
            Durability.sync(partial);
            Files.move(partial, folder.resolve(key), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
        sync(List.of(key));
    }

    @Override
    public void delete(Collection<String> keys) throws IOException {
        requireFolder();
        super.delete(keys);
        for (Path parent : keys.stream()
                .map(key -> requireNonNull(folder.resolve(key).getParent()))
                .distinct()
                .toList()) {
            synchronized (folders) {
                Path kept = parent;
                while (!kept.equals(folder) && deleteIfEmpty(kept)) {
                    kept = requireNonNull(kept.getParent());
                }
                Durability.sync(kept);
            }
        }
    }

    @Override
    public SortedMap<String, Long> list(String below) throws IOException {
        requireFolder();
        return super.list(below);
    }

    @Override
    boolean isMissing(String key) {
        return Files.notExists(folder.resolve(key)) && Files.isDirectory(folder);
    }

    /** A folder that was moved or unmounted must not pass for an empty lake, nor be made anew. */
    private void requireFolder() throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IOException("The store's folder %s is not there".formatted(folder));
        }
    }

    private static boolean deleteIfEmpty(Path directory) throws IOException {
        try {
            Files.deleteIfExists(directory);
            return true;
        } catch (DirectoryNotEmptyException _) {
            return false;
        }
    }

    @Override
    public void openReserve(boolean open) {
        reserveIsOpen = open;
    }

    @Override
    public boolean hasRoomFor(long bytes) throws IOException {
        return disk.freeBytes() >= disk.reserve() + bytes;
    }
}
