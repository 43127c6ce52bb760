package io.o2lake.ingester;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.Snapshot;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.Watermark;
import io.o2lake.http.HttpServer;
import io.o2lake.ingester.protocol.IngestRoutes;
import io.o2lake.ingester.protocol.NodeRoutes;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.fresh.FreshRowsWire;
import io.o2lake.lake.fresh.RemoteFreshRows;
import io.o2lake.lake.scan.Filter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TestIngesterRoutes extends IngesterFixture {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final ClusterTokens TOKENS = new ClusterTokens("ours", Clock.systemUTC());
    private static final String ROOT = "Basic " + Base64.getEncoder().encodeToString("root:password".getBytes(UTF_8));

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private HttpServer server;
    private String url;

    @BeforeEach
    void listen() {
        server = new HttpServer(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                new Authenticator("root", List.of("password")),
                () -> true,
                routes -> {
                    IngestRoutes.register(routes, lake.ingester());
                    NodeRoutes.register(routes, lake.ingester(), TOKENS);
                });
        url = "http://127.0.0.1:" + server.port();
    }

    @AfterEach
    void stop() {
        client.shutdownNow();
        server.close();
    }

    @Test
    void repliesCountWhatWasStoredAndSayWhatWasNot() throws Exception {
        assertThat(post("/api/default/s/_json", "[{\"n\":1},{\"n\":2}]", 200)).isEqualTo(JSON.readTree("""
                {"code":200,"status":[{"name":"s","successful":2,"failed":0}]}"""));

        JsonNode mixed =
                post("/api/Default/S/_multi", "{\"n\":3}\n7\n{\"n\":4}\n", 200).at("/status/0");
        assertThat(mixed.get("successful").intValue()).isEqualTo(2);
        assertThat(mixed.get("failed").intValue()).isOne();
        assertThat(mixed.at("/refused/0/line").intValue()).isEqualTo(2);
        assertThat(mixed.get("error").textValue())
                .contains(mixed.at("/refused/0/reason").textValue());
        assertRows(1, 2, 3, 4);

        assertThat(post("/api/default/bad/_multi", "7\n8", 400).get("message").textValue())
                .startsWith("No record was stored");
        assertThat(post("/api/default/empty/_json", "[]", 200)
                        .at("/status/0/successful")
                        .toString())
                .isEqualTo("0");
        post("/api/default_traces/s/_json", "{\"n\":5}", 400);
        assertThat(call("POST", "/api/default/s/_json", "{\"n\":6}", "none").statusCode())
                .isEqualTo(401);
        assertRows(1, 2, 3, 4);

        post("/api/default/streams/_json", "{\"n\":7}", 200);
        assertThat(lake.column("streams", "n")).containsExactly("7");
        assertThat(lake.lake().catalog().streams().names("default"))
                .map(StreamName::name)
                .filteredOn(name -> !name.equals(RefusalSample.STREAM))
                .containsExactly("s", "streams");
    }

    @Test
    void aRefusalIsRetryableAndAnUnknownOutcomeClosesTheConnection() throws Exception {
        files.freeBytes = 0;
        HttpResponse<String> refused = call("POST", "/api/default/s/_json", "{\"n\":1}", ROOT);
        assertThat(refused.statusCode()).isEqualTo(503);
        assertThat(refused.headers().firstValue("Retry-After")).isPresent();
        files.freeBytes = Long.MAX_VALUE;
        failInWal(WatchedFiles.Action.SYNC);
        assertThatThrownBy(() -> call("POST", "/api/default/s/_json", "{\"n\":2}", ROOT))
                .isInstanceOf(IOException.class);
        assertThat(metrics())
                .containsEntry("o2_ingest_memory_bytes", 0.0)
                .containsEntry("o2_ingest_rows_accepted_total", 0.0);
    }

    @Test
    void flushPublishesAndTheMetricsFollow() throws Exception {
        post("/api/default/s/_multi", "{\"n\":1}\n{\"n\":2}", 200);
        lake.ingest("s", "7");
        Map<String, Double> before = metrics();
        assertThat(before)
                .containsEntry("o2_ingest_rows_accepted_total", 2.0)
                .containsEntry("o2_ingest_rows_refused_total", 1.0)
                .containsEntry("o2_wal_unpublished_rows", 2.0)
                .containsEntry("o2_wal_bytes", Files.size(segment()) - 8.0);
        assertThat(before.get("o2_ingest_memory_bytes")).isPositive();
        assertThat(before.get("o2_publication_lag_seconds")).isPositive();

        assertThat(call("PUT", "/node/flush", "", "none").statusCode()).isEqualTo(401);
        lake.store().failWrites = true;
        assertThat(call("PUT", "/node/flush", "", ROOT).statusCode()).isEqualTo(503);
        lake.store().failWrites = false;
        assertThat(call("PUT", "/node/flush", "", ROOT).statusCode()).isEqualTo(200);

        assertThat(publishedRows()).isEqualTo(2);
        assertThat(metrics())
                .containsEntry("o2_wal_unpublished_rows", 0.0)
                .containsEntry("o2_wal_bytes", 0.0)
                .containsEntry("o2_ingest_memory_bytes", 0.0)
                .containsEntry("o2_publication_lag_seconds", 0.0)
                .containsEntry("o2_publication_failures_total", 1.0);
    }

    @Test
    void freshRowsNeedATokenOfThisCluster() throws Exception {
        send(1);
        Snapshot snapshot = lake.snapshot("s");
        Watermark watermark = served(snapshot.watermarks().getFirst());
        String path = "%s/%s/%s/0/9".formatted(FreshRowsWire.PATH, watermark.walId(), watermark.streamId());
        assertThat(call("GET", path, "", "Bearer " + TOKENS.issue(path)).statusCode())
                .isEqualTo(200);
        for (String authorization : List.of("none", ROOT, "Bearer password", "Bearer " + TOKENS.issue(path + "9"))) {
            assertThat(call("GET", path, "", authorization).statusCode())
                    .as(authorization)
                    .isEqualTo(403);
        }
        assertThatThrownBy(() -> new RemoteFreshRows(new ClusterTokens("theirs", Clock.systemUTC())).read(watermark, 9))
                .hasMessageContaining("Only nodes of this cluster");
        assertThatThrownBy(() ->
                        new RemoteFreshRows(TOKENS).read(new Watermark(watermark.streamId(), "another", url, 0), 9))
                .hasMessageContaining("not in its data folder");
    }

    @Test
    void freshRowsComeInPagesAndEachOnceThoughAFlushFallsBetweenTwo() throws IOException {
        IntStream.range(0, 24).forEach(number -> lake.ingest("s", bulky(number, 1 << 20)));
        Snapshot snapshot = lake.snapshot("s");
        lake.ingest("s", "{\"n\":\"of a later schema\"}");
        FreshRows remote = new RemoteFreshRows(TOKENS);
        for (int flushAtPage : List.of(-1, 1)) {
            AtomicInteger pages = new AtomicInteger();
            List<String> rows = lake.column(snapshot, "n", new Filter.And(List.of()), new FreshRows() {
                @Override
                public Reply read(Watermark after, int version) throws IOException {
                    if (pages.getAndIncrement() == flushAtPage) {
                        publish(after);
                    }
                    return remote.read(served(after), version);
                }

                @Override
                public void publish(Watermark of) throws IOException {
                    remote.publish(served(of));
                }
            });
            assertThat(rows)
                    .isEqualTo(
                            IntStream.range(0, 24).mapToObj(Integer::toString).toList());
            assertThat(pages).hasValue(flushAtPage < 0 ? 3 : 2);
        }
    }

    private Watermark served(Watermark watermark) {
        return new Watermark(watermark.streamId(), watermark.walId(), url, watermark.publishedThrough());
    }

    private Map<String, Double> metrics() throws Exception {
        return call("GET", "/metrics", "", "none")
                .body()
                .lines()
                .filter(line -> line.startsWith("o2_"))
                .map(line -> line.split(" ", 2))
                .collect(toMap(sample -> sample[0], sample -> Double.valueOf(sample[1])));
    }

    private JsonNode post(String path, String body, int status) throws Exception {
        HttpResponse<String> response = call("POST", path, body, ROOT);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return JSON.readTree(response.body());
    }

    private HttpResponse<String> call(String method, String path, String body, String authorization) throws Exception {
        return client.send(
                HttpRequest.newBuilder(URI.create(url + path))
                        .header("Authorization", authorization)
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
