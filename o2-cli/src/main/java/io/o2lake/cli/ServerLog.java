package io.o2lake.cli;

import io.airlift.log.Logging;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** The server's log goes to standard error: our own notices, and only the warnings of libraries. */
public final class ServerLog {
    // java.util.logging forgets the level of a logger that nothing refers to.
    private static final List<Logger> LIBRARIES = Stream.of(
                    "io.trino", "io.airlift", "com", "org", "Bootstrap", "software")
            .map(Logger::getLogger)
            .toList();

    // Trino polls its own memory before it is up, and warns that it is not up.
    private static final Logger MEMORY_POLL = Logger.getLogger("io.trino.memory.RemoteNodeMemory");

    // A worker is announced through the catalog, and warns that it knows no coordinator.
    private static final Logger ANNOUNCER = Logger.getLogger("io.trino.node.AnnounceNodeAnnouncer");

    // In an outage the pool prints a stack trace for each connection, where our own warning is one line.
    private static final Logger CONNECTION_POOL = Logger.getLogger("com.zaxxer.hikari");

    // Its warning about a malformed URL quotes the URL, which may hold a password.
    private static final Logger POSTGRES_DRIVER = Logger.getLogger("org.postgresql.Driver");

    private ServerLog() {}

    /** For a command, which says itself what went wrong. */
    public static void silenceLibraries() {
        LIBRARIES.forEach(logger -> logger.setLevel(Level.OFF));
    }

    public static void quietenLibraries() {
        LIBRARIES.forEach(logger -> logger.setLevel(Level.WARNING));
        MEMORY_POLL.setLevel(Level.SEVERE);
        ANNOUNCER.setLevel(Level.SEVERE);
        CONNECTION_POOL.setLevel(Level.SEVERE);
        POSTGRES_DRIVER.setLevel(Level.SEVERE);
    }

    /** From here on, whatever is printed to the standard streams goes through the log. */
    public static void start() {
        Logging.initialize();
    }
}
