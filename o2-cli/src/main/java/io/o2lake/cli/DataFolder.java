package io.o2lake.cli;

import io.o2lake.lake.DataLayout;
import io.o2lake.lake.store.Durability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import picocli.CommandLine.Option;

/** The {@code --data-dir} option, and what lies in that folder. */
public final class DataFolder {
    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            defaultValue = "${env:O2_DATA_DIR:-data}",
            description = "The server's data folder.")
    private Path root = Path.of("data");

    public Path root() {
        return root.toAbsolutePath().normalize();
    }

    /** A new folder is its owner's alone. */
    public void create() throws IOException {
        if (!Files.exists(root())) {
            Durability.createDirectories(root());
            Files.setPosixFilePermissions(root(), PosixFilePermissions.fromString("rwx------"));
        } else if (!Files.isDirectory(root())) {
            throw new CommandException("The data folder %s is a file".formatted(root()));
        }
    }

    public Path ballast() {
        return root().resolve("ballast");
    }

    public Path catalog() {
        return new DataLayout(root()).catalog();
    }

    public Path lake() {
        return new DataLayout(root()).lake();
    }

    public Path tls() {
        return root().resolve("tls");
    }

    public Path rootPassword() {
        return root().resolve("root-password");
    }

    public Path lock() {
        return root().resolve("lock");
    }

    /** Holds only what a running server generates, and is emptied at each start. */
    public Path run() {
        return root().resolve("run");
    }

    public Path localServer() {
        return run().resolve("server.json");
    }
}
