package io.o2lake.gateway.streams;

import static io.airlift.slice.Slices.utf8Slice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.o2lake.catalog.Authenticator;
import io.o2lake.format.column.ColumnType;
import io.o2lake.http.HttpServer;
import io.o2lake.ingester.TestingLake;
import io.o2lake.ingester.protocol.IngestRoutes;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Filter;
import io.trino.spi.predicate.Domain;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A lake behind a real server. JSON is written with single quotes here. */
abstract class ServedLake {
    static final String APP = "app";
    static final String STREAMS = "/api/default/streams";

    /** Rows of this time share an hour however long a test takes. */
    final long micros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now().minus(Duration.ofDays(3)));

    private static final ObjectMapper JSON = new ObjectMapper();

    // A server takes two idle seconds to stop, for which the next test need not wait.
    private static final List<CompletableFuture<Void>> CLOSING = new ArrayList<>();

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private HttpServer server;

    TestingLake lake;
    String password = "word";

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        lake = new TestingLake(folder);
        server = new HttpServer(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                new Authenticator("root", List.of(password)),
                () -> true,
                routes -> {
                    IngestRoutes.register(routes, lake.ingester());
                    StreamRoutes.register(routes, lake.lake());
                });
    }

    @AfterEach
    void close() {
        client.shutdownNow();
        CLOSING.add(CompletableFuture.runAsync(server::close, Thread::startVirtualThread));
        lake.close();
    }

    @AfterAll
    static void awaitServers() {
        CLOSING.forEach(CompletableFuture::join);
    }

    static JsonNode json(String text) throws IOException {
        return JSON.readTree(text.replace('\'', '"'));
    }

    JsonNode call(String method, String path, String body, int status) throws IOException, InterruptedException {
        HttpResponse<String> reply = client.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
                        .header(
                                "Authorization",
                                "Basic " + Base64.getEncoder().encodeToString(("root:" + password).getBytes(UTF_8)))
                        .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode())
                .as("%s %s %.200s gave %s", method, path, body, reply.body())
                .isEqualTo(status);
        return JSON.readTree(reply.body());
    }

    JsonNode get(String path) throws IOException, InterruptedException {
        return call("GET", STREAMS + path, "", 200);
    }

    void create(String stream, String settings) throws IOException, InterruptedException {
        call("POST", STREAMS + "/" + stream, "{'settings':" + settings + "}", 200);
    }

    void change(String stream, String settings) throws IOException, InterruptedException {
        call("PUT", STREAMS + "/" + stream + "/settings", settings, 200);
    }

    /** Each record is given as its fields, without braces. */
    void ingest(String stream, List<String> records) throws IOException, InterruptedException {
        JsonNode reply = call(
                "POST",
                "/api/default/" + stream + "/_json",
                records.stream()
                        .map(fields -> "{'_timestamp':" + micros + "," + fields + "}")
                        .collect(joining(",", "[", "]")),
                200);
        assertThat(reply.at("/status/0/successful").asInt()).isEqualTo(records.size());
    }

    void publish(String stream, List<String> records) throws IOException, InterruptedException {
        ingest(stream, records);
        lake.flush();
    }

    static Filter is(String column, Object value) {
        ColumnType type = switch (value) {
            case Long _ -> ColumnType.BIGINT;
            case Double _ -> ColumnType.DOUBLE;
            default -> ColumnType.VARCHAR;
        };
        return new Filter.In(
                new Column(column, type),
                Domain.singleValue(type.sqlType(), value instanceof String text ? utf8Slice(text) : value));
    }

    static Filter matches(String words) {
        return new Filter.Matches(Column.TEXT, words, false);
    }

    /** The column {@code n} of the rows that pass. */
    List<String> select(String stream, Filter filter) throws IOException {
        return lake.column(lake.snapshot(stream), "n", filter);
    }
}
