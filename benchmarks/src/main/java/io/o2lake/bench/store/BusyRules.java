package io.o2lake.bench.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Rules that run each minute, no two alike, on the stream {@code live} and on metrics that it sends. A webhook takes their notices. */
public final class BusyRules implements AutoCloseable {
    public static final String STREAM = "live";

    private static final int HOSTS = 200;
    private static final List<String> WORDS =
            List.of("timeout", "failed", "retry", "connection", "slow", "request", "denied");

    private final Http http;
    private final HttpServer webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final LongAdder notices = new LongAdder();

    BusyRules(Http http) throws IOException {
        this.http = http;
        webhook.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                notices.increment();
                exchange.sendResponseHeaders(204, -1);
            }
        });
        webhook.start();
    }

    /** Of each twenty, fifteen are alerts in SQL, three in PromQL, one records and one turns logs into a counter. */
    public void create(int count) throws IOException, InterruptedException {
        post(
                "alerts/destinations",
                Map.of(
                        "name",
                        "hook",
                        "default",
                        true,
                        "url",
                        "http://127.0.0.1:" + webhook.getAddress().getPort()));
        for (int index = 0; index < count; index++) {
            String name = "rule_" + index;
            String word = WORDS.get(index % WORDS.size());
            String series = "bench_requests_total{host=~'h%s.*'}".formatted(index % 19 + 1);
            post(
                    "rules",
                    switch (index % 20) {
                        case 0, 1, 2, 3, 4, 5 ->
                            alert(
                                    name,
                                    "* FROM live WHERE match_all('%s') AND duration_ms > %s".formatted(word, index),
                                    Map.of("threshold", "> 2000"));
                        case 6, 7, 8, 9, 10 ->
                            alert(
                                    name,
                                    "* FROM live WHERE level = 'error' AND duration_ms > " + index,
                                    Map.of("threshold", "> 500", "group_by", "service"));
                        case 11, 12, 13, 14 ->
                            alert(
                                    name,
                                    "service, avg(duration_ms) AS took FROM live WHERE duration_ms < %s GROUP BY 1"
                                            .formatted(5000 + index),
                                    Map.of("threshold", "> " + (700 + index), "group_by", "service", "value", "took"));
                        case 15, 16, 17 ->
                            Map.of("alert", name, "expr", "rate(%s[5m]) > %s".formatted(series, index), "for", "2m");
                        case 18 -> Map.of("record", "bench:" + name, "expr", "sum(rate(%s[5m]))".formatted(series));
                        default ->
                            Map.of(
                                    "derive", name,
                                    "sql",
                                            "SELECT service, count(*) AS n FROM live WHERE duration_ms > %s GROUP BY 1"
                                                    .formatted(index),
                                    "counters", Map.of("n", "bench_%s_total".formatted(name)));
                    });
        }
    }

    private static Map<String, Object> alert(String name, String select, Map<String, Object> more) {
        return ImmutableMap.<String, Object>builder()
                .put("alert", name)
                .put("sql", "SELECT " + select)
                .put("period", "5m")
                .putAll(more)
                .buildOrThrow();
    }

    public void deleteAll() throws IOException, InterruptedException {
        for (JsonNode rule : list()) {
            http.call("DELETE", "/api/default/rules/" + rule.get("id").asText());
        }
    }

    /** One scrape's worth. */
    public void sendSamples() throws IOException, InterruptedException {
        long seconds = Instant.now().getEpochSecond();
        post(
                "ingest/metrics/_json",
                IntStream.range(0, HOSTS)
                        .mapToObj(host ->
                                Map.of("__name__", "bench_requests_total", "host", "h" + host, "value", seconds * host))
                        .toList());
    }

    /** How many rules are in each state. */
    public Multiset<String> states() throws IOException, InterruptedException {
        Multiset<String> states = TreeMultiset.create();
        list().forEach(rule -> states.add(rule.get("state").asText()));
        return states;
    }

    /** The longest that any has not run. */
    public Duration longestRest() throws IOException, InterruptedException {
        Instant now = Instant.now();
        return Duration.between(
                list().valueStream()
                        .map(rule -> Instant.parse(rule.path("ran_at").asText(Instant.EPOCH.toString())))
                        .min(Instant::compareTo)
                        .orElse(now),
                now);
    }

    private JsonNode list() throws IOException, InterruptedException {
        return Http.JSON.readTree(http.call("GET", "/api/default/rules")).get("list");
    }

    public long notices() {
        return notices.sum();
    }

    private void post(String path, Object body) throws IOException, InterruptedException {
        http.callJson("POST", "/api/default/" + path, Http.JSON.writeValueAsString(body));
    }

    @Override
    public void close() {
        webhook.stop(0);
    }
}
