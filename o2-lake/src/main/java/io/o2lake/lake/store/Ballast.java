package io.o2lake.lake.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/** A file that is given up when other programs have used up the disk's reserve too, so that the catalog can still write. */
public record Ballast(Path file, Disk disk) {
    private static final int MAX_BYTES = 32 << 20;

    /** Frees the space, or takes it back when there is room. */
    public void adjust() throws IOException {
        adjust(disk.freeBytes());
    }

    void adjust(long free) throws IOException {
        int size = (int) Math.min(MAX_BYTES, disk.reserve() / 2);

        if (free < size / 4) {
            Files.deleteIfExists(file);
        } else if (free > disk.reserve() + size && (!Files.exists(file) || Files.size(file) < size)) {
            // Random, or a compressing file system would keep no space for it.
            byte[] content = new byte[size];
            new SplittableRandom().nextBytes(content);
            Files.write(file, content);
        }
    }
}
