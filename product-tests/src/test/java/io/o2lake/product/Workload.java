package io.o2lake.product;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded records of three hours, whose columns widen on the way, and queries with one right order. */
final class Workload {
    static final String STREAM = "workload";
    static final int ROUND_RECORDS = 1200;

    private static final int REQUESTS = 6;
    private static final List<String> LEVELS = List.of("info", "info", "warn", "error");
    private static final List<String> PHRASES = List.of(
            "connection refused",
            "refused connection",
            "NullPointerException",
            "timeout after",
            "连接超时",
            "from 192.0.2.7",
            "from 192.0.2.70",
            "err404",
            "done");

    private final Instant start = Instant.now().truncatedTo(ChronoUnit.HOURS).minus(Duration.ofHours(4));

    /** The bodies of a round's requests. */
    List<String> requests(int round) {
        Random random = new Random(round);
        List<String> bodies = new ArrayList<>();
        int size = ROUND_RECORDS / REQUESTS;
        for (int first = round * ROUND_RECORDS; bodies.size() < REQUESTS; first += size) {
            bodies.add(IntStream.range(first, first + size)
                    .mapToObj(id -> record(id, random))
                    .collect(joining("\n")));
        }
        return bodies;
    }

    private String record(int id, Random random) {
        ObjectNode record = JsonNodeFactory.instance
                .objectNode()
                .put(
                        "_timestamp",
                        start.plusMillis(random.nextInt(3 * 3_600_000)).toString())
                .put("id", id)
                .put("level", pick(LEVELS, random))
                .put("message", "%s %s request%s".formatted(pick(PHRASES, random), pick(PHRASES, random), id));
        record.putObject("k8s").put("pod", "pod-" + random.nextInt(7));
        if (id < ROUND_RECORDS / 2) {
            record.put("status", 200 + 100 * random.nextInt(4)).put("took", random.nextInt(1000));
        } else {
            record.put("status", random.nextBoolean() ? "200" : "lost")
                    .put("took", random.nextInt(4000) / 4.0)
                    .put("retried", random.nextBoolean());
        }
        return record.toString();
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** By query. None is empty. */
    Map<String, List<List<Object>>> answers(ServerProcess server) throws IOException, SQLException {
        Map<String, List<List<Object>>> answers = new LinkedHashMap<>();
        try (Connection connection = server.connect(server.user(), server.password())) {
            for (String sql : queries()) {
                answers.put(sql, ServerProcess.query(connection, sql));
                assertThat(answers.get(sql)).as(sql).isNotEmpty();
            }
        }
        return answers;
    }

    /** A query for each kind of handle that the connector hands to Trino. */
    List<String> ofEachPushdown() {
        return List.of(
                "SELECT * FROM workload WHERE message LIKE '%超时%' AND took > 500 ORDER BY _timestamp DESC, _seq DESC LIMIT 10",
                "SELECT date_trunc('hour', _timestamp), level, count(*), sum(took) FROM workload WHERE status IN ('200', 'lost') GROUP BY 1, 2 ORDER BY 1, 2",
                "SELECT w.id FROM workload w JOIN workload few ON w.id = few.id + 1 WHERE few.id < 5 AND NOT match_all(upper(w.message), 'absent') ORDER BY 1");
    }

    private List<String> queries() {
        Stream<String> searches = Stream.of(
                        "match_all('refused timeout')",
                        "match_all('\"connection refused\" pointer')",
                        "match_all('192.0.2.7')",
                        "match_all('超时') AND level = 'error'",
                        "match_all('err*') AND NOT match_all('done')",
                        "match_all('request77')")
                .map("SELECT id FROM workload WHERE %s ORDER BY id"::formatted);
        Stream<String> others = Stream.of(
                "SELECT count(*) FROM workload",
                "SELECT _timestamp, id, level, message, k8s_pod, status, took, retried FROM workload ORDER BY id",
                "SELECT id, message FROM workload ORDER BY _timestamp DESC, id LIMIT 10",
                "SELECT date_trunc('hour', _timestamp), level, count(*), sum(took) FROM workload GROUP BY 1, 2 ORDER BY 1, 2",
                "SELECT count(*) FROM workload WHERE _timestamp >= from_iso8601_timestamp('%s')"
                        .formatted(start.plusSeconds(5000)),
                "SELECT status, count(DISTINCT k8s_pod), max(id) FROM workload WHERE status IN ('200', 'lost') GROUP BY 1 ORDER BY 1",
                "SELECT id FROM workload WHERE match_all(upper(message) || ' x', 'err404 x') AND took > 900 ORDER BY id",
                "SELECT a.k8s_pod, count(*) FROM workload a JOIN workload b ON a.id = b.id + 1 WHERE b.level = 'warn' GROUP BY 1 ORDER BY 1");
        return Stream.concat(searches, others).toList();
    }
}
