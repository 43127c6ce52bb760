package io.o2lake.host.direct;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.inject.Binder;
import com.google.inject.Key;
import io.airlift.configuration.ConfigurationAwareModule;
import io.airlift.configuration.ConfigurationFactory;
import io.airlift.http.client.HttpClient;
import io.airlift.units.Duration;
import io.trino.Session;
import io.trino.execution.QueryInfo;
import io.trino.execution.QueryStats;
import io.trino.memory.LocalMemoryManager;
import io.trino.operator.ForExchange;
import io.trino.operator.ForScheduler;
import io.trino.operator.OperatorStats;
import io.trino.plugin.memory.MemoryPlugin;
import io.trino.spi.QueryId;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingSession;
import io.trino.testing.assertions.Assert;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** On a coordinator that works alone, and on one that shares its stages with a worker. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestDirectCalls {
    private static final Session SESSION = TestingSession.testSessionBuilder()
            .setCatalog("memory")
            .setSchema("default")
            .build();
    private static final String JDBC = "Trino JDBC Driver/483";
    private static final String ENDLESS =
            "SELECT rpad('', 1000, CAST(n AS varchar)) FROM TABLE(sequence(0, 1000000000)) t(n)";
    private static final Duration PATIENCE = new Duration(20, SECONDS);

    @AutoClose
    private final java.net.http.HttpClient http = java.net.http.HttpClient.newBuilder()
            .version(java.net.http.HttpClient.Version.HTTP_1_1)
            .proxy(java.net.http.HttpClient.Builder.NO_PROXY)
            .build();

    @AutoClose
    private QueryRunner alone;

    @AutoClose
    private QueryRunner cluster;

    /** The runner gives its servers one module, and a module takes one configuration. */
    private static final class EachServersOwn implements ConfigurationAwareModule {
        private static final ThreadLocal<DirectModule> MODULE = new ThreadLocal<>();

        @Override
        public void setConfigurationFactory(ConfigurationFactory configuration) {
            MODULE.set(new DirectModule());
            MODULE.get().setConfigurationFactory(configuration);
        }

        @Override
        public void configure(Binder binder) {
            binder.install(MODULE.get());
        }
    }

    @BeforeAll
    void start() throws Exception {
        alone = start(0);
        cluster = start(1);
    }

    private static QueryRunner start(int workers) throws Exception {
        QueryRunner runner = DistributedQueryRunner.builder(SESSION)
                .setWorkerCount(workers)
                .setAdditionalModule(new EachServersOwn())
                .addExtraProperty("sink.max-buffer-size", "1MB")
                .build();
        runner.installPlugin(new MemoryPlugin());
        runner.createCatalog("memory", "memory");
        runner.execute("CREATE TABLE numbers AS SELECT n FROM TABLE(sequence(1, 20000)) t(n)");
        return runner;
    }

    Stream<Named<QueryRunner>> runners() {
        return Stream.of(Named.of("alone", alone), Named.of("cluster", cluster));
    }

    private static Session with(String property, String value) {
        return Session.builder(SESSION).setSystemProperty(property, value).build();
    }

    @Test
    void testOnlyOtherNodesAndQueriesWithRetriesNeedHttp() {
        String sql = "SELECT count(DISTINCT n % 7) FROM numbers";

        assertThat(alone.execute(sql).getOnlyValue()).isEqualTo(7L);
        assertThat(requests(alone)).containsExactly(0L, 0L);
        assertThat(cluster.execute(sql).getOnlyValue()).isEqualTo(7L);
        assertThat(requests(cluster)).doesNotContain(0L);
        assertThat(cluster.execute(with("retry_policy", "QUERY"), sql).getOnlyValue())
                .isEqualTo(7L);
    }

    private static List<Long> requests(QueryRunner runner) {
        return Stream.of(ForScheduler.class, ForExchange.class)
                .map(use -> runner.getCoordinator().getInstance(Key.get(HttpClient.class, use)))
                .map(client -> client.getStats().getAllResponse().getTotalCount())
                .toList();
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("runners")
    void testManyTimesWhatTheBuffersHoldArrivesWholeAndInOrder(QueryRunner runner) {
        List<MaterializedRow> rows = runner.execute(
                        "SELECT n, rpad('', 1500, CAST(n AS varchar)) FROM numbers ORDER BY n")
                .getMaterializedRows();

        assertThat(rows.stream().map(row -> row.getField(0)).toList())
                .isEqualTo(LongStream.rangeClosed(1, 20000).boxed().toList());
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("runners")
    void testSplitsWaitForRoomInTheTask(QueryRunner runner) {
        assertThat(runner.execute(
                                with("max_unacknowledged_splits_per_task", "1"),
                                "SELECT count(n) FROM TABLE(sequence(1, 30000000)) t(n)")
                        .getOnlyValue())
                .isEqualTo(30_000_000L);
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("runners")
    void testAJoinsFilterReachesTheOtherSide(QueryRunner runner) {
        QueryRunner.MaterializedResultWithPlan result = runner.executeWithPlan(
                Session.builder(with("join_distribution_type", "PARTITIONED"))
                        .setSystemProperty("join_reordering_strategy", "NONE")
                        .build(),
                "SELECT sum(a.n) FROM numbers a JOIN numbers b ON a.n = b.n WHERE b.n % 5000 = 0");
        QueryStats stats = info(runner, result.queryId()).getQueryStats();

        assertThat(result.result().getOnlyValue()).isEqualTo(50_000L);
        assertThat(stats.getDynamicFiltersStats().getDynamicFiltersCompleted()).isEqualTo(1);
        assertThat(stats.getOperatorSummaries())
                .filteredOn(operator -> operator.getOperatorType().contains("Scan"))
                .extracting(OperatorStats::getOutputPositions)
                .containsExactly(4L, 4L);
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("runners")
    void testAFailureOrALimitEndsEveryTask(QueryRunner runner) {
        assertThatThrownBy(() -> runner.execute("SELECT n % 9, sum(1 / (n - 19000)) FROM numbers GROUP BY 1"))
                .hasMessageContaining("Division by zero");
        assertThatThrownBy(() -> runner.execute(
                        with("query_max_memory_per_node", "1MB"),
                        "SELECT count(DISTINCT n) FROM TABLE(sequence(1, 5000000)) t(n)"))
                .hasMessageContaining("exceeded per-node memory limit");
        assertThatThrownBy(() -> runner.execute(
                        with("query_max_cpu_time", "10ms"),
                        "SELECT max(n * n % 7) FROM TABLE(sequence(1, 3000000000)) t(n)"))
                .hasMessageContaining("Exceeded CPU limit");
        assertThat(runner.execute(ENDLESS + " LIMIT 3").getRowCount()).isEqualTo(3);

        assertIdle(runner);
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("runners")
    void testUnreadRowsHoldAQueryUpUntilItIsCancelled(QueryRunner runner) throws Exception {
        JsonNode reply = post(runner, JDBC, ENDLESS);
        while (!reply.has("data")) {
            reply = next(reply);
        }
        QueryId id = QueryId.valueOf(reply.get("id").asText());

        Assert.assertEventually(PATIENCE, () -> {
            QueryStats stats = info(runner, id).getQueryStats();
            assertThat(stats.getRunningDrivers()).isZero();
            assertThat(stats.getBlockedDrivers()).isPositive();
            assertThat(stats.getUserMemoryReservation().toBytes()).isBetween(1L << 20, 100L << 20);
        });
        http.send(
                HttpRequest.newBuilder(URI.create(reply.get("nextUri").asText()))
                        .DELETE()
                        .build(),
                HttpResponse.BodyHandlers.discarding());

        assertIdle(runner);
        Assert.assertEventually(
                PATIENCE, () -> assertThat(info(runner, id).isFinalQueryInfo()).isTrue());
        assertThat(info(runner, id).getErrorCode().getName()).isEqualTo("USER_CANCELED");
    }

    /** A query that is slow for once takes the usual way, so these ask until one is quick. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT count(*) FROM numbers                  | /data            | [[20000]]
            "  with a as (select 1) table a"            | /data            | [[1]]
            EXECUTE IMMEDIATE 'SELECT ?' USING 'né😀'     | /data            | "[[""né😀""]]"
            SELECT n FROM numbers WHERE n % 2 = 2         | /columns/0/name  | \"""n\"""
            SELECT 1 / (n - 9) FROM numbers               | /error/errorName | \"""DIVISION_BY_ZERO\"""
            SELECT nothing                                | /error/errorName | \"""COLUMN_NOT_FOUND\"""
            """)
    void testAQuickQueryTakesOneCall(String sql, String field, String expected) throws Exception {
        Assert.assertEventually(PATIENCE, () -> {
            JsonNode reply = post(alone, JDBC, sql);
            assertThat(reply.has("nextUri")).isFalse();
            assertThat(reply.at(field)).hasToString(expected);
        });
    }

    @Test
    void testTheClientGoesOnWhereTheFirstReplyStops() throws Exception {
        Assert.assertEventually(PATIENCE, () -> {
            JsonNode first = post(alone, JDBC, "SELECT n, rpad('', 200, CAST(n AS varchar)) FROM numbers");
            List<Long> numbers = new ArrayList<>();
            for (JsonNode reply = first; reply != null; reply = reply.has("nextUri") ? next(reply) : null) {
                reply.path("data").forEach(row -> numbers.add(row.get(0).asLong()));
            }
            if (!numbers.stream()
                    .sorted()
                    .toList()
                    .equals(LongStream.rangeClosed(1, 20000).boxed().toList())) {
                throw new IllegalStateException("Rows are missing or doubled, which no further try may hide");
            }
            assertThat(first.path("data").size()).isBetween(1, 19_999);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Go-http-client/2.0    | SELECT 1
            Trino JDBC Driver/483 | INSERT INTO numbers SELECT 1
            Trino JDBC Driver/483 | EXECUTE IMMEDIATE 'INSERT INTO numbers SELECT 1'
            Trino JDBC Driver/483 | /* SELECT */ DROP TABLE numbers
            """)
    void testNothingElseStartsBeforeItsClientAsksAgain(String client, String sql) throws Exception {
        JsonNode reply = post(alone, client, sql);

        assertThat(reply.get("nextUri").asText()).contains("/queued/").endsWith("/1");
        assertThat(alone.getCoordinator()
                        .getDispatchManager()
                        .isQueryRegistered(QueryId.valueOf(reply.get("id").asText())))
                .isFalse();
    }

    private static QueryInfo info(QueryRunner runner, QueryId id) {
        return runner.getCoordinator().getQueryManager().getFullQueryInfo(id);
    }

    private static void assertIdle(QueryRunner runner) {
        Assert.assertEventually(PATIENCE, () -> {
            assertThat(runner.getCoordinator().getTaskManager().getAllTaskInfo())
                    .allMatch(task -> task.taskStatus().state().isDone());
            assertThat(runner.getCoordinator()
                            .getInstance(Key.get(LocalMemoryManager.class))
                            .getMemoryPool()
                            .getReservedBytes())
                    .isZero();
        });
    }

    private JsonNode post(QueryRunner runner, String client, String sql) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(runner.getCoordinator().getBaseUrl().resolve("/v1/statement"))
                .headers("User-Agent", client, "X-Trino-User", "user")
                .headers("X-Trino-Catalog", "memory", "X-Trino-Schema", "default")
                .POST(HttpRequest.BodyPublishers.ofString(sql)));
    }

    private JsonNode next(JsonNode reply) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(reply.get("nextUri").asText())));
    }

    private JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return new ObjectMapper()
                .readTree(http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                        .body());
    }
}
