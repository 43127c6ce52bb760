package io.o2lake.host;

import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Injector;
import com.google.inject.Key;
import io.o2lake.catalog.access.Principal;
import io.o2lake.connector.OpenObservePlugin;
import io.o2lake.ingester.TestingLake;
import io.trino.Session;
import io.trino.plugin.memory.MemoryPlugin;
import io.trino.spi.StandardErrorCode;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import io.trino.testing.StandaloneQueryRunner;
import io.trino.testing.TestingSession;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In a query's shape, {@code {l:word}} stands for a search for that word in the relation {@code l}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestShortFormRewrite {
    private static final Session SESSION = TestingSession.testSessionBuilder()
            .setCatalog(TrinoHost.CATALOG)
            .setSchema("default")
            .build();
    private static final Pattern SEARCH = Pattern.compile("\\{([\\w.]+):(\\w+)}");
    private static final String ONE_ARGUMENT = "match_all('$2')";
    private static final String TWO_ARGUMENTS = "match_all($1._text, '$2')";
    private static final String PLAIN_SQL = "(strpos(coalesce($1.message, ''), '$2') > 0)";

    @AutoClose
    private TestingLake lake;

    @AutoClose
    private QueryRunner runner;

    /** Rows of the same id differ in their words, so a search of the wrong stream gives another answer. */
    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        lake = new TestingLake(folder);
        lake.ingest("logs", """
                {"id":1,"host":"a","message":"disk full"}
                {"id":2,"host":"a","message":"disk fine"}
                {"id":3,"host":"b","message":"queue full"}
                """);
        lake.ingest("events", """
                {"id":1,"message":"queue slow"}
                {"id":2,"message":"queue full"}
                """);
        lake.flush();
        lake.ingest("logs", """
                {"id":4,"host":"b","message":"disk slow"}
                {"id":5,"host":"c"}
                """);
        lake.ingest("events", """
                {"id":3,"message":"disk fine"}
                {"id":4,"message":"disk full"}
                {"id":6,"message":"disk full"}
                """);
        runner = new StandaloneQueryRunner(SESSION, server -> server.setAdditionalModule(new RewritesModule()));
        runner.installPlugin(new OpenObservePlugin(
                lake.lake(),
                lake,
                (_, user) -> Principal.root(user),
                new HostedEngine(() -> runner.getCoordinator().getInstance(Key.get(Injector.class)))));
        runner.createCatalog(TrinoHost.CATALOG, OpenObservePlugin.CONNECTOR_NAME);
        runner.createCatalog("second", OpenObservePlugin.CONNECTOR_NAME);
        runner.installPlugin(new MemoryPlugin());
        runner.createCatalog("memory", "memory");
        runner.execute("CREATE VIEW memory.default.with_text AS SELECT id, message, _text FROM events");
        runner.execute("CREATE VIEW memory.default.without_text AS SELECT id, message FROM events");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM logs WHERE {logs:full}",
                "SELECT id FROM openobserve.default.logs WHERE NOT {logs:disk}",
                "SELECT id FROM \"LOGS\" AS \"L\" TABLESAMPLE BERNOULLI (100) WHERE {l:full} OR host = 'c'",
                "SELECT id FROM logs events WHERE {events:full}",
                "SELECT id FROM logs l WHERE {l:disk} UNION ALL SELECT id FROM second.default.events e WHERE {e:full}",
                "SELECT id FROM second.default.logs l WHERE {l:disk} AND id IN (SELECT id FROM events e WHERE {e:full})",
                "SELECT id FROM logs JOIN (SELECT id FROM second.default.events e WHERE {e:full}) USING (id)",
                "SELECT id, {l:full} FROM logs l",
                "SELECT id FROM logs l WHERE {l:disk} AND id IN (SELECT id FROM events e WHERE {e:full})",
                "SELECT id FROM logs l WHERE {l:disk} AND id NOT IN (SELECT id FROM events e WHERE {e:full})",
                "SELECT id FROM logs l WHERE {l:full} OR id IN (SELECT id FROM events e WHERE {e:queue})",
                "SELECT id FROM logs l WHERE EXISTS (SELECT 1 FROM events e WHERE e.id = l.id AND {e:full})",
                "SELECT id FROM logs l WHERE {l:disk} AND NOT EXISTS (SELECT 1 FROM events e WHERE e.id = l.id AND {e:full})",
                "SELECT id FROM logs l WHERE {l:full} AND NOT EXISTS (SELECT 1 FROM events e WHERE e.id = l.id + 3) OR id = 5",
                "SELECT id FROM logs l WHERE EXISTS (SELECT 1 FROM events l WHERE {l:queue} AND l.id = 1) AND {l:queue}",
                "SELECT id, (SELECT count(*) FROM events e WHERE e.id <= l.id AND {e:full}) FROM logs l",
                "SELECT l.id, x.id FROM logs l, LATERAL (SELECT id FROM events e WHERE e.id = l.id AND {e:full}) x",
                "SELECT a.id, b.id FROM (SELECT id FROM logs l WHERE {l:disk}) a LEFT JOIN (SELECT id FROM events e WHERE {e:full}) b ON a.id = b.id",
                "WITH hits AS (SELECT id FROM logs l WHERE {l:full}) SELECT * FROM hits",
                "WITH logs AS (SELECT id FROM logs WHERE {logs:full}) SELECT * FROM logs",
                "WITH logs AS (SELECT 1) SELECT id FROM default.logs l WHERE {l:full}",
                "SELECT id FROM logs l WHERE {l:full} UNION ALL SELECT id FROM events e WHERE {e:full}",
                "SELECT id FROM logs l WHERE {l:disk} EXCEPT SELECT id FROM events e WHERE {e:full}",
                "SELECT id, row_number() OVER (ORDER BY id) FROM logs l WHERE {l:full}",
                "SELECT id, count(*) OVER (PARTITION BY {l:full}), count_if({l:disk}) OVER (ORDER BY id) FROM logs l",
                "SELECT id, rank() OVER w FROM logs l WINDOW w AS (ORDER BY {l:full})",
                "SELECT id, CASE WHEN {l:full} THEN 'full' WHEN {l:disk} THEN 'disk' END FROM logs l",
                "SELECT host, count(*) FILTER (WHERE {l:disk}) FROM logs l GROUP BY host",
                "SELECT host FROM logs l GROUP BY host HAVING bool_or({l:queue})",
                "SELECT {l:full}, count(*) FROM logs l GROUP BY {l:full}",
                "SELECT id FROM logs l ORDER BY {l:full} DESC, id DESC LIMIT 3",
                "SELECT array_agg(id ORDER BY {l:full}, id) FROM logs l",
                "SELECT id FROM logs l WHERE any_match(ARRAY[1, 2], x -> x = id AND {l:full})",
            })
    void testBothFormsAreRight(String shape) {
        assertRight(shape, ONE_ARGUMENT);
        assertRight(shape, TWO_ARGUMENTS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT l.id FROM logs l JOIN events e ON l.id = e.id WHERE {l:full}",
                "SELECT l.id FROM logs l, events e WHERE l.id = e.id AND ({l:queue} OR {e:slow})",
                "SELECT l.id, e.id FROM logs l LEFT JOIN events e ON l.id = e.id WHERE {l:full}",
                "SELECT l.id, e.id FROM logs l LEFT JOIN events e ON l.id = e.id WHERE NOT {e:full}",
                "SELECT l.id, e.id FROM logs l LEFT JOIN events e ON l.id = e.id AND {e:full}",
                "SELECT l.id, e.id FROM logs l LEFT JOIN events e ON l.id = e.id AND {l:full}",
                "SELECT l.id, e.id FROM logs l RIGHT JOIN events e ON l.id = e.id WHERE NOT {l:full}",
                "SELECT l.id, e.id, {l:disk} FROM logs l FULL JOIN events e ON l.id = e.id WHERE NOT {e:queue}",
                "SELECT a.id, b.id FROM logs a JOIN logs b ON a.host = b.host WHERE {a:full} AND NOT {b:full}",
                "SELECT id, x FROM logs l CROSS JOIN UNNEST(ARRAY[1, 2]) t(x) WHERE {l:full}",
                "SELECT id, r FROM (SELECT *, _text, row_number() OVER (ORDER BY id) r FROM logs) s WHERE {s:full}",
                "SELECT id FROM (SELECT *, _text FROM logs ORDER BY id LIMIT 2) s WHERE {s:full}",
                "SELECT id FROM (SELECT id, message, _text FROM logs UNION ALL SELECT id, message, _text FROM events) u WHERE {u:full}",
                "WITH logs AS (SELECT id, message, _text FROM events) SELECT id FROM logs WHERE {logs:full}",
                "SELECT id FROM memory.default.with_text v WHERE {v:full}",
                "SELECT id FROM logs l WHERE EXISTS (SELECT 1 FROM memory.default.with_text v WHERE v.id = l.id AND {v:full})",
                "SELECT id FROM logs l WHERE EXISTS (SELECT 1 FROM memory.default.without_text v WHERE v.id = l.id AND {l:full})",
                "SELECT id, (SELECT {l:full}) FROM logs l",
            })
    void testOnlyTheFormThatNamesItsTextIsAccepted(String shape) {
        assertShowsTheOtherForm(expand(shape, ONE_ARGUMENT));
        assertRight(shape, TWO_ARGUMENTS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT match_all('full')",
                "SELECT * FROM information_schema.tables WHERE match_all('full')",
                "SELECT * FROM system.runtime.nodes WHERE match_all('full')",
                "SELECT * FROM events e(a, b, c) WHERE match_all('full')",
                "SELECT id FROM logs UNION SELECT id FROM events ORDER BY match_all('full')",
                "WITH RECURSIVE logs(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM logs WHERE match_all('full')) SELECT * FROM logs",
            })
    void testASearchWithoutAStreamIsAnError(String sql) {
        assertShowsTheOtherForm(sql);
    }

    @Test
    void testAViewNeedsTheFormThatNamesItsText() {
        String definition = " AS SELECT id FROM logs l WHERE {l:full}";
        assertShowsTheOtherForm(expand("CREATE VIEW memory.default.short_form" + definition, ONE_ARGUMENT));
        assertShowsTheOtherForm(
                expand("CREATE MATERIALIZED VIEW memory.default.short_form" + definition, ONE_ARGUMENT));
        assertThat(ids(SESSION, "SHOW TABLES FROM memory.default")).doesNotContain("short_form");
        runner.execute(expand("CREATE VIEW memory.default.long_form" + definition, TWO_ARGUMENTS));
        assertThat(ids(SESSION, "SELECT * FROM memory.default.long_form")).containsExactlyInAnyOrder(1L, 3L);
    }

    @Test
    void testRowsFoundCanBeStored() {
        runner.execute("CREATE TABLE memory.default.hits AS SELECT id FROM logs WHERE match_all('full')");
        runner.execute("INSERT INTO memory.default.hits SELECT id FROM logs WHERE match_all('slow')");
        assertThat(ids(SESSION, "SELECT * FROM memory.default.hits")).containsExactlyInAnyOrder(1L, 3L, 4L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"MATCH_ALL", "\"match_all\"", "match_all_raw", "match_all_raw_ignore_case"})
    void testEverySpellingIsRewritten(String function) {
        assertThat(ids(SESSION, "SELECT id FROM logs WHERE %s('FULL')".formatted(function)))
                .containsExactlyInAnyOrder(1L, 3L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"EXPLAIN", "EXPLAIN ANALYZE", "EXPLAIN (TYPE LOGICAL)"})
    void testPlansShowTheSearchInTheScan(String explain) {
        assertThat((String) runner.execute(explain + " SELECT id FROM logs WHERE match_all('full')")
                        .getOnlyValue())
                .containsPattern("TableScan\\[.*default.logs.*_text.*full")
                .doesNotContain("match_all(");
    }

    @ParameterizedTest
    @ValueSource(strings = {"match_all(?)", "match_all(_text, ?)"})
    void testTheQueryMayBeAParameter(String search) {
        String sql = "SELECT id FROM logs WHERE id > ? AND %s AND id < ?".formatted(search);
        Session session =
                Session.builder(SESSION).addPreparedStatement("search", sql).build();
        assertThat(ids(session, "EXECUTE search USING 1, 'disk', 4")).containsExactly(2L);
        assertThat(ids(session, "EXECUTE search USING 0, 'full', 9")).containsExactlyInAnyOrder(1L, 3L);
        assertThat(ids(session, "EXECUTE search USING 0, NULL, 9")).isEmpty();
        assertThat(ids(SESSION, "EXECUTE IMMEDIATE '%s' USING 1, 'full', 9".formatted(sql)))
                .containsExactly(3L);
        assertThat(runner.execute(session, "DESCRIBE INPUT search").getRowCount())
                .isEqualTo(3);
        assertThat(runner.execute(session, "DESCRIBE OUTPUT search").getMaterializedRows())
                .extracting(row -> row.getField(0))
                .containsExactly("id");
        assertThat((String) runner.execute(session, "EXPLAIN EXECUTE search USING 0, 'full', 9")
                        .getOnlyValue())
                .containsPattern("TableScan\\[.*_text.*full");
    }

    @Test
    void testAPreparedJoinIsRefusedToo() {
        assertShowsTheOtherForm("EXECUTE IMMEDIATE 'SELECT 1 FROM logs, events WHERE match_all(?)' USING 'full'");
    }

    private void assertRight(String shape, String form) {
        List<MaterializedRow> expected =
                runner.execute(expand(shape, PLAIN_SQL)).getMaterializedRows();
        String sql = expand(shape, form);
        assertThat(runner.execute(sql).getMaterializedRows())
                .as(sql)
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    private void assertShowsTheOtherForm(String sql) {
        assertTrinoExceptionThrownBy(() -> runner.execute(sql))
                .hasErrorCode(StandardErrorCode.INVALID_FUNCTION_ARGUMENT)
                .hasMessageContaining("match_all(alias._text, '…')");
    }

    private static String expand(String shape, String form) {
        return SEARCH.matcher(shape).replaceAll(form);
    }

    private List<Object> ids(Session session, String sql) {
        return runner.execute(session, sql).getOnlyColumn().toList();
    }

    @Test
    void testAFuzzySearchIsBoundToItsStream() {
        assertThat(ids(SESSION, "SELECT id FROM logs WHERE fuzzy_match_all('qeue', 1)"))
                .containsExactly(3L);
        assertThatThrownBy(() -> runner.execute("SELECT 1 FROM logs, events WHERE fuzzy_match_all('qeue', 1)"))
                .hasMessageContaining("fuzzy_match_all(alias._text, '…')");
    }

    @Test
    void testHistogramOfATimeIsItsBucket() {
        String sql = "SELECT %s, count(*) FROM logs GROUP BY 1";
        assertThat(runner.execute(sql.formatted("histogram(_timestamp, '1 minute')"))
                        .getMaterializedRows())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(runner.execute(sql.formatted("date_trunc('minute', _timestamp)"))
                        .getMaterializedRows());
        assertThatThrownBy(() -> runner.execute(
                        "CREATE VIEW memory.default.buckets AS SELECT histogram(_timestamp, '1 minute') t FROM logs"))
                .hasMessageContaining("cannot be stored in a view");
    }

    @Test
    void testTrinosHistogramIsLeftAlone() {
        assertThat(runner.execute("SELECT histogram(host) FROM logs").getOnlyValue())
                .isEqualTo(Map.of("a", 2L, "b", 2L, "c", 1L));
    }

    @Test
    void testExplainAnalyzeShowsWhatTheIndexRemoved() {
        assertThat((String) runner.execute("EXPLAIN ANALYZE SELECT id FROM logs WHERE match_all('queue')")
                        .getOnlyValue())
                .contains("rowsRemovedByTextIndex", "filesOpened");
    }

    @Test
    void testViewsFollowAColumnThatWidens() {
        lake.ingest("widening", "{\"n\":1}");
        runner.execute("CREATE VIEW inner_view AS SELECT n AS \"Value\" FROM widening");
        runner.execute("CREATE VIEW outer_view AS SELECT max(value) AS top FROM inner_view");
        runner.execute("CREATE VIEW summed AS SELECT sum(n) AS total FROM widening");
        assertThat(runner.execute("TABLE outer_view").getOnlyValue()).isEqualTo(1L);
        lake.ingest("widening", "{\"n\":1.5}");
        assertThat(runner.execute("TABLE outer_view").getOnlyValue()).isEqualTo(1.5);
        assertThat(runner.execute("TABLE summed").getOnlyValue()).isEqualTo(2.5);
        lake.ingest("widening", "{\"n\":\"many\"}");
        assertThat(runner.execute("TABLE outer_view").getOnlyValue()).isEqualTo("many");
        assertThatThrownBy(() -> runner.execute("TABLE summed")).hasMessageContaining("(varchar) for function sum");
        runner.execute("DROP VIEW summed");
    }

    @Test
    void testAViewThatLeadsBackToItselfIsRefused() {
        runner.execute("CREATE VIEW egg AS SELECT 1 n");
        runner.execute("CREATE VIEW hen AS SELECT n FROM egg");
        runner.execute("DROP VIEW egg");
        runner.execute("ALTER VIEW hen RENAME TO egg");
        assertThatThrownBy(() -> runner.execute("TABLE egg")).hasMessageContaining("recursive");
        runner.execute("DROP VIEW egg");
    }

    @Test
    void testDeepBracketsAreRefusedByTheirLimit() {
        String deep = "SELECT " + "(".repeat(100_000) + "1" + ")".repeat(100_000);
        for (String sql : List.of(
                deep,
                "EXECUTE IMMEDIATE '" + deep + "'",
                deep.replace("(", "ARRAY[").replace(')', ']'))) {
            assertThatThrownBy(() -> runner.execute(sql)).hasMessageContaining("nested deeper than the limit of 500");
        }
        assertThat(runner.execute("SELECT length('" + deep + "') /* " + deep + " */")
                        .getOnlyValue())
                .isEqualTo((long) deep.length());
        assertThat(runner.execute("VALUES " + "(1), ".repeat(1000) + "(1)").getRowCount())
                .isEqualTo(1001);
    }
}
