package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One {@code ./o2 start} on free loopback ports, which keeps its ports and data folder from start to start. */
final class ServerProcess implements AutoCloseable {
    record Ports(int http, int grpc, int sql) {
        static Ports free() throws IOException {
            try (ServerSocket http = listen();
                    ServerSocket grpc = listen();
                    ServerSocket sql = listen()) {
                return new Ports(http.getLocalPort(), grpc.getLocalPort(), sql.getLocalPort());
            }
        }

        static ServerSocket listen() throws IOException {
            return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        }

        List<String> startArguments(Path dataFolder) {
            return List.of(
                    "start",
                    "--data-dir=" + dataFolder,
                    "--http-port=" + http,
                    "--grpc-port=" + grpc,
                    "--sql-port=" + sql);
        }
    }

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Ports ports = Ports.free();
    private final Path dataFolder;
    private final Path log;
    private final Map<String, String> environment;
    private final ProcessBuilder command;
    private Process process;

    /** The data folder and the log go into {@code folder}. */
    ServerProcess(Path folder, Map<String, String> environment, String... arguments) throws IOException {
        this.dataFolder = folder.resolve("data");
        this.log = folder.resolve("server.log");
        this.environment = environment;
        this.command = Launcher.command(ports.startArguments(dataFolder))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.command().addAll(List.of(arguments));
        command.environment().putAll(environment);
    }

    /** Returns once {@code /healthz} says that the server is ready. */
    void start() throws IOException, InterruptedException {
        process = command.start();
        Instant deadline = Instant.now().plus(Launcher.PATIENCE);
        while (!isHealthy()) {
            assertThat(process.isAlive() && Instant.now().isBefore(deadline))
                    .as("the server starts:%n%s", log())
                    .isTrue();
            Thread.sleep(100);
        }
    }

    private boolean isHealthy() throws IOException, InterruptedException {
        try {
            return send(anonymousRequest("/healthz")).statusCode() == 200;
        } catch (ConnectException _) {
            return false;
        }
    }

    /** SIGKILL. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Sends SIGTERM, and returns the exit code. */
    int stop() throws InterruptedException {
        process.destroy();
        assertThat(process.waitFor(Launcher.PATIENCE)).as("the server stops").isTrue();
        return process.exitValue();
    }

    Ports ports() {
        return ports;
    }

    Path dataFolder() {
        return dataFolder;
    }

    /** What the latest start has printed. */
    String log() throws IOException {
        return Files.readString(log);
    }

    List<Path> dataFiles() throws IOException {
        try (Stream<Path> files = Files.walk(dataFolder.resolve("lake"))) {
            return files.filter(file -> file.toString().endsWith(".parquet"))
                    .sorted()
                    .toList();
        }
    }

    String user() {
        return environment.getOrDefault("ZO_ROOT_USER_EMAIL", "root@example.com");
    }

    String password() throws IOException {
        String given = environment.get("ZO_ROOT_USER_PASSWORD");
        return given != null
                ? given
                : Files.readString(dataFolder.resolve("root-password")).strip();
    }

    /** Runs a client command, such as {@code load}, against this server. */
    Launcher.Result run(byte[] input, String... arguments) throws IOException, InterruptedException {
        return Launcher.run(
                input,
                Stream.concat(Stream.of(arguments), Stream.of("--data-dir=" + dataFolder))
                        .toList());
    }

    Launcher.Result run(String... arguments) throws IOException, InterruptedException {
        return run(new byte[0], arguments);
    }

    HttpRequest.Builder anonymousRequest(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ports.http() + path))
                .timeout(Launcher.PATIENCE);
    }

    HttpRequest.Builder request(String path) throws IOException {
        byte[] credentials = (user() + ":" + password()).getBytes(UTF_8);
        return anonymousRequest(path)
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }

    HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    void ingest(String stream, String json) throws IOException, InterruptedException {
        succeed(request("/api/default/" + stream + "/_json").POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    void flush() throws IOException, InterruptedException {
        succeed(request("/node/flush").PUT(HttpRequest.BodyPublishers.noBody()));
    }

    private void succeed(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = send(request);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    }

    Connection connect(String user, String password) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:trino://127.0.0.1:%s/openobserve/default?SSL=true&timezone=UTC&SSLTrustStorePath=%s"
                        .formatted(
                                ports.sql(),
                                URLEncoder.encode(
                                        dataFolder
                                                .resolve("tls/certificate.pem")
                                                .toString(),
                                        UTF_8)),
                user,
                password);
    }

    List<List<Object>> query(String sql) throws IOException, SQLException {
        try (Connection connection = connect(user(), password())) {
            return query(connection, sql);
        }
    }

    static List<List<Object>> query(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getObject(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    List<Object> column(String sql) throws IOException, SQLException {
        return query(sql).stream().map(List::getFirst).toList();
    }

    @Override
    public void close() {
        if (process != null) {
            kill();
        }
        client.close();
    }
}
