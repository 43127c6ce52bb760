package io.o2lake.bench.store;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A server of metrics that the benchmark starts on loopback, with its data in a given folder. */
public abstract class MetricStore implements AutoCloseable {
    private static final Duration IDLE_WINDOW = Duration.ofSeconds(3);
    private static final int IDLE_PARTS = 30;

    public enum Name {
        O2,
        PROMETHEUS,
        VICTORIAMETRICS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Http http;
    private final MeteredProcess process;
    private final String api;

    private MetricStore(Http http, MeteredProcess process, String api) {
        this.http = http;
        this.process = process;
        this.api = api;
    }

    public static MetricStore start(Name name, Path folder, O2Server.Launch launch)
            throws IOException, InterruptedException {
        Files.createDirectories(folder);
        return switch (name) {
            case O2 -> new O2(O2Server.start(launch, Optional.of(folder)));
            case PROMETHEUS ->
                new Prometheus(
                        folder,
                        Child.start(
                                folder,
                                "/-/ready",
                                address -> List.of(
                                        "prometheus",
                                        "--config.file=/dev/null",
                                        "--storage.tsdb.path=" + folder.resolve("data"),
                                        "--web.listen-address=" + address,
                                        "--web.enable-remote-write-receiver",
                                        "--web.enable-admin-api")));
            // With its cache of results, a repeated query would not be computed. The others have none.
            case VICTORIAMETRICS ->
                new VictoriaMetrics(
                        folder,
                        Child.start(
                                folder,
                                "/health",
                                address -> List.of(
                                        "victoria-metrics",
                                        "-storageDataPath=" + folder.resolve("data"),
                                        "-httpListenAddr=" + address,
                                        "-search.disableCache")));
        };
    }

    public MeteredProcess process() {
        return process;
    }

    public void write(byte[] snappy) throws IOException, InterruptedException {
        http.call("POST", api + "/write", "application/x-protobuf", snappy);
    }

    /** The reply to a call of the Prometheus API, such as {@code /query?query=up}. */
    public String ask(String call) throws IOException, InterruptedException {
        return http.call("GET", api + call);
    }

    /** Returns once all samples are stored as they will stay, and the server rests. */
    public void settle() throws IOException, InterruptedException {
        compact();
        for (Duration before = Duration.ZERO;
                process.cpuTime().minus(before).compareTo(IDLE_WINDOW.dividedBy(IDLE_PARTS)) > 0; ) {
            before = process.cpuTime();
            Thread.sleep(IDLE_WINDOW);
        }
    }

    abstract void compact() throws IOException, InterruptedException;

    /** Samples and indexes, without any write-ahead log. */
    public abstract long storedBytes() throws IOException, InterruptedException;

    @Override
    public abstract void close() throws IOException;

    private static final class O2 extends MetricStore {
        private final O2Server server;

        O2(O2Server server) {
            super(server.http(), server.process(), "/api/default/prometheus/api/v1");
            this.server = server;
        }

        @Override
        void compact() throws IOException, InterruptedException {
            server.http().call("PUT", "/node/flush");
            server.http().call("PUT", "/node/compact");
        }

        @Override
        public long storedBytes() throws IOException {
            return Folders.totalBytes(server.dataFolder().resolve("lake"));
        }

        @Override
        public void close() throws IOException {
            server.close();
        }
    }

    private static final class Prometheus extends MetricStore {
        private final Path folder;
        private final Child child;

        Prometheus(Path folder, Child child) {
            super(child.http(), new MeteredProcess(child.process().pid()), "/api/v1");
            this.folder = folder;
            this.child = child;
        }

        /** It cuts blocks as samples come, and keeps the last hours in its head. */
        @Override
        void compact() {}

        /** A snapshot has the head as a block too. */
        @Override
        public long storedBytes() throws IOException, InterruptedException {
            child.http().call("POST", "/api/v1/admin/tsdb/snapshot");
            Path snapshots = folder.resolve("data/snapshots");
            long bytes = Folders.totalBytes(snapshots);
            Folders.delete(snapshots);
            return bytes;
        }

        @Override
        public void close() {
            child.stop();
        }
    }

    private static final class VictoriaMetrics extends MetricStore {
        private final Path folder;
        private final Child child;

        VictoriaMetrics(Path folder, Child child) {
            super(child.http(), new MeteredProcess(child.process().pid()), "/api/v1");
            this.folder = folder;
            this.child = child;
        }

        @Override
        void compact() throws IOException, InterruptedException {
            child.http().call("POST", "/internal/force_flush");
            child.http().call("POST", "/internal/force_merge");
        }

        @Override
        public long storedBytes() throws IOException {
            return Folders.totalBytes(folder.resolve("data/data")) + Folders.totalBytes(folder.resolve("data/indexdb"));
        }

        @Override
        public void close() {
            child.stop();
        }
    }

    private record Child(Process process, Http http) {
        static Child start(Path folder, String readyPath, Function<String, List<String>> command)
                throws IOException, InterruptedException {
            String address;
            try (ServerSocket free = O2Server.freePort()) {
                address = "127.0.0.1:" + free.getLocalPort();
            }
            Path log = folder.resolve("server.log");
            Child child = new Child(
                    new ProcessBuilder(command.apply(address))
                            .redirectErrorStream(true)
                            .redirectOutput(log.toFile())
                            .start(),
                    new Http(URI.create("http://" + address), Map.of("Content-Encoding", "snappy")));
            Runtime.getRuntime().addShutdownHook(new Thread(child::stop));
            while (!child.http.isOk(readyPath)) {
                if (child.process.waitFor(Duration.ofMillis(200))) {
                    throw new IOException(
                            "%s has exited: %s".formatted(command.apply(address).getFirst(), Files.readString(log)));
                }
            }
            return child;
        }

        void stop() {
            http.close();
            process.destroy();
            process.onExit().join();
        }
    }
}
