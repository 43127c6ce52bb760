package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import com.google.common.primitives.Doubles;
import io.o2lake.testing.Eventually;
import io.o2lake.testing.Needs;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus scrapes a target and writes to us. Then both are asked the same. */
@ExtendWith(SharedServer.class)
final class TestPrometheus {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String BASE = "/api/scraped/prometheus";
    private static final int INTERVAL_MILLIS = 200;
    private static final int SCRAPES = 2 * ScrapeTarget.SCRAPE_OF_RESET;
    private static final List<String> QUERIES = List.of(
            "up",
            "shop_Queue_length",
            "timestamp(shop_Queue_length)",
            "{__name__=~'shop_wait.*', le!='0.5'}",
            "rate(shop_requests_total[2s])",
            "sum by (path) (irate(shop_requests_total{code=~'2..|5..'}[2s]))",
            "sum(increase(shop_requests_total{code='500'}[2s])) / sum(increase(shop_requests_total[2s])) * 100",
            "topk(2, sum without (code) (rate(shop_requests_total[2s])))",
            "resets(shop_requests_total[1m]) > 0",
            "histogram_quantile(0.6, sum by (le) (rate(shop_wait_seconds_bucket[2s])))",
            "rate(shop_wait_seconds_sum[2s]) / rate(shop_wait_seconds_count[2s])",
            "shop_requests_total * on (instance) group_left (version) shop_build_info",
            "shop_requests_total - shop_requests_total offset 1s",
            "avg_over_time(shop_Queue_length{Queue!='print'}[1s])",
            "quantile_over_time(0.9, shop_requests_total[2s])",
            "max_over_time(sum(shop_requests_total)[2s:400ms])",
            "deriv(shop_requests_total[2s]) and on (path) (shop_requests_total / 1000 > 1000.1)",
            "stddev by (code) (shop_requests_total) or count(shop_Queue_length)",
            "count_values('value', round(shop_Queue_length, 5))",
            "label_replace(changes(shop_Queue_length[2s]), 'short', '$1', 'Queue', '(..).*')",
            "absent(shop_Queue_length{Queue='fax'})",
            "shop_basket_euros",
            "sum(rate(shop_basket_euros[2s]))",
            "histogram_sum(rate(shop_basket_euros[2s])) / histogram_count(rate(shop_basket_euros[2s]))");

    private final ServerProcess server;
    private final Tenants tenants;
    private final String prometheusAddress =
            "127.0.0.1:" + ServerProcess.Ports.free().http();
    private Tenants.Login viewer;

    TestPrometheus(ServerProcess server) throws Exception {
        this.server = server;
        this.tenants = Tenants.on(server);
    }

    @Test
    void testSameAnswers(@TempDir Path folder) throws Exception {
        Path program = Needs.program("prometheus", Stream.empty(), "Debian's prometheus");
        Tenants.Login sender = tenants.addToken("scraped", "prometheus");
        viewer = tenants.addUser("scraped", "grafana", "viewer", "*");
        try (ScrapeTarget target = new ScrapeTarget()) {
            Path configuration = Files.writeString(folder.resolve("prometheus.yml"), """
                    global: {scrape_interval: %1$sms}
                    scrape_configs:
                      - {job_name: shop, static_configs: [targets: ['%2$s']]}
                      - {job_name: basket, metrics_path: /native, static_configs: [targets: ['%2$s']]}
                    remote_write:
                      - url: %3$s/api/v1/write
                        basic_auth: {username: '%4$s', password: '%5$s'}
                        send_exemplars: true
                        send_native_histograms: true
                        queue_config: {batch_send_deadline: 200ms}
                        metadata_config: {send_interval: 1s}
                    """.formatted(
                            INTERVAL_MILLIS, target.address(), server.url() + BASE, sender.user(), sender.secret()));
            Process prometheus = start(
                    folder.resolve("prometheus.out"),
                    program.toString(),
                    "--config.file=" + configuration,
                    "--storage.tsdb.path=" + folder.resolve("data"),
                    "--web.listen-address=" + prometheusAddress,
                    "--scrape.discovery-reload-interval=100ms",
                    "--enable-feature=exemplar-storage,native-histograms");
            try {
                compare(folder);
            } finally {
                prometheus.destroyForcibly().onExit().join();
            }
        }
    }

    private void compare(Path folder) throws Exception {
        Eventually.succeeds(() -> assertThat(ours("query?query=" + encode("min(sum_over_time(up[5m]))"))
                        .at("/result/0/value/1")
                        .asInt())
                .isGreaterThan(SCRAPES));
        long end = endBetweenSamples();
        Eventually.succeeds(() -> assertThat(ours("query?query=" + encode("min(timestamp(up))"))
                        .at("/result/0/value/1")
                        .asDouble())
                .isGreaterThan(end / 1000.0 + 0.5));
        String range = "&start=%s&end=%s".formatted(seconds(end - 150 * INTERVAL_MILLIS), seconds(end));
        List<String> calls = new ArrayList<>();
        for (String query : QUERIES) {
            calls.add("query?query=" + encode(query) + "&time=" + seconds(end));
            calls.add("query_range?query=" + encode(query) + range + "&step=" + seconds(INTERVAL_MILLIS));
        }
        calls.add("query?query=" + encode("{job=~'.+'}[5m]") + "&time=" + seconds(end));
        calls.add("query_exemplars?query=" + encode("rate(shop_wait_seconds_bucket[1m])") + range);
        calls.add("series?match%5B%5D=shop_Queue_length&match%5B%5D=up" + range);
        calls.add("labels?" + range);
        calls.add("label/__name__/values?" + range);
        calls.add("label/path/values?match%5B%5D=shop_requests_total" + range);
        calls.add("metadata?metric=shop_requests");
        calls.add("format_query?query=" + encode(String.join(" or ", QUERIES)));
        assertSameAnswers(calls);
        server.flush();
        assertSameAnswers(calls);
        System.out.printf("%s calls gave Prometheus's answers, from fresh samples and from files%n", calls.size());

        String at = "--time=" + seconds(end);
        String from = "--start=" + seconds(end - 25 * INTERVAL_MILLIS);
        String to = "--end=" + seconds(end);
        assertSameFromPromtool(
                folder, List.of("instant", at), "sum by (code) (last_over_time(shop_requests_total[5m]))");
        assertSameFromPromtool(folder, List.of("range", from, to, "--step=1s"), "shop_Queue_length");
        assertSameFromPromtool(folder, List.of("series", "--match=shop_Queue_length"));
        assertSameFromPromtool(folder, List.of("labels"), "path");

        viewer = tenants.addUser("scraped", "queues", "viewer", "shop_queue*");
        assertThat(ours("label/__name__/values").toString()).isEqualTo("[\"shop_Queue_length\"]");
        assertThat(ours("query?query=" + encode("{job='shop'}[5m]") + "&time=" + seconds(end))
                        .findValuesAsText("__name__"))
                .containsOnly("shop_Queue_length");
        for (String call : List.of(
                "label/path/values",
                "series?match%5B%5D=up",
                "metadata?metric=shop_requests",
                "query_exemplars?query=shop_wait_seconds_bucket")) {
            assertThat(ours(call)).as(call).isEmpty();
        }
    }

    /** Prometheus 2 includes a range's start and Prometheus 3 does not, so no range may start at a sample. */
    private long endBetweenSamples() throws Exception {
        long now = System.currentTimeMillis();
        Set<Long> taken = new HashSet<>(Set.of(0L));
        for (JsonNode series : theirs("query?query=" + encode("up[5m]")).get("result")) {
            series.get("values")
                    .forEach(sample -> taken.add(Math.round(sample.get(0).asDouble() * 1000) % INTERVAL_MILLIS));
        }
        return LongStream.iterate(now - 1000, time -> time - 1)
                .filter(time -> !taken.contains(time % INTERVAL_MILLIS))
                .findFirst()
                .orElseThrow();
    }

    private void assertSameAnswers(List<String> calls) throws Exception {
        for (String call : calls) {
            JsonNode expected = theirs(call);
            // On a busy machine a scrape can fail, and leave nothing at one instant.
            if (expected.isContainerNode() && !call.startsWith("query?")) {
                assertThat(expected.has("result") ? expected.get("result") : expected)
                        .as(call)
                        .isNotEmpty();
            }
            assertSame(call, ours(call), expected);
        }
    }

    /** But for rounding, and for the order of series. */
    private static void assertSame(String where, JsonNode actual, JsonNode expected) {
        assertThat(actual.getNodeType()).as(where).isEqualTo(expected.getNodeType());
        assertThat(actual.size()).as("%s: %s for %s", where, actual, expected).isEqualTo(expected.size());
        Double number = expected.isTextual() ? Doubles.tryParse(expected.asText()) : null;
        if (expected.isObject()) {
            expected.forEachEntry((name, value) -> assertSame(where + " " + name, actual.path(name), value));
        } else if (expected.isArray()) {
            Comparator<JsonNode> order = Comparator.comparing(node ->
                    node.has("metric") ? node.get("metric").toString() : node.has("__name__") ? node.toString() : "");
            Streams.forEachPair(
                    actual.valueStream().sorted(order),
                    expected.valueStream().sorted(order),
                    (one, other) -> assertSame(where, one, other));
        } else if (number != null && Double.isFinite(number)) {
            assertThat(Double.parseDouble(actual.asText()))
                    .as(where)
                    .isCloseTo(number, within(1e-9 * Math.abs(number)));
        } else {
            assertThat(actual).as(where).isEqualTo(expected);
        }
    }

    private void assertSameFromPromtool(Path folder, List<String> before, String... after) throws Exception {
        String signed = server.url()
                .replace(
                        "//",
                        "//" + viewer.user() + ":" + encode(viewer.secret()).replace("+", "%20") + "@");
        List<List<String>> outputs = new ArrayList<>();
        for (String url : List.of(signed + BASE, "http://" + prometheusAddress)) {
            Path out = folder.resolve("promtool.out");
            String program = Needs.program("promtool", Stream.empty(), "Debian's promtool")
                    .toString();
            Process promtool = start(
                    out,
                    Stream.of(List.of(program, "query"), before, List.of(url), List.of(after))
                            .flatMap(List::stream)
                            .toArray(String[]::new));
            try {
                assertThat(promtool.waitFor(Launcher.PATIENCE) && promtool.exitValue() == 0)
                        .as(Files.readString(out))
                        .isTrue();
            } finally {
                promtool.destroyForcibly();
            }
            outputs.add(Files.readAllLines(out));
        }
        assertThat(outputs.getFirst()).hasSizeGreaterThan(1).containsExactlyInAnyOrderElementsOf(outputs.getLast());
    }

    private static Process start(Path out, String... command) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(out.toFile());
        builder.environment().clear();
        return builder.start();
    }

    private JsonNode ours(String call) throws Exception {
        return data(viewer.sign(server.anonymousRequest(BASE + "/api/v1/" + call)));
    }

    private JsonNode theirs(String call) throws Exception {
        return data(HttpRequest.newBuilder(URI.create("http://" + prometheusAddress + "/api/v1/" + call)));
    }

    private JsonNode data(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> reply = server.send(request);
        ServerProcess.succeed(reply);
        return JSON.readTree(reply.body()).required("data");
    }

    private static String seconds(long millis) {
        return BigDecimal.valueOf(millis, 3).toPlainString();
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
