package io.o2lake.product;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Adds today's formats to the folders that {@link TestStoredLakes} opens. Run it once for each release that changes a
 * format: {@code ./o2 test -Dtest=WriteStoredLake -Dsurefire.failIfNoSpecifiedTests=false -Do2.lake=NAME}.
 */
final class WriteStoredLake {
    private static final String TRACE = "5b8efff798038103d269b633813fc60c";
    private static final List<String> QUERIES = List.of(
            "SELECT count(*), sum(n), to_hex(checksum((_timestamp, _seq, n, log, service, code, took, ok, id, trace_id, _all))) FROM app",
            "SELECT n FROM app WHERE match_all('upstream 192.0.2.77') ORDER BY n",
            "SELECT n FROM app WHERE match_all('连接') AND service = 'cart' AND n < 30 ORDER BY n",
            "SELECT n FROM app WHERE trace_id = '" + TRACE + "'",
            "SELECT to_iso8601(date_trunc('hour', _timestamp)), count(*) FROM app GROUP BY 1 ORDER BY 1",
            "SELECT n, code, id, _all FROM app WHERE n > 2995 ORDER BY n",
            "SELECT count(*) FROM slow",
            "SELECT count(*), sum(n) FROM copied",
            "SHOW CREATE TABLE app",
            "SHOW TABLES",
            "SELECT stream, records, statement FROM \"$erasures\"",
            "SELECT span_id, operation_name, duration, http_status FROM default_traces.\"default\" WHERE trace_id = '"
                    + TRACE + "' ORDER BY 1",
            "SELECT job, count(*), sum(value) FROM default_metrics.requests GROUP BY 1 ORDER BY 1",
            "SELECT labels['job'], value FROM TABLE(promql('increase(requests[10m])', TIMESTAMP '2026-12-03 10:10 UTC', TIMESTAMP '2026-12-03 10:10 UTC', '1m')) ORDER BY 1");
    private static final long START_SECONDS =
            Instant.parse("2026-12-03T10:00:00Z").getEpochSecond();

    @Test
    void write(@TempDir Path folder) throws Exception {
        Path zip = Files.createDirectories(StoredLake.FOLDER)
                .resolve(requireNonNull(System.getProperty("o2.lake"), "give -Do2.lake=NAME") + ".zip");
        assertThat(zip).doesNotExist();
        try (ServerProcess server = new ServerProcess(folder, Map.of(), "--set=ingester.flush-age=1h")) {
            server.start();
            server.run("retention", "--default-days=36500", "--yes").succeeded();
            post(
                    server,
                    "users",
                    "{'email':'%s','password':'%s','role':'viewer','streams':'app'}"
                            .formatted(StoredLake.READER.user(), StoredLake.READER.secret()));
            server.update(
                    "CREATE TABLE app (ok boolean) WITH (partition_keys = ARRAY['service'], pinned_columns = ARRAY['ok'])");
            server.ingest("dropped", "{\"n\":1}");
            for (int round = 0; round < 3; round++) {
                send(server, round);
                server.flush();
            }
            server.compact();
            server.update("DROP TABLE dropped");
            server.update("CREATE VIEW slow AS SELECT n, took FROM app WHERE took > 700");
            server.update("CREATE TABLE copied AS SELECT _timestamp, n, log FROM app WHERE n % 100 = 0");
            server.update("DELETE FROM copied WHERE n >= 1800 OR n = 100");
            // These stay in the WAL, and widen a column.
            send(server, 3);
            server.ingest(
                    "app",
                    "{\"_timestamp\":%s,\"n\":9999,\"code\":\"none\",\"ok\":\"maybe\",\"id\":9007199254740993}"
                            .formatted(START_SECONDS));
            Map<String, String> answers = StoredLake.answers(server, QUERIES);
            assertThat(answers.values()).doesNotContain("[]");
            server.kill();
            StoredLake.pack(server.dataFolder(), answers, zip);
        }
    }

    private static void send(ServerProcess server, int round) throws Exception {
        server.ingest(
                "app",
                IntStream.range(750 * round, 750 * (round + 1))
                        .mapToObj(n ->
                                "{'_timestamp':%s,'n':%s,'log':'%s','service':'%s','code':%s,'took':%s,'ok':%s,'trace_id':'%s'}"
                                        .formatted(
                                                START_SECONDS + 2L * n,
                                                n,
                                                n % 3 == 0 ? "连接超时" : "upstream timeout from 192.0.2." + n % 250,
                                                n % 2 == 0 ? "cart" : "shop",
                                                200 + n % 2 * 300,
                                                n / 4.0,
                                                n % 5 == 0,
                                                n == 7 ? TRACE : "%032x".formatted(n)))
                        .collect(joining("\n"))
                        .replace('\'', '"'));
        post(server, "v1/traces", """
                {'resourceSpans':[{'scopeSpans':[{'spans':[{'traceId':'%s','spanId':'000000000000000%s','name':'GET /cart',
                'startTimeUnixNano':'%s000000000','endTimeUnixNano':'%3$s250000000','attributes':[{'key':'http.status','value':{'intValue':200}}]}]}]}]}""".formatted(TRACE, round + 1, START_SECONDS + round));
        post(
                server,
                "ingest/metrics/_json",
                IntStream.range(20 * round, 20 * (round + 1))
                        .mapToObj(n -> "{'__name__':'requests','job':'%s','value':%s,'_timestamp':%s}"
                                .formatted(n % 2 == 0 ? "cart" : "shop", n * 1.5, START_SECONDS + n / 2 * 15L))
                        .collect(joining("\n")));
    }

    private static void post(ServerProcess server, String path, String json) throws Exception {
        ServerProcess.succeed(server.send(server.request("/api/default/" + path)
                .setHeader("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')))));
    }
}
