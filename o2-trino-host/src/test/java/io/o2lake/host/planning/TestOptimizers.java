package io.o2lake.host.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Module;
import com.google.inject.util.Modules;
import io.o2lake.connector.OpenObservePlugin;
import io.o2lake.host.TrinoHost;
import io.o2lake.ingester.TestingLake;
import io.trino.Session;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import io.trino.testing.StandaloneQueryRunner;
import io.trino.testing.TestingSession;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares with a Trino that has only the plugin, on the same lake. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestOptimizers {
    private static final Session SESSION = TestingSession.testSessionBuilder()
            .setCatalog(TrinoHost.CATALOG)
            .setSchema("default")
            .build();
    private static final int ROWS = 30_000;

    @AutoClose
    private TestingLake lake;

    @AutoClose
    private QueryRunner stock;

    @AutoClose
    private QueryRunner ours;

    /** Two files and unpublished rows, each with another part of the values. */
    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        lake = new TestingLake(folder);
        for (int part = 0; part < 3; part++) {
            lake.flush();
            lake.ingest(
                    "logs",
                    IntStream.range(part * ROWS / 3, (part + 1) * ROWS / 3)
                            .mapToObj(n -> "{\"n\":%s,\"half\":%s,\"host\":\"h%s\",\"small\":%s}"
                                    .formatted(n, n / 2.0, n % 3, n % 3 == 0 ? null : n % 5))
                            .collect(Collectors.joining("\n")));
        }
        lake.ingest("odd", "{\"n\":9007199254740993}");
        stock = start(Modules.EMPTY_MODULE);
        ours = start(new PlanningModule());
    }

    private QueryRunner start(Module module) {
        QueryRunner runner = new StandaloneQueryRunner(SESSION, server -> server.setAdditionalModule(module));
        runner.installPlugin(new OpenObservePlugin(lake.lake(), lake));
        runner.createCatalog(TrinoHost.CATALOG, OpenObservePlugin.CONNECTOR_NAME);
        return runner;
    }

    /** Symbols and nodes are numbered in the order in which rules made them. */
    private static String plan(QueryRunner runner, String sql) {
        return runner.execute("EXPLAIN " + sql).getOnlyValue().toString().replaceAll("(_|df_)\\d+", "");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM logs WHERE n > 5 AND match_all(_text, 'a')",
                "SELECT * FROM logs WHERE host LIKE 'h%' ORDER BY _timestamp DESC LIMIT 100",
                "SELECT date_trunc('minute', _timestamp), avg(n) FROM logs GROUP BY 1 ORDER BY 1",
                "SELECT host, count(*) FROM logs GROUP BY 1 HAVING count(*) > 1 ORDER BY 2 DESC LIMIT 10",
                "SELECT n % 3, max(half), count(*) FILTER (WHERE n > 7) FROM logs WHERE n * n > 4 GROUP BY 1",
                "SELECT DISTINCT host FROM logs LIMIT 2",
                "SELECT count(DISTINCT host), count(DISTINCT small) FROM logs",
                "SELECT n FROM logs ORDER BY n OFFSET 5 LIMIT 5",
                "SELECT n + 1 FROM (SELECT n FROM logs LIMIT 10) WHERE n > 1 AND false",
                "SELECT x FROM (VALUES 1, 2) t(x) WHERE x > 1",
                "SELECT a.host, count(*) FROM logs a JOIN logs b ON a.n = b.small GROUP BY 1",
                "SELECT n FROM logs WHERE n IN (SELECT small FROM logs) UNION SELECT 1",
                "SELECT approx_percentile(n + 1, 0.5), approx_percentile(n, ARRAY[0.5]) FROM logs",
                "SELECT approx_percentile(n, 2e0, 0.5) FROM logs",
                "SELECT sum(2e0), max(n) FROM logs",
                "INSERT INTO logs (_timestamp, n) SELECT _timestamp, n FROM logs WHERE n < 0"
            })
    void testShortPassesGiveTrinosPlan(String sql) {
        assertThat(plan(ours, sql)).isEqualTo(plan(stock, sql));
    }

    /** So few values, or so often repeated, that a digest gives one of them whatever their order. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT host, approx_percentile(small, 0.5), count(*) FROM logs GROUP BY 1",
                "SELECT approx_percentile(n, 0), approx_percentile(half, 1), approx_percentile(n, 1) FROM logs",
                "SELECT host h, approx_percentile(half, 0.3) FROM logs WHERE n IN (1, 4, 10003, 20002) GROUP BY 1",
                "SELECT date_trunc('year', _timestamp), approx_percentile(small, 0.9) FROM logs GROUP BY 1",
                "SELECT approx_percentile(n, 0.5) FROM logs WHERE n < 0"
            })
    void testTheScanComputesPercentilesAsTrinoDoes(String sql) {
        assertThat(plan(ours, sql)).contains(":= percentile(").doesNotContain("Aggregate[");
        assertThat(ours.execute(sql).getMaterializedRows())
                .containsExactlyInAnyOrderElementsOf(stock.execute(sql).getMaterializedRows());
    }

    @Test
    void testEstimatesStayCloseWhenTheyComeFromTheCache() {
        for (int round = 0; round < 3; round++) {
            for (MaterializedRow row : ours.execute(
                    "SELECT approx_percentile(n, 0.99), approx_percentile(half, 0.5) FROM logs GROUP BY host")) {
                assertThat((long) row.getField(0)).isBetween(ROWS * 989L / 1000, ROWS * 991L / 1000);
                assertThat((double) row.getField(1)).isBetween(ROWS * 0.245, ROWS * 0.255);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT approx_percentile(n, 1.5) FROM logs | Percentile must be between 0 and 1
            SELECT approx_percentile(n, 0.5) FROM odd  | no exact double representation for long
            """)
    void testWhatTrinoRefusesIsRefused(String sql, String message) {
        assertThatThrownBy(() -> stock.execute(sql)).hasMessageContaining(message);
        assertThatThrownBy(() -> ours.execute(sql)).hasMessageContaining(message);
    }
}
