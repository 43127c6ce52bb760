package io.o2lake.cli;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The {@code --data-dir} option, and what lies in that folder. */
public final class DataFolder {
    @Option(names = "--data-dir", paramLabel = "DIR", description = "The server's data folder.")
    private Path root = Path.of("data");

    public Path root() {
        return root.toAbsolutePath().normalize();
    }

    public Path catalog() {
        return root().resolve("db/metadata.sqlite");
    }

    public Path lake() {
        return root().resolve("lake");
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
