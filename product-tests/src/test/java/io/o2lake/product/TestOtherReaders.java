package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.o2lake.testing.DuckDb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedServer.class)
final class TestOtherReaders {
    private static final Path DOCKER = Launcher.CHECKOUT.resolve("docker");
    private static final ObjectMapper JSON = new ObjectMapper();

    @Test
    void testDuckDbReadsTheSameRowsFromTheFiles(ServerProcess server, @TempDir Path folder) throws Exception {
        Workload workload = new Workload();
        List<String> bodies = workload.requests(0);
        // Merged files with narrow columns, those that they replaced, and later files with wider and more columns.
        for (int index = 0; index < bodies.size(); index++) {
            server.ingest("ducks", bodies.get(index));
            server.flush();
            if (index == 1) {
                server.compact();
            }
        }
        String list = server.run("sql", "--format", "json", "SELECT file FROM \"ducks$files\"")
                .succeeded();
        assertThat(server.dataFiles().stream().filter(file -> file.toString().contains("/ducks/")))
                .hasSizeGreaterThan((int) list.lines().count());
        String view = Manual.blocks(
                        Launcher.CHECKOUT.resolve("docs/clients.md"), "DuckDB, and other readers of Parquet", "sql")
                .getFirst()
                .replace("'files.json'", "'" + Files.writeString(folder.resolve("files.json"), list) + "'")
                .replace("'data/", "'" + server.dataFolder() + "/");

        String row = """
                SELECT concat_ws('|', CAST(%s AS varchar), CAST(id AS varchar), level, message, k8s_pod, status,
                    CAST(CAST(took * 4 AS bigint) AS varchar), CAST(retried AS varchar)) FROM %s ORDER BY id""";
        assertThat(DuckDb.query(view + row.formatted("_timestamp", "app")))
                .hasSize(Workload.ROUND_RECORDS)
                .isEqualTo(server.column(
                        row.formatted("date_diff('millisecond', from_unixtime(0), _timestamp) * 1000", "ducks")));
    }

    /** The variables and macros are filled in as Grafana and its plugin do it. */
    @Test
    void testTheDashboardsQueries(ServerProcess server) throws Exception {
        Instant minute = Instant.now().truncatedTo(ChronoUnit.MINUTES).minusSeconds(600);
        server.ingest("board", """
                {"_timestamp":"%s","message":"too old"} {"_timestamp":"%s","message":"it's full"} {"_timestamp":"%s","n":1}
                """.formatted(minute.minusSeconds(1), minute.plusSeconds(1), minute.plusSeconds(2)));
        JsonNode dashboard =
                JSON.readTree(DOCKER.resolve("grafana/dashboards/logs.json").toFile());
        assertThat(server.column(dashboard.at("/templating/list/0/query").asText()))
                .contains("board");
        DateTimeFormatter literal =
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").withZone(ZoneOffset.UTC);
        BiFunction<Integer, String, String> panel = (index, search) -> dashboard
                .at("/panels/%s/targets/0/rawSQL".formatted(index))
                .asText()
                .replace("$stream", "board")
                .replace("$search", search.replace("'", "''"))
                .replace(
                        "$__timeGroup(_timestamp, '$__interval')",
                        "FROM_UNIXTIME(FLOOR(TO_UNIXTIME(_timestamp)/60)*60)")
                .replace(
                        "$__timeFilter(_timestamp)",
                        "_timestamp BETWEEN TIMESTAMP '%s' AND TIMESTAMP '%s'"
                                .formatted(literal.format(minute), literal.format(minute.plusSeconds(60))));
        assertThat(server.query(panel.apply(0, ""))).containsExactly(List.of(Timestamp.from(minute), 2L));
        assertThat(server.query(panel.apply(0, "it's"))).containsExactly(List.of(Timestamp.from(minute), 1L));
        assertThat(server.column(panel.apply(1, ""))).containsExactly("", "it's full");
        assertThat(server.column(panel.apply(1, "full"))).containsExactly("it's full");
    }
}
