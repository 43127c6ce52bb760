package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestSearchApi {
    private static final long SECOND = 1_000_000;
    private static final int ROWS = 2560;

    private final long start = Instant.now()
                    .truncatedTo(ChronoUnit.HOURS)
                    .minus(Duration.ofDays(1))
                    .getEpochSecond()
            * SECOND;
    private final long end = start + ROWS / 4 * SECOND;
    private final ServerProcess server;
    private final SearchApi api;

    /** Four rows a second, so that rows lie on the edges of slices and have equal times. The last half is not published. */
    TestSearchApi(ServerProcess server) throws Exception {
        this.server = server;
        this.api = new SearchApi(server);
        send(0, ROWS / 2);
        server.flush();
        send(ROWS / 2, ROWS);
    }

    private void send(int from, int to) throws Exception {
        server.ingest(
                "searched",
                IntStream.range(from, to)
                        .mapToObj(n ->
                                "{\"_timestamp\":%s,\"n\":%s,\"level\":\"%s\",\"hostname\":\"host'%s\",\"log\":\"%s %s\"}"
                                        .formatted(
                                                start + n / 4 * SECOND,
                                                n,
                                                n % 5 == 0 ? "error" : "info",
                                                n % 2,
                                                n % 97 == 0 ? "rare" : "usual",
                                                "x".repeat(500)))
                        .collect(joining("\n")));
    }

    private static String base64(String text) {
        return Base64.getUrlEncoder().encodeToString(text.getBytes(UTF_8)).replace('=', '.');
    }

    @Test
    void testPagesAndCounts() throws Exception {
        ObjectNode request = SearchApi.request(
                        base64("SELECT n FROM searched WHERE level = 'error' AND log <> '???>>>'"), start, end)
                .put("encoding", "base64");
        assertThat(api.search(request).path("total").asInt()).isEqualTo(ROWS / 5);

        request.withObjectProperty("query").put("from", 1).put("size", 2);
        JsonNode page = api.search(request);
        assertThat(SearchApi.numbers(page)).containsExactly(ROWS - 10L, ROWS - 15L);
        assertThat(page.toString()).contains("\"total\":2,\"from\":1,\"size\":2", "\"is_partial\":false");
        assertThat(server.column("SELECT user || ' ' || source FROM system.runtime.queries WHERE query_id = '%s'"
                        .formatted(page.path("trace_id").asText())))
                .containsExactly(server.user() + " search-api");

        request.withObjectProperty("query").put("track_total_hits", true);
        assertThat(api.search(request).path("total").asInt()).isEqualTo(ROWS / 5);
        assertThat(api.search(SearchApi.request("SELECT n FROM searched", start, end))
                        .path("total")
                        .asInt())
                .isEqualTo(1000);
    }

    @Test
    void testAStreamedSearchIsThePlainOne() throws Exception {
        Random random = new Random(9);
        for (String sql : List.of(
                "SELECT * FROM searched LIMIT 5000",
                "SELECT n FROM searched WHERE match_all('rare')",
                "SELECT n FROM searched ORDER BY _timestamp LIMIT 170",
                "SELECT histogram(_timestamp) k, level, count(*) c FROM searched GROUP BY k, level ORDER BY k DESC, level",
                "SELECT histogram(_timestamp, '7 second', '+05:45') k, count(DISTINCT level) c, max(n) m FROM searched GROUP BY 1 HAVING c > 1 ORDER BY 1 LIMIT 40")) {
            for (int round = 0; round < 3; round++) {
                ObjectNode request = round == 0
                        ? SearchApi.request(sql, start, end)
                        : SearchApi.request(
                                sql, start + random.nextLong(100 * SECOND), end - random.nextLong(100 * SECOND));
                List<SearchApi.Event> events = api.stream(request);
                assertThat(SearchApi.hits(events))
                        .as("%s", request)
                        .isNotEmpty()
                        .isEqualTo(
                                api.search(request).path("hits").valueStream().toList());
                assertThat(events)
                        .filteredOn(event -> event.name().equals("search_response_metadata"))
                        .hasSizeGreaterThan(1);
                assertThat(events)
                        .endsWith(
                                new SearchApi.Event("progress", "{\"percent\":100}"),
                                new SearchApi.Event("", "[[DONE]]"));
            }
        }
        for (String sql : List.of(
                "SELECT level, count(*) c FROM searched GROUP BY level ORDER BY c",
                "SELECT n, row_number() OVER (ORDER BY n) r FROM searched ORDER BY _timestamp DESC, n LIMIT 100",
                "SELECT histogram(_timestamp + INTERVAL '3 second') k, count(*) c FROM searched GROUP BY k ORDER BY k",
                "SELECT n FROM searched WHERE n IN (SELECT max(n) FROM searched)",
                "SELECT n FROM searched LIMIT 10 OFFSET 100")) {
            ObjectNode request = SearchApi.request(sql, start, end);
            assertThat(SearchApi.hits(api.stream(request)))
                    .as(sql)
                    .isNotEmpty()
                    .isEqualTo(api.search(request).path("hits").valueStream().toList());
        }
    }

    @Test
    void testAQueryEndsWithItsClientOrItsTime() throws Exception {
        ObjectNode slow = SearchApi.request(
                "SELECT max(a.n * b.n * c.n * d.n) AS endless FROM searched a, searched b, searched c, searched d",
                start,
                end);
        Callable<List<Object>> states = () -> server.column(
                "SELECT state FROM system.runtime.queries WHERE source = 'search-api' AND query LIKE '%endless%' AND \"end\" IS NULL");
        for (String route : List.of("_search", "_search_stream")) {
            try (HttpClient client =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
                Future<?> call = client.sendAsync(
                        server.request("/api/default/" + route)
                                .POST(HttpRequest.BodyPublishers.ofString(slow.toString()))
                                .build(),
                        HttpResponse.BodyHandlers.discarding());
                Await.until("it runs", () -> states.call().equals(List.of("RUNNING")));
                call.cancel(true);
                client.shutdownNow();
            }
            Await.until("it is stopped", () -> states.call().isEmpty());
        }
        List<SearchApi.Event> events = api.stream(slow.put("timeout", 1));
        assertThat(events.get(events.size() - 2).json().path("code").asInt()).isEqualTo(20010);
    }

    @Test
    void testAround() throws Exception {
        long key = start + 100 * SECOND;
        assertThat(SearchApi.numbers(api.get("searched/_around?size=5&key=" + key)))
                .containsExactly(402L, 401L, 400L, 399L, 398L);

        JsonNode record = api.search(SearchApi.request("SELECT *, _seq FROM searched WHERE n = 402", start, end))
                .at("/hits/0");
        assertThat(SearchApi.numbers(
                        SearchApi.parse(server.call("POST", "/api/default/searched/_around?size=4", record.toString())
                                .body())))
                .containsExactly(404L, 402L, 400L, 398L);
    }

    @Test
    void testValues() throws Exception {
        String values = "searched/_values?start_time=%s&end_time=%s&".formatted(start, start + 5 * SECOND);
        assertThat(api.get(values + "fields=level,absent&size=5").path("hits").toString())
                .isEqualTo("""
                [{"field":"level","values":[{"zo_sql_key":"info","zo_sql_num":16},{"zo_sql_key":"error","zo_sql_num":4}]},{"field":"absent","values":[]}]""");
        String narrowed = "fields=n&keyword=1&no_count=true&size=2&filter=hostname%3Dhost%271,other&sql="
                + base64("SELECT * FROM searched s WHERE s.level = 'info' OR n = 0");
        assertThat(api.get(values + narrowed).findValuesAsText("zo_sql_key")).containsExactly("1", "11");

        assertThat(api.get(values + "fields=level&filter=" + URLEncoder.encode("level\" <> '' OR \"level=x", UTF_8))
                        .path("code")
                        .asInt())
                .isEqualTo(20004);
        assertThat(api.get(values + "fields=level&filter=" + URLEncoder.encode("level=') OR ('' = '", UTF_8))
                        .findValues("zo_sql_key"))
                .isEmpty();
    }

    @Test
    void testATailSendsEachNewRowOnce() throws Exception {
        server.ingest("tailed", "{\"n\":0,\"level\":\"error\"}");
        try (HttpClient client = HttpClient.newHttpClient();
                Stream<String> lines = client.send(
                                server.request("/api/default/tailed/_tail?sql="
                                                + base64("SELECT * FROM tailed WHERE level = 'error'"))
                                        .build(),
                                HttpResponse.BodyHandlers.ofLines())
                        .body()) {
            Iterator<List<Long>> polls = lines.filter(line -> line.startsWith("data: "))
                    .map(line -> SearchApi.numbers(SearchApi.parse(line.substring("data: ".length()))))
                    .filter(numbers -> !numbers.isEmpty())
                    .iterator();
            server.ingest("tailed", "{\"n\":1,\"level\":\"error\"} {\"n\":2,\"level\":\"info\"}");
            assertThat(polls.next()).containsExactly(1L);
            server.flush();
            server.ingest(
                    "tailed",
                    "{\"n\":3,\"level\":\"error\",\"_timestamp\":\"%s\"}"
                            .formatted(Instant.now().minusSeconds(600)));
            assertThat(polls.next()).containsExactly(3L);
        }
    }

    @Test
    void testASearchHasItsCallersRights() throws Exception {
        Tenants tenants = Tenants.on(server);
        tenants.call(tenants.login(Who.ROOT), "POST", "/api/acme/ledger/_json", "{'n':1}");
        try {
            String request = SearchApi.request("SELECT n FROM ledger WHERE n = 'one' OR n = 1", 0, 0)
                    .toString();
            Map<Who, String> expected = Map.of(Who.VIEWER, "is no number", Who.LIMITED, "does not exist");
            for (Map.Entry<Who, String> answer : expected.entrySet()) {
                assertThat(server.send(tenants.login(answer.getKey())
                                        .sign(server.anonymousRequest("/api/acme/_search"))
                                        .POST(HttpRequest.BodyPublishers.ofString(request)))
                                .body())
                        .contains(answer.getValue());
            }
        } finally {
            tenants.call(tenants.login(Who.ROOT), "DELETE", "/api/acme/streams/ledger", "");
        }
    }
}
