package io.o2lake.bench.store;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Consumer;
import okhttp3.Credentials;

/** The product, started through its launcher on free loopback ports and an empty temporary folder. */
public final class O2Server implements AutoCloseable {
    /** @param settings each as {@code key=value} */
    public record Launch(List<String> settings, boolean keepData) {}

    private static final String USER = "bench@example.com";
    /** Long, because the launcher may have to build first. */
    private static final Duration START_TIMEOUT = Duration.ofMinutes(10);

    private static final Duration STOP_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
    private static final int LOG_LINES_SHOWN = 40;

    private final String password = "Bench-" + UUID.randomUUID();
    private final Thread stopOnInterrupt = new Thread(this::stop);
    private final boolean keepData;
    private final Path folder;
    private final Path dataFolder;
    private final int sqlPort;
    private final URI url;
    private final Http http;
    private final ProcessBuilder launcher;
    private volatile Process process;

    private O2Server(Launch launch, Optional<Path> data) throws IOException {
        String checkout = System.getProperty("o2.home");
        checkArgument(checkout != null, "o2.home is not set; run this with ./o2 bench");
        keepData = launch.keepData();
        folder = Files.createTempDirectory("o2-bench-");
        dataFolder = data.orElse(folder.resolve("data"));
        List<String> command =
                new ArrayList<>(List.of(Path.of(checkout, "o2").toAbsolutePath().toString(), "start"));
        command.addAll(List.of("--data-dir", dataFolder().toString()));
        int httpPort;
        // Held together, so that the three differ.
        try (ServerSocket forHttp = freePort();
                ServerSocket forGrpc = freePort();
                ServerSocket forSql = freePort()) {
            httpPort = forHttp.getLocalPort();
            sqlPort = forSql.getLocalPort();
            command.addAll(List.of("--http-port", Integer.toString(httpPort)));
            command.addAll(List.of("--grpc-port", Integer.toString(forGrpc.getLocalPort())));
            command.addAll(List.of("--sql-port", Integer.toString(sqlPort)));
        }
        // Replaced files would otherwise count as stored for two hours.
        command.addAll(List.of("--set", "compactor.delete-grace=0s"));
        launch.settings().forEach(setting -> command.addAll(List.of("--set", setting)));

        launcher = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log().toFile());
        launcher.environment().put("ZO_ROOT_USER_EMAIL", USER);
        launcher.environment().put("ZO_ROOT_USER_PASSWORD", password);
        try {
            process = launcher.start();
        } catch (IOException e) {
            Folders.delete(folder);
            throw e;
        }
        url = URI.create("http://127.0.0.1:" + httpPort);
        http = new Http(url, headers());
    }

    public static O2Server start(Launch launch) throws IOException, InterruptedException {
        return start(launch, Optional.empty());
    }

    /** A data folder that is given is the caller's to delete. */
    static O2Server start(Launch launch, Optional<Path> data) throws IOException, InterruptedException {
        O2Server server = new O2Server(launch, data);
        Runtime.getRuntime().addShutdownHook(server.stopOnInterrupt);
        try {
            server.awaitReady();
            return server;
        } catch (IOException | InterruptedException e) {
            server.close();
            throw e;
        }
    }

    /** Leaves every cache empty. */
    void restart() throws IOException, InterruptedException {
        restart(Process::destroy);
    }

    void restart(Consumer<Process> stop) throws IOException, InterruptedException {
        stop.accept(process);
        process.waitFor();
        process = launcher.start();
        awaitReady();
    }

    public URI url() {
        return url;
    }

    /** Those that sign in as root. */
    public Map<String, String> headers() {
        return Map.of("Authorization", Credentials.basic(USER, password));
    }

    Http http() {
        return http;
    }

    /** The launcher replaces itself with the JVM, so the child is the server. */
    public MeteredProcess process() {
        return new MeteredProcess(process.pid());
    }

    public Path dataFolder() {
        return dataFolder;
    }

    /** Returns once the records are in files. */
    public void publish(String stream, byte[] ndjson) throws IOException, InterruptedException {
        http.call("POST", "/api/default/" + stream + "/_multi", Http.NDJSON_TYPE, ndjson);
        http.call("PUT", "/node/flush");
    }

    public Connection connect() throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("user", USER);
        properties.setProperty("password", password);
        properties.setProperty("SSL", "true");
        properties.setProperty(
                "SSLTrustStorePath", dataFolder().resolve("tls/certificate.pem").toString());
        properties.setProperty("timezone", "UTC");
        return DriverManager.getConnection("jdbc:trino://127.0.0.1:" + sqlPort + "/openobserve/default", properties);
    }

    @Override
    public void close() throws IOException {
        Runtime.getRuntime().removeShutdownHook(stopOnInterrupt);
        if (!process.isAlive()) {
            List<String> lines =
                    new String(Files.readAllBytes(log()), UTF_8).lines().toList();
            System.err.println("The server exited with status " + process.exitValue() + ". Its last output:");
            lines.stream().skip(Math.max(0, lines.size() - LOG_LINES_SHOWN)).forEach(System.err::println);
        }
        stop();
    }

    private void awaitReady() throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        while (!http.isOk("/healthz")) {
            if (!process.isAlive() || System.nanoTime() - startNanos > START_TIMEOUT.toNanos()) {
                throw new IOException("the server did not become ready");
            }
            Thread.sleep(POLL_INTERVAL);
        }
    }

    private void stop() {
        http.close();
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, STOP_TIMEOUT.toSeconds(), SECONDS)
                .join();
        process.destroyForcibly().onExit().join();
        if (keepData) {
            System.err.println("Kept the server's data and output in " + folder);
            return;
        }
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path log() {
        return folder.resolve("server.log");
    }

    static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }
}
