package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

@ExtendWith(SharedServer.class)
final class TestDerivedStreams {
    private static final Path SHIPPED = Path.of(System.getProperty("o2.checkout"), "etc", "shipped-rules");

    private final Instant start = Instant.now().truncatedTo(ChronoUnit.MINUTES).minus(Duration.ofMinutes(10));
    private final ServerProcess server;
    private final RulesApi api;

    TestDerivedStreams(ServerProcess server) throws IOException {
        this.server = server;
        this.api = new RulesApi(server, "derived");
    }

    @AfterEach
    void stop() throws Exception {
        api.deleteAll();
    }

    @Test
    void testLogsBecomeASummaryAndMetrics() throws Exception {
        api.call(
                "POST",
                "web/_json",
                IntStream.range(0, 300)
                        .mapToObj(second -> "{`_timestamp`:`%s`,`path`:`/%s`,`bytes`:%s}"
                                .formatted(start.plusSeconds(second), second % 2, second))
                        .collect(joining("\n")));
        String query =
                "`start`:`%s`,`sql`:`SELECT path, count(*) AS hits, max(bytes) AS largest FROM web GROUP BY path`"
                        .formatted(start);
        String summary = api.create(
                "{`derive`:`summary`,%s,`stream`:`Web-Summary`,`labels`:{`made_by`:`rule`}}".formatted(query));
        String metrics = api.create(
                "{`derive`:`metrics`,%s,`counters`:{`hits`:`web_hits_total`},`gauges`:{`largest`:`web_largest{unit='byte'}`}}"
                        .formatted(query));
        String buckets = api.create("""
                {`derive`:`buckets`,`start`:`%s`,`stream`:`web_buckets`,
                 `sql`:`SELECT histogram(_timestamp, '30 second', '+02:00') AS _timestamp, count(*) AS hits FROM web GROUP BY 1`}""".formatted(start));
        for (String id : List.of(summary, metrics, buckets)) {
            api.awaitThrough(id, start.plus(Duration.ofMinutes(8)));
            assertThat(api.doneThrough(id))
                    .as("it waits for late data")
                    .isBeforeOrEqualTo(Instant.now().minusSeconds(60));
        }

        assertThat(
                        server.query(
                                "SELECT to_unixtime(_timestamp), hits, largest, made_by FROM derived.web_summary WHERE path = '/1' ORDER BY 1"))
                .containsExactlyElementsOf(IntStream.range(0, 5)
                        .mapToObj(minute -> List.<Object>of(
                                (double) start.getEpochSecond() + 60 * minute, 30L, 60L * minute + 59, "rule"))
                        .toList());
        assertThat(server.query("SELECT to_unixtime(min(_timestamp)), count(*), max(hits) FROM derived.web_buckets"))
                .containsExactly(List.of((double) start.getEpochSecond(), 10L, 30L));
        assertThat(ask("sum(increase(web_hits_total[10m]))")).isEqualTo("300");
        assertThat(ask("max_over_time(web_largest{path='/0',unit='byte'}[10m])"))
                .isEqualTo("298");
    }

    @Test
    void testTheShippedRuleWritesTheServiceGraph() throws Exception {
        for (int call = 1; call <= 3; call++) {
            String trace = "%032x".formatted(call);
            Instant time = start.plusSeconds(50L * call);
            SentSpan.send(
                    server,
                    "derived",
                    "default",
                    new SentSpan(trace, 1, 9, "shop", "pay", 3, time, 20_000L * call, ""),
                    new SentSpan(
                            trace,
                            2,
                            1,
                            "bank",
                            "charge",
                            2,
                            time.plusMillis(1),
                            10_000,
                            call == 3 ? "'status':{'code':2}" : ""));
        }
        Map<String, List<Map<String, Object>>> file =
                new Yaml().load(Files.readString(SHIPPED.resolve("service-graph.yaml")));
        Map<String, Object> rule = file.get("rules").getFirst();
        rule.put("start", start.toString());
        api.awaitThrough(api.create(new ObjectMapper().writeValueAsString(rule)), start.plus(Duration.ofMinutes(4)));

        String edge =
                "sum(increase(traces_service_graph_request_%s{client='shop',server='bank',connection_type=''%s}[10m]))";
        assertThat(ask(edge.formatted("total", ""))).isEqualTo("3");
        assertThat(ask(edge.formatted("failed_total", ""))).isEqualTo("1");
        assertThat(ask(edge.formatted("server_seconds_count", ""))).isEqualTo("3");
        assertThat(Double.parseDouble(ask(edge.formatted("server_seconds_sum", ""))))
                .isBetween(0.1199, 0.1201);
        assertThat(ask(edge.formatted("server_seconds_bucket", ",le='0.025'"))).isEqualTo("1");
        assertThat(ask(edge.formatted("server_seconds_bucket", ",le='+Inf'"))).isEqualTo("3");
    }

    @Test
    void testTheShippedAlertsWatchMetricsThatExist() throws Exception {
        api.call("GET", "rules", "");
        Set<String> served = server.call("GET", "/metrics", "")
                .body()
                .lines()
                .map(line -> line.replaceFirst("[{ ].*", ""))
                .collect(toSet());
        assertThat(Pattern.compile("\\b(o2|jvm)_\\w+")
                        .matcher(Files.readString(SHIPPED.resolve("o2.yaml")))
                        .results()
                        .map(MatchResult::group))
                .hasSizeGreaterThan(10)
                .isSubsetOf(served);
    }

    @Test
    void testRulesCheckNamesTheLine(@TempDir Path folder) throws Exception {
        assertThat(Launcher.run(new byte[0], List.of("rules", "check", SHIPPED.toString()))
                        .succeeded())
                .contains("Sound rules: 11. Mistakes: 0.");
        Path file = Files.writeString(
                folder.resolve("mine.yml"), "groups:\n- name: g\n  rules:\n  - alert: A\n    expr: up ==\n");
        Launcher.Result result = Launcher.run(new byte[0], List.of("rules", "check", file.toString()));
        assertThat(result.exitCode()).isOne();
        assertThat(result.out()).startsWith(file + ":5: 'expr' is wrong");
    }

    private String ask(String promql) throws Exception {
        JsonNode result = api.call(
                        "GET",
                        "prometheus/api/v1/query?time=%s&query=%s"
                                .formatted(start.plus(Duration.ofMinutes(8)), URLEncoder.encode(promql, UTF_8)),
                        "")
                .at("/data/result");
        assertThat(result).as(promql).hasSize(1);
        return result.at("/0/value/1").asText();
    }
}
