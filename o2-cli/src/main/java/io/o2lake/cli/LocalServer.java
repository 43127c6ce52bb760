package io.o2lake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.o2lake.catalog.PinnedCertificates;
import io.o2lake.host.PrivateFiles;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/**
 * How the commands on a server's machine reach it. The server writes this, owner-only, into its data folder.
 *
 * @param httpFingerprint of the certificate at {@code httpUrl}; empty without TLS
 * @param jdbcUrl empty if the server takes no queries
 * @param secret signs in as the root user until the server stops, so that their own password is never written down
 * @param settings those that the server runs with, by which commands find its catalog and store
 */
public record LocalServer(
        long pid,
        String httpUrl,
        String httpFingerprint,
        String jdbcUrl,
        String certificate,
        String user,
        String secret,
        Map<String, String> settings) {
    private static final ObjectMapper JSON = new ObjectMapper();

    public static LocalServer find(DataFolder folder) throws IOException {
        return running(folder)
                .orElseThrow(() -> new CommandException(
                        "No server is ready in %s: run ./o2 start, or name its folder with --data-dir"
                                .formatted(folder.root())));
    }

    public static Optional<LocalServer> running(DataFolder folder) throws IOException {
        return Files.notExists(folder.localServer())
                ? Optional.empty()
                : Optional.of(JSON.readValue(Files.readString(folder.localServer()), LocalServer.class))
                        .filter(server -> ProcessHandle.of(server.pid()).isPresent());
    }

    public String sqlUrl() {
        if (jdbcUrl.isEmpty()) {
            throw new CommandException(
                    "The server at %s takes no queries: name a coordinator's folder".formatted(httpUrl));
        }
        return jdbcUrl;
    }

    /** Signs in to SQL as the root user, with more of the driver's properties. */
    public Connection connect(Map<String, String> more) throws SQLException {
        String url = sqlUrl();
        Properties properties = new Properties();
        properties.putAll(more);
        properties.setProperty("user", user);
        properties.setProperty("password", secret);
        properties.setProperty("SSL", "true");
        properties.setProperty("SSLTrustStorePath", certificate);
        // The certificate is the very one that the server uses, but an operator's may not name this address.
        properties.setProperty("SSLVerification", "CA");
        properties.setProperty("timezone", "UTC");
        return DriverManager.getConnection(url, properties);
    }

    public HttpClient newHttpClient() {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(PinnedCertificates.trusting(httpFingerprint::equals))
                .build();
    }

    /** As the root user. */
    public HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(httpUrl + path))
                .header(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString((user + ":" + secret).getBytes(UTF_8)));
    }

    public LocalServer withHttpFingerprint(String renewed) {
        return new LocalServer(pid, httpUrl, renewed, jdbcUrl, certificate, user, secret, settings);
    }

    public void announce(DataFolder folder) throws IOException {
        PrivateFiles.write(folder.localServer(), JSON.writeValueAsString(this));
    }

    @Override
    public String toString() {
        return httpUrl;
    }
}
