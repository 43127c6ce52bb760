package io.o2lake.lake.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Makes changes to the local disk survive a power cut. */
public final class Durability {
    private Durability() {}

    /** Syncs a file's content, or a directory's entries. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    public static void createDirectories(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            Path parent = requireNonNull(directory.toAbsolutePath().getParent());
            createDirectories(parent);
            Files.createDirectories(directory);
            sync(parent);
        }
    }
}
