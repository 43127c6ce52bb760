package io.o2lake.lake.store;

import io.airlift.units.DataSize;
import io.o2lake.lake.LakeConfig;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;

/** A local disk, of which a reserve is kept free so that the catalog can go on recording deletions. */
public final class Disk {
    private static final long MAX_DEFAULT_RESERVE = 1 << 30;

    private final Path folder;
    private final FileStore store;
    private final long reserve;

    public Disk(Path folder, LakeConfig config) throws IOException {
        Durability.createDirectories(folder);
        this.folder = folder;
        this.store = Files.getFileStore(folder);
        this.reserve = config.getDiskReserve()
                .map(DataSize::toBytes)
                .orElse(Math.min(MAX_DEFAULT_RESERVE, store.getTotalSpace() / 20));
    }

    public long reserve() {
        return reserve;
    }

    public long freeBytes() throws IOException {
        return store.getUsableSpace();
    }

    /** Throws unless so many bytes are free. */
    public void require(long bytes) throws IOException {
        long free = freeBytes();
        if (free < bytes) {
            throw new IOException("The disk of %s is full: %s is free, and lake.disk-reserve keeps %s"
                    .formatted(folder, DataSize.succinctBytes(free), DataSize.succinctBytes(reserve)));
        }
    }
}
