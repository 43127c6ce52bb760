package io.o2lake.cli.server;

import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.Database;
import io.o2lake.cli.DataFolder;
import io.o2lake.cli.LocalServer;
import io.o2lake.host.ServerCertificate;
import io.o2lake.host.TrinoHost;
import io.o2lake.http.HttpServer;
import io.o2lake.ingester.Ingester;
import io.o2lake.ingester.protocol.IngestRoutes;
import io.o2lake.lake.Lake;
import io.o2lake.lake.store.ObjectStore;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.time.Clock;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The roles of one process, started in the order in which they need each other and stopped in reverse. */
final class Node {
    /** The addresses to listen on. */
    record Addresses(InetSocketAddress http, InetSocketAddress grpc, InetSocketAddress sql) {}

    private final DataFolder folder;
    private final PrintStream errors = System.err;
    private final Deque<AutoCloseable> started = new ConcurrentLinkedDeque<>();
    private volatile boolean ready;

    /** {@code lock} is held until the node stops. */
    Node(DataFolder folder, FileLock lock) {
        this.folder = folder;
        started.push(lock);
    }

    /** Returns once SQL is served. The node stops when the JVM does. */
    void start(
            Settings settings,
            Addresses addresses,
            Authenticator authenticator,
            ServerCertificate certificate,
            LocalServer server)
            throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "shutdown"));
        ServerLog.start();
        keepNativeLibrariesInFolder();
        Database database = Database.sqlite(folder.catalog());
        started.push(database);
        Lake lake = new Lake(new Catalog(database), new ObjectStore(folder.lake()), settings.lake());
        // The catalog lies in the folder that we have locked, so whoever held a lease has gone.
        lake.catalog().wals().expireLeases();

        Ingester ingester = new Ingester(lake, settings.ingester(), folder.root(), server.httpUrl(), Clock.systemUTC());
        started.push(ingester);
        started.push(new HttpServer(
                List.of(addresses.http(), addresses.grpc()),
                authenticator,
                () -> ready,
                routes -> IngestRoutes.register(routes, ingester)));
        TrinoHost.start(
                new TrinoHost.Options(addresses.sql(), certificate, folder.run().resolve("trino"), settings.trino()),
                lake,
                ingester,
                authenticator);
        server.announce(folder);
        started.push(() -> Files.deleteIfExists(folder.localServer()));
        ready = true;
    }

    private void keepNativeLibrariesInFolder() throws IOException {
        // These unpack a native library at each start, and only an orderly exit of the JVM would remove it.
        String unpacked =
                Files.createDirectories(folder.run().resolve("native")).toString();
        List.of("org.sqlite.tmpdir", "aircompressor.tmpdir")
                .forEach(property -> System.getProperties().putIfAbsent(property, unpacked));
    }

    /** Exits with 0 only if every acknowledged row is published. A start that failed keeps its own status. */
    private void stop() {
        boolean wasReady = ready;
        ready = false;
        boolean clean = true;
        for (AutoCloseable part : started) {
            try {
                part.close();
            } catch (Exception e) {
                errors.println(
                        "o2: Stopping without having published everything; the next start takes it from the WAL: "
                                + e.getMessage());
                clean = false;
            }
        }
        if (wasReady) {
            Runtime.getRuntime().halt(clean ? 0 : 1);
        }
    }
}
