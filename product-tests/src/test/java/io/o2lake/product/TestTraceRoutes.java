package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** Three traces of a shop: a quick one, a slow one that fails, and a busy one of many spans. */
@ExtendWith(SharedServer.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestTraceRoutes {
    private static final String STREAM = "/api/acme/app_shop";
    private static final String QUICK = "0".repeat(31) + "1";
    private static final String SLOW = "b".repeat(32);
    private static final String BUSY = "c".repeat(32);
    private static final int BUSY_SPANS = 70;

    private final ServerProcess server;
    private final Tenants tenants;
    private final Instant start = Instant.now().truncatedTo(ChronoUnit.MINUTES).minusSeconds(1800);

    TestTraceRoutes(ServerProcess server) throws Exception {
        this.server = server;
        this.tenants = Tenants.on(server);
        Instant later = start.plusSeconds(120);
        SentSpan root = new SentSpan(
                QUICK,
                1,
                0,
                "web",
                "GET /",
                2,
                start,
                900,
                "'attributes':[{'key':'http.status','value':{'intValue':200}}]");
        SentSpan.send(
                server,
                "acme",
                "app_shop",
                root,
                new SentSpan(
                        SLOW,
                        1,
                        0,
                        "web",
                        "POST /pay",
                        2,
                        later,
                        3_000_000,
                        "'attributes':[{'key':'http.status','value':{'intValue':500}}]"),
                new SentSpan(SLOW, 2, 1, "web", "POST", 3, later.plusMillis(1), 2_000_000, ""),
                new SentSpan(
                        SLOW,
                        3,
                        2,
                        "shop/pay",
                        "charge",
                        2,
                        later.minusMillis(1),
                        1_000_000,
                        "'status':{'code':2},'events':[{'name':'exception','attributes':[{'key':'exception.type','value':{'stringValue':'O\\u0027Clock?'}}]}]"),
                new SentSpan(
                        SLOW,
                        4,
                        3,
                        "shop/pay",
                        "SELECT",
                        3,
                        later,
                        500,
                        "'attributes':[{'key':'db.system','value':{'stringValue':'mysql'}}]"));
        server.flush();
        // A sender's retry.
        SentSpan.send(server, "acme", "app_shop", root);
        SentSpan.send(
                server,
                "acme",
                "app_shop",
                IntStream.rangeClosed(1, BUSY_SPANS)
                        .mapToObj(id -> new SentSpan(
                                BUSY,
                                id,
                                id - 1,
                                "web",
                                "render",
                                1,
                                start.plusSeconds(240).plusMillis(id),
                                10,
                                ""))
                        .toArray(SentSpan[]::new));
        SentSpan.send(
                server,
                "acme",
                "secret_shop",
                new SentSpan(
                        QUICK,
                        9,
                        0,
                        "vault",
                        "open",
                        3,
                        start,
                        1,
                        "'attributes':[{'key':'peer.service','value':{'stringValue':'safe'}}]"));
    }

    /** Each parameter is given as {@code name=value}, unencoded. */
    private JsonNode get(int status, String path, String... parameters) throws Exception {
        return SentSpan.get(
                server,
                STREAM
                        + path
                        + Stream.of(parameters)
                                .map(parameter ->
                                        URLEncoder.encode(parameter, UTF_8).replaceFirst("%3D", "="))
                                .collect(joining("&", "?", "")),
                status);
    }

    private List<String> latest(String... parameters) throws Exception {
        return get(200, "/traces/latest", parameters).get("hits").findValuesAsText("trace_id");
    }

    private List<String> search(String... parameters) throws Exception {
        return get(200, "/jaeger/api/traces", parameters)
                .get("data")
                .valueStream()
                .map(trace -> trace.get("traceID").asText())
                .toList();
    }

    private long micros(int seconds) {
        return start.plusSeconds(seconds).toEpochMilli() * 1000;
    }

    @Test
    void testTheLatestTraces() throws Exception {
        assertThat(latest()).containsExactly(BUSY, SLOW, QUICK);
        assertThat(latest("sort_by=duration", "sort_order=ASC", "from=1", "size=1"))
                .containsExactly(BUSY);
        assertThat(latest("start_time=" + micros(0), "end_time=" + micros(1))).containsExactly(QUICK);

        JsonNode reply = get(200, "/traces/latest", "filter=span_status = 'ERROR' or false -- why");
        assertThat((JsonNode) ((ObjectNode) reply).without("took"))
                .isEqualTo(SentSpan.json("""
                {'total':1,'from':0,'size':10,'hits':[{'trace_id':'%s','start_time':%s,'end_time':%s,'duration':3001000,'spans':[4,1],
                  'service_name':[{'service_name':'web','count':2,'duration':3000000},{'service_name':'shop/pay','count':2,'duration':1000000}],
                  'first_event':{'service_name':'web','operation_name':'POST /pay'}}]}""".formatted(SLOW, (micros(120) - 1000) * 1000, micros(123) * 1000)));
    }

    @Test
    void testOneTrace() throws Exception {
        assertThat(get(200, "/traces/" + SLOW).get("hits").findValuesAsText("span_id"))
                .isEqualTo(Stream.of(3, 1, 4, 2).map(SentSpan::hex).toList());
        assertThat(get(200, "/traces/1").get("total").asInt()).as("sent twice").isOne();
        assertThat(get(404, "/traces/2").get("message").asText()).contains("no trace");
    }

    @Test
    void testTheMap() throws Exception {
        JsonNode map = get(200, "/traces/topology", "start_time=" + micros(130));

        assertThat(map.get("nodes")).isEqualTo(SentSpan.json("""
                [{'name':'mysql','type':'database','calls':1,'errors':0},{'name':'shop/pay','type':'service','calls':1,'errors':1},
                 {'name':'web','type':'service','calls':0,'errors':0}]"""));
        assertThat(map.at("/edges/1")).isEqualTo(SentSpan.json("""
                {'client':'web','client_type':'service','server':'shop/pay','server_type':'service','calls':1,'errors':1,'avg_duration':2000000.0,
                 'p50_duration':2000000,'p95_duration':2000000,'p99_duration':2000000,'max_duration':2000000}"""));
        assertThat(get(
                                200,
                                "/jaeger/api/dependencies",
                                "endTs=" + micros(180) / 1000,
                                "lookback=60000",
                                "service=mysql")
                        .get("data"))
                .isEqualTo(SentSpan.json("[{'parent':'shop/pay','child':'mysql','callCount':1}]"));
    }

    @Test
    void testJaegersNames() throws Exception {
        assertThat(get(200, "/jaeger/api/services"))
                .isEqualTo(SentSpan.json("{'data':['shop/pay','web'],'total':2,'limit':0,'offset':0,'errors':null}"));
        for (String service : List.of("shop/pay", "shop%2Fpay")) {
            assertThat(get(200, "/jaeger/api/services/" + service + "/operations")
                            .get("data"))
                    .isEqualTo(SentSpan.json("['SELECT','charge']"));
        }
        assertThat(get(200, "/jaeger/api/operations", "service=web", "spanKind=client")
                        .get("data"))
                .isEqualTo(SentSpan.json("[{'name':'POST','spanKind':'client'}]"));
        assertThat(SentSpan.get(server, "/api/acme/not_yet/jaeger/api/services", 200)
                        .get("data"))
                .isEmpty();
    }

    @Test
    void testJaegersSearch() throws Exception {
        assertThat(search("service=web", "limit=2"))
                .as("past a trace of many spans")
                .containsExactly(BUSY, SLOW);
        assertThat(search("service=web", "start=" + micros(0), "end=" + micros(200), "operation=GET /"))
                .containsExactly(QUICK);
        assertThat(search("service=web", "minDuration=0.5ms", "maxDuration=1s500ms"))
                .containsExactly(QUICK);
        assertThat(search("service=web", "tags={\"http.status\":\"500\",\"span.kind\":\"server\"}"))
                .containsExactly(SLOW);
        assertThat(search("service=web", "tag=http.status:five")).isEmpty();
        assertThat(search("service=web", "tag=error:true")).isEmpty();
        assertThat(search("service=shop/pay", "tag=error:true", "tag=exception.type:O'Clock?", "tag=event:exception"))
                .containsExactly(SLOW);
        assertThat(search("service=web' OR '1' = '1")).isEmpty();
        assertThat(get(200, "/jaeger/api/traces", "traceID=" + BUSY, "traceID=1")
                        .at("/data/0/spans"))
                .hasSize(BUSY_SPANS);
    }

    @Test
    void testBadInputIsNamed() throws Exception {
        Map<String, String> messages = Map.of(
                "size=many",
                "size must be",
                "size=10001",
                "at most 10000",
                "sort_by=name",
                "sort_by must be",
                "start_time=9000000000000000000",
                "ends before",
                "filter=a) OR (b",
                "not an SQL expression",
                "filter=nowhere = 1",
                "'nowhere' cannot be resolved");
        for (Map.Entry<String, String> bad : messages.entrySet()) {
            assertThat(get(400, "/traces/latest", bad.getKey()).get("message").asText())
                    .contains(bad.getValue());
        }
        assertThat(get(400, "/jaeger/api/traces").at("/errors/0/msg").asText()).contains("service");
        assertThat(get(400, "/jaeger/api/traces", "service=web", "minDuration=5")
                        .at("/errors/0/msg")
                        .asText())
                .contains("minDuration");
        assertThat(get(400, "/jaeger/api/traces/xyz").at("/errors/0/msg").asText())
                .contains("hex digits");
        assertThat(get(404, "/jaeger/api/traces/2").get("errors"))
                .isEqualTo(SentSpan.json("[{'code':404,'msg':'trace not found'}]"));
        assertThat(SentSpan.get(server, "/api/acme/not_yet/traces/latest", 404)
                        .get("message")
                        .asText())
                .contains("acme_traces.not_yet");
    }

    @Test
    void testQueriesRunWithTheCallersRights() throws Exception {
        Tenants.Login limited = tenants.login(Who.LIMITED);
        String filter = STREAM + "/traces/latest?filter="
                + URLEncoder.encode("trace_id IN (SELECT trace_id FROM secret_shop)", UTF_8);

        assertThat(tenants.call(tenants.login(Who.SERVICE_ACCOUNT), "GET", filter, "")
                        .get("total")
                        .asInt())
                .isOne();
        assertThat(server.send(limited.sign(server.anonymousRequest(filter))).statusCode())
                .isIn(403, 404);
        assertThat(tenants.call(limited, "GET", STREAM + "/traces/topology", "").get("edges"))
                .hasSize(2);
        try (Connection connection = server.connect(limited.user(), limited.secret())) {
            assertThat(ServerProcess.query(connection, "SELECT DISTINCT source FROM system.runtime.queries"))
                    .contains(List.of("traces-api"));
        }
        Tenants.Login some = tenants.addUser("acme", "mapper", "viewer", "app_shop,service_*");
        try (Connection connection = server.connect(some.user(), some.secret())) {
            assertThat(ServerProcess.query(connection, "SELECT server FROM acme_traces.service_graph"))
                    .containsExactlyInAnyOrder(List.of("shop/pay"), List.of("mysql"));
        }
    }

    @Test
    void testAJoinFindsATracesLogsByTheIndex() throws Exception {
        server.ingest(
                "traced",
                IntStream.range(0, 8)
                        .mapToObj(hour ->
                                "{'_timestamp':%s,'trace_id':'%s','n':%s} {'_timestamp':%1$s,'trace_id':'0'} {'_timestamp':%1$s,'trace_id':'z'}"
                                        .formatted(micros(-3600 * hour), hour == 3 || hour == 5 ? SLOW : "other", hour))
                        .collect(joining("\n"))
                        .replace('\'', '"'));
        server.flush();
        server.compact();
        String join = "SELECT n FROM traced JOIN acme_traces.app_shop s USING (trace_id) WHERE s.span_status = 'ERROR'";

        assertThat(server.column(join)).containsExactlyInAnyOrder(3L, 5L);
        assertThat(server.query("EXPLAIN ANALYZE VERBOSE SELECT n FROM traced WHERE trace_id = '%s'".formatted(SLOW))
                        .toString())
                .contains("'filesOpened' = LongCount{total=2}");
        try (Connection connection = server.connect(server.user(), server.password());
                Statement statement = connection.createStatement()) {
            // Here the logs are the smaller side, which they would not be in use.
            statement.execute("SET SESSION join_reordering_strategy = 'NONE'");
            statement.execute("SET SESSION join_distribution_type = 'BROADCAST'");
            for (String sql : List.of(
                    join,
                    "SELECT n FROM traced WHERE trace_id IN (SELECT trace_id FROM acme_traces.app_shop WHERE span_status = 'ERROR')")) {
                String plan = ServerProcess.query(connection, "EXPLAIN ANALYZE VERBOSE " + sql)
                        .toString();
                assertThat(plan.lines()
                                .map(String::strip)
                                .filter(line -> line.contains("table = ") || line.contains("'filesOpened'"))
                                .limit(2))
                        .as(sql)
                        .satisfiesExactly(
                                scan -> assertThat(scan).contains("default.traced"),
                                count -> assertThat(count).endsWith("{total=2}"));
            }
        }

        try (Connection connection = server.connect(server.user(), server.password());
                Statement statement = connection.createStatement()) {
            statement.execute("DELETE FROM traced WHERE trace_id = '%s' AND n = 3".formatted(SLOW));
            statement.execute("DELETE FROM traced WHERE trace_id = 'z'");
            statement.execute("INSERT INTO traced (_timestamp, trace_id, n) VALUES (now(), '%s', 9)".formatted(SLOW));
        }
        assertThat(server.column(join)).containsExactlyInAnyOrder(5L, 9L);
        server.compact();
        assertThat(server.column("SELECT n FROM traced WHERE trace_id IN ('z', '%s')".formatted(SLOW)))
                .containsExactlyInAnyOrder(5L, 9L);
    }
}
