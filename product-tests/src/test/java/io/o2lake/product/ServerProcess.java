package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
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
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** One {@code ./o2 start} on free loopback ports, which keeps its ports and data folder from start to start. */
final class ServerProcess implements AutoCloseable {
    static final String TLS = "--set=http.tls.enabled=true";

    record Ports(int http, int grpc, int sql) {
        // The system offers a port again until its server listens, and a cluster takes many before any does.
        private static final Set<Integer> GIVEN_OUT = ConcurrentHashMap.newKeySet();

        static Ports free() throws IOException {
            return new Ports(freePort(), freePort(), freePort());
        }

        private static int freePort() throws IOException {
            while (true) {
                try (ServerSocket socket = listen()) {
                    if (GIVEN_OUT.add(socket.getLocalPort())) {
                        return socket.getLocalPort();
                    }
                }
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

    private final HttpClient client = newClient().build();

    private final Ports ports = Ports.free();
    private final Path dataFolder;
    private final Path log;
    private final Map<String, String> environment;

    private List<String> arguments;
    private volatile Process process;
    private HttpClient tlsClient;

    /** The data folder and the log go into {@code folder}. */
    ServerProcess(Path folder, Map<String, String> environment, String... arguments) throws IOException {
        this.dataFolder = Files.createDirectories(folder).resolve("data");
        this.log = folder.resolve("server.log");
        this.environment = environment;
        this.arguments = List.of(arguments);
    }

    /** For the starts to come. Of two values for a setting, the later wins. */
    void addArguments(String... more) {
        arguments = Stream.concat(arguments.stream(), Stream.of(more)).toList();
    }

    void start() throws IOException, InterruptedException {
        launch();
        awaitReady();
    }

    /** Starts them side by side, as a cluster's machines would. */
    static void startAll(List<ServerProcess> servers) throws IOException, InterruptedException {
        for (ServerProcess server : servers) {
            server.launch();
        }
        for (ServerProcess server : servers) {
            server.awaitReady();
        }
    }

    void launch() throws IOException {
        ProcessBuilder command = Launcher.command(ports.startArguments(dataFolder))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.command().addAll(arguments);
        command.environment().putAll(environment);
        process = command.start();
    }

    /** The launcher replaces itself with the server's JVM. */
    void awaitJvm() throws Exception {
        Await.until(
                "the launcher hands over",
                () -> process.info().command().orElse("").endsWith("/java"));
    }

    /** Returns once {@code /healthz} says that the server is ready. */
    void awaitReady() throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(Launcher.PATIENCE);
        while (!isHealthy()) {
            assertThat(process.isAlive() && Instant.now().isBefore(deadline))
                    .as("the server starts:%n%s", log())
                    .isTrue();
            Thread.sleep(100);
        }
    }

    private boolean isHealthy() throws IOException, InterruptedException {
        if (usesTls() && !Files.exists(certificate())) {
            return false;
        }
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
        return awaitExit();
    }

    int awaitExit() throws InterruptedException {
        assertThat(process.waitFor(Launcher.PATIENCE)).as("the server stops").isTrue();
        return process.exitValue();
    }

    Ports ports() {
        return ports;
    }

    String url() {
        return (usesTls() ? "https" : "http") + "://127.0.0.1:" + ports.http();
    }

    private boolean usesTls() {
        return arguments.contains(TLS);
    }

    private Path certificate() {
        return dataFolder.resolve("tls/certificate.pem");
    }

    private static HttpClient.Builder newClient() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY);
    }

    /** Trusts the server's own certificate as a shipper would be told to, and checks the name in it. */
    private synchronized HttpClient tlsClient() throws IOException {
        if (tlsClient == null) {
            try (InputStream pem = Files.newInputStream(certificate())) {
                KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
                trusted.load(null, null);
                trusted.setCertificateEntry(
                        "o2", CertificateFactory.getInstance("X.509").generateCertificate(pem));
                TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
                trust.init(trusted);
                SSLContext context = SSLContext.getInstance("TLS");
                context.init(null, trust.getTrustManagers(), null);
                tlsClient = newClient().sslContext(context).build();
            } catch (GeneralSecurityException e) {
                throw new IOException(e);
            }
        }
        return tlsClient;
    }

    /** Puts another certificate and key in the place of its own, and from then on trusts only that. */
    synchronized void renewCertificate(String certificatePem, String keyPem) throws IOException {
        Files.writeString(certificate().resolveSibling("key.pem"), keyPem);
        Files.writeString(certificate(), certificatePem);
        if (tlsClient != null) {
            tlsClient.close();
            tlsClient = null;
        }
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
        return HttpRequest.newBuilder(URI.create(url() + path)).timeout(Launcher.PATIENCE);
    }

    HttpRequest.Builder request(String path) throws IOException {
        byte[] credentials = (user() + ":" + password()).getBytes(UTF_8);
        return anonymousRequest(path)
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }

    HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpRequest built = request.build();
        return (built.uri().getScheme().equals("https") ? tlsClient() : client)
                .send(built, HttpResponse.BodyHandlers.ofString());
    }

    HttpResponse<String> call(String method, String path, String body) throws IOException, InterruptedException {
        return send(request(path).method(method, HttpRequest.BodyPublishers.ofString(body)));
    }

    HttpResponse<String> offer(String stream, String json) throws IOException, InterruptedException {
        return call("POST", "/api/default/" + stream + "/_json", json);
    }

    void ingest(String stream, String json) throws IOException, InterruptedException {
        succeed(offer(stream, json));
    }

    void flush() throws IOException, InterruptedException {
        succeed(call("PUT", "/node/flush", ""));
    }

    void compact() throws IOException, InterruptedException {
        succeed(call("PUT", "/node/compact", ""));
    }

    /** The samples of {@code /metrics}, by name and labels. */
    Map<String, Double> metrics() throws IOException, InterruptedException {
        HttpResponse<String> response = send(anonymousRequest("/metrics"));
        succeed(response);
        return response.body()
                .lines()
                .filter(line -> line.startsWith("o2_"))
                .collect(toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
    }

    static void succeed(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    }

    Connection connect(String user, String password) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:trino://127.0.0.1:%s/openobserve/default?SSL=true&timezone=UTC&SSLTrustStorePath=%s"
                        .formatted(ports.sql(), URLEncoder.encode(certificate().toString(), UTF_8)),
                user,
                password);
    }

    List<List<Object>> query(String sql) throws IOException, SQLException {
        try (Connection connection = connect(user(), password())) {
            return query(connection, sql);
        }
    }

    /** Returns how many rows the statement changed. */
    int update(String sql) throws IOException, SQLException {
        try (Connection connection = connect(user(), password());
                Statement statement = connection.createStatement()) {
            return statement.executeUpdate(sql);
        }
    }

    static List<List<Object>> query(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            return rows(result);
        }
    }

    static List<List<Object>> rows(ResultSet result) throws SQLException {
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

    List<Object> column(String sql) throws IOException, SQLException {
        return query(sql).stream().map(List::getFirst).toList();
    }

    @Override
    public void close() {
        if (process != null) {
            kill();
        }
        client.close();
        if (tlsClient != null) {
            tlsClient.close();
        }
    }
}
