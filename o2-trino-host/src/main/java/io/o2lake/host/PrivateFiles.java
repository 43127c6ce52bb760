package io.o2lake.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.o2lake.lake.store.Durability;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Files that hold secrets. */
public final class PrivateFiles {
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private PrivateFiles() {}

    public static Path write(Path file, String content) throws IOException {
        return write(file, out -> out.write(content.getBytes(UTF_8)));
    }

    /** Writes a file whole or not at all, durably, and readable by its owner alone from the start. */
    public static Path write(Path file, Content content) throws IOException {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        Durability.createDirectories(folder);
        Path partial = Files.createTempFile(
                folder,
                ".partial",
                "",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(partial))) {
                content.writeTo(out);
            }
            Durability.sync(partial);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
        Durability.sync(folder);
        return file;
    }
}
