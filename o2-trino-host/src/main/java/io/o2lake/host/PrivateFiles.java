package io.o2lake.host;

import static java.util.Objects.requireNonNull;

import io.o2lake.lake.store.Durability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Files that hold secrets. */
public final class PrivateFiles {
    private PrivateFiles() {}

    /** Writes a file whole or not at all, durably, and readable by its owner alone from the start. */
    public static Path write(Path file, String content) throws IOException {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        Durability.createDirectories(folder);
        Path partial = Files.createTempFile(
                folder,
                ".partial",
                "",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Durability.sync(Files.writeString(partial, content));
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        Durability.sync(folder);
        return file;
    }

    /** 192 random bits, as text that is safe in a shell, a URL and a header. */
    public static String newSecret() {
        byte[] bits = new byte[24];
        new SecureRandom().nextBytes(bits);
        return HexFormat.of().formatHex(bits);
    }
}
