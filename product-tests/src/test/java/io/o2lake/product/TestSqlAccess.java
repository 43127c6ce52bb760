package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** Every kind of statement and every table of Trino's own, as everyone who can sign in. */
@ExtendWith(SharedServer.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestSqlAccess {
    /** Each table's name is also in one of its columns' names, and in its row. */
    private static final Map<String, Set<Who>> READERS = Map.of(
            "acme.app_orders",
                    EnumSet.of(Who.VIEWER, Who.SERVICE_ACCOUNT, Who.LIMITED, Who.EDITOR, Who.ADMIN, Who.ROOT),
            "acme.salaries", EnumSet.of(Who.VIEWER, Who.SERVICE_ACCOUNT, Who.EDITOR, Who.ADMIN, Who.ROOT),
            "globex.blueprints", EnumSet.of(Who.OTHER_ADMIN, Who.ROOT));

    private static final List<String> READS = List.of(
            "SELECT * FROM $schema.$table",
            "SELECT count(*) FROM $schema.$table WHERE match_all('x')",
            "SELECT * FROM $schema.\"$table$files\"",
            "SELECT * FROM $schema.\"$table$partitions\"",
            "EXECUTE IMMEDIATE 'WITH rows AS (TABLE openobserve.$schema.$table) SELECT 1 WHERE EXISTS (TABLE rows)'",
            "SELECT * FROM TABLE(exclude_columns(TABLE($schema.$table), DESCRIPTOR(_timestamp)))",
            "EXPLAIN SELECT * FROM $schema.$table",
            "EXPLAIN (TYPE IO) SELECT * FROM $schema.$table",
            "EXPLAIN ANALYZE SELECT * FROM $schema.$table",
            "DESCRIBE $schema.$table",
            "SHOW CREATE TABLE $schema.$table",
            "SHOW STATS FOR $schema.$table");

    private static final List<String> OTHER_USES = List.of(
            "SELECT no_such_column FROM $schema.$table",
            "SHOW GRANTS ON $schema.$table",
            "INSERT INTO $schema.$table (_timestamp) VALUES (now())",
            "DELETE FROM $schema.$table",
            "UPDATE $schema.$table SET _timestamp = now()",
            "TRUNCATE TABLE $schema.$table",
            "DROP TABLE $schema.$table",
            "ALTER TABLE $schema.$table RENAME TO $schema.renamed",
            "COMMENT ON TABLE $schema.$table IS 'x'",
            "GRANT SELECT ON $schema.$table TO viewer",
            "ANALYZE $schema.$table",
            "CREATE TABLE $schema.$table (n bigint)",
            "CREATE VIEW $schema.v AS TABLE $schema.$table",
            "CREATE SCHEMA $schema",
            "DROP SCHEMA $schema CASCADE");

    /** In an order in which they succeed. */
    private static final List<String> CHANGES = List.of(
            "CREATE TABLE $schema.$table_2 AS SELECT 1 n",
            "INSERT INTO $schema.$table_2 (n) VALUES 2",
            "ALTER TABLE $schema.$table_2 ADD COLUMN m bigint",
            "ALTER TABLE $schema.$table_2 SET PROPERTIES data_retention = 1",
            "CREATE VIEW $schema.$table_3 AS TABLE $schema.$table_2",
            "COMMENT ON VIEW $schema.$table_3 IS 'x'",
            "ALTER VIEW $schema.$table_3 REFRESH",
            "ALTER VIEW $schema.$table_3 RENAME TO $schema.$table_4",
            "DROP VIEW $schema.$table_4",
            "DROP TABLE $schema.$table_2");

    private final ServerProcess server;
    private final Tenants tenants;
    private final Map<Who, Connection> connections = new EnumMap<>(Who.class);

    TestSqlAccess(ServerProcess server) throws Exception {
        this.server = server;
        this.tenants = Tenants.on(server);
        for (String table : READERS.keySet()) {
            tenants.call(
                    tenants.login(Who.ROOT),
                    "POST",
                    "/api/" + table.replace('.', '/') + "/_json",
                    "{'%1$s':'%1$s'}".formatted(table));
            for (Who who : READERS.get(table)) {
                if (!connections.containsKey(who)) {
                    connections.put(who, connect(tenants.login(who)));
                }
            }
        }
        server.flush();
    }

    @AfterAll
    void close() throws Exception {
        for (Connection connection : connections.values()) {
            connection.close();
        }
        tenants.assertNoSecretIn(server.log());
    }

    private Connection connect(Tenants.Login login) throws SQLException {
        return server.connect(
                login.user().isEmpty() ? "admin" : login.user(), login.secret().isEmpty() ? null : login.secret());
    }

    /** The rows, or else the error without the query's id and the place in it. */
    private static String outcome(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql) ? "rows " + ServerProcess.rows(statement.getResultSet()) : "done";
        } catch (SQLException e) {
            return "error " + e.getMessage().replaceAll("Query failed \\(#\\w+\\): |line \\d+:\\d+: ", "");
        }
    }

    private String outcome(Who who, String sql) {
        String outcome = outcome(connections.get(who), sql);
        tenants.assertNoSecretIn(outcome);
        return outcome;
    }

    private static String about(String table, String statement) {
        return statement.replace("$schema", table.split("\\.", 2)[0]).replace("$table", table.split("\\.", 2)[1]);
    }

    @Test
    void testOnlyThoseWhoMayReadSomethingSignIn() throws Exception {
        for (Who who : Who.values()) {
            try (Connection connection = connect(tenants.login(who))) {
                assertThat(outcome(connection, "SELECT current_user"))
                        .as(who.name())
                        .contains(
                                connections.containsKey(who)
                                        ? "rows [[%s]]"
                                                .formatted(tenants.login(who).user())
                                        : "Authentication failed");
            }
        }
        try (Connection connection =
                server.connect("Viewer", tenants.login(Who.VIEWER).secret())) {
            assertThat(outcome(connection, "SELECT count(*) FROM acme.salaries"))
                    .isEqualTo("rows [[1]]");
        }
        try (Connection connection =
                server.connect(server.user(), tenants.login(Who.SERVICE_ACCOUNT).secret())) {
            assertThat(outcome(connection, "SELECT current_user"))
                    .as("a token is its owner's, whatever the name")
                    .contains("robot cannot impersonate");
        }
    }

    @Test
    void testEachReadsTheirOwnStreams() {
        READERS.forEach((table, readers) -> {
            for (Who who : connections.keySet()) {
                assertThat(outcome(who, "TABLE " + table))
                        .as("%s", who)
                        .contains(readers.contains(who) ? ", " + table + "]]" : "does not exist");
            }
        });
        for (String read : READS) {
            assertThat(outcome(Who.LIMITED, about("acme.app_orders", read)))
                    .as(read)
                    .startsWith("rows [[");
        }
    }

    @Test
    void testAStreamOfOthersIsLikeOneThatDoesNotExist() {
        for (String statement :
                Stream.concat(READS.stream(), OTHER_USES.stream()).toList()) {
            assertThat(outcome(Who.OTHER_ADMIN, about("acme.salaries", statement))
                            .replace("acme", "none")
                            .replace("salaries", "nothing"))
                    .as(statement)
                    .startsWith("error")
                    .isEqualTo(outcome(Who.OTHER_ADMIN, about("none.nothing", statement)));
            assertThat(outcome(Who.LIMITED, about("acme.salaries", statement)).replace("salaries", "nothing"))
                    .as(statement)
                    .startsWith("error")
                    .isEqualTo(outcome(Who.LIMITED, about("acme.nothing", statement)));
        }
        for (String statement : List.of("USE acme", "SHOW TABLES FROM acme", "SHOW CREATE SCHEMA acme")) {
            assertThat(outcome(Who.OTHER_ADMIN, statement).replace("acme", "none"))
                    .startsWith("error")
                    .isEqualTo(outcome(Who.OTHER_ADMIN, statement.replace("acme", "none")));
            assertThat(outcome(Who.LIMITED, statement))
                    .doesNotStartWith("error")
                    .doesNotContain("salaries");
        }
    }

    @Test
    void testAViewerChangesNothing() {
        for (String statement :
                Stream.concat(OTHER_USES.stream().skip(2), CHANGES.stream()).toList()) {
            assertThat(outcome(Who.VIEWER, about("acme.salaries", statement)))
                    .as(statement)
                    .startsWith("error");
        }
        assertThat(outcome(Who.ADMIN, "SELECT count(*) FROM acme.salaries")).isEqualTo("rows [[1]]");
    }

    @Test
    void testAnEditorChangesTheirOwnStreams() {
        for (String change : CHANGES) {
            for (Who who : List.of(Who.VIEWER, Who.OTHER_ADMIN)) {
                assertThat(outcome(who, about("acme.app", change)))
                        .as("%s: %s", who, change)
                        .startsWith("error");
            }
            assertThat(outcome(Who.LIMITED, about("acme.other", change)))
                    .as(change)
                    .startsWith("error");
            assertThat(outcome(Who.LIMITED, about("acme.app", change)))
                    .as(change)
                    .isEqualTo("done");
        }
    }

    @Test
    void testAViewShowsNobodyMore() {
        String view = "CREATE VIEW acme.app_pay %s AS SELECT count(*) n FROM acme.salaries";
        assertThat(outcome(Who.ADMIN, view.formatted("SECURITY DEFINER"))).contains("leave out SECURITY DEFINER");
        assertThat(outcome(Who.ADMIN, view.formatted(""))).isEqualTo("done");
        assertThat(outcome(Who.VIEWER, "TABLE acme.app_pay")).isEqualTo("rows [[1]]");
        assertThat(outcome(Who.LIMITED, "TABLE acme.app_pay")).contains("does not exist");
        assertThat(outcome(Who.ADMIN, "DROP VIEW acme.app_pay")).isEqualTo("done");
    }

    @Test
    void testOnlyAdminsEraseAndSeeWhoDid() throws Exception {
        tenants.call(
                tenants.login(Who.ROOT),
                "POST",
                "/api/acme/app_people/_json",
                "[{'log':'ann signs in'},{'log':'bo too'}]");
        String erasure = "DELETE FROM acme.app_people WHERE match_all('ann')";
        String trail = "SELECT account, stream, records, statement FROM acme.\"$erasures\"";
        for (Who who : List.of(Who.VIEWER, Who.EDITOR, Who.OTHER_ADMIN)) {
            assertThat(outcome(who, erasure)).containsPattern("may not administer|does not exist");
            assertThat(outcome(who, trail)).contains("does not exist");
        }
        assertThat(outcome(Who.ADMIN, erasure)).isEqualTo("done");
        assertThat(outcome(Who.VIEWER, "SELECT log FROM acme.app_people")).isEqualTo("rows [[bo too]]");
        assertThat(outcome(Who.ADMIN, "DROP TABLE acme.app_people")).isEqualTo("done");
        assertThat(outcome(Who.ADMIN, trail)).isEqualTo("rows [[admin, app_people, 1, %s]]".formatted(erasure));
    }

    @Test
    void testTrinosOwnTablesShowEachOnlyTheirOwn() throws Exception {
        List<Object> tables = server.column("""
                SELECT table_cat || '.' || table_schem || '.' || table_name FROM system.jdbc.tables
                WHERE table_cat = 'system' OR table_schem = 'information_schema'""");
        assertThat(tables)
                .contains("system.runtime.tasks", "system.jdbc.columns", "openobserve.information_schema.tables");
        for (Who who : List.of(Who.OTHER_ADMIN, Who.LIMITED, Who.ROOT)) {
            List<String> denied = new ArrayList<>();
            StringBuilder seen = new StringBuilder();
            for (Object table : tables) {
                // Their own queries are in it, with whatever names they have tried.
                String outcome = outcome(
                        who,
                        "SELECT * FROM " + table
                                + (table.equals("system.runtime.queries") ? " WHERE user <> current_user" : ""));
                if (outcome.startsWith("error")) {
                    assertThat(outcome).contains("Access Denied");
                    denied.add((String) table);
                }
                seen.append(outcome);
            }
            assertThat(denied)
                    .containsExactlyInAnyOrderElementsOf(
                            who == Who.ROOT
                                    ? List.of()
                                    : Stream.of("nodes", "tasks", "transactions", "optimizer_rule_stats")
                                            .map("system.runtime."::concat)
                                            .toList());
            READERS.forEach((table, readers) -> assertThat(seen.indexOf(about(table, "$table")) >= 0)
                    .as("%s sees %s", who, table)
                    .isEqualTo(readers.contains(who)));
            assertThat(seen.indexOf("globex") >= 0).isEqualTo(who != Who.LIMITED);
            assertThat(seen.indexOf("acme") >= 0).isEqualTo(who != Who.OTHER_ADMIN);
        }
    }

    @Test
    void testAskingForAStreamByNameFindsNoMore() {
        for (String sql : List.of(
                "SELECT * FROM information_schema.columns WHERE table_schema = 'acme' AND table_name = 'salaries'",
                "SELECT * FROM information_schema.tables WHERE table_schema = 'acme' AND table_name = 'salaries'",
                "SELECT * FROM system.jdbc.columns WHERE table_cat = 'openobserve' AND table_schem = 'acme' AND table_name = 'salaries'",
                "SELECT * FROM system.metadata.table_comments WHERE schema_name = 'acme' AND table_name = 'salaries'")) {
            for (Who who : connections.keySet()) {
                assertThat(outcome(who, sql))
                        .as("%s: %s", who, sql)
                        .contains(READERS.get("acme.salaries").contains(who) ? "salaries" : "rows []");
            }
        }
    }

    @Test
    void testQueriesAreTheirOwnersAndRoots() throws Exception {
        outcome(Who.VIEWER, "SELECT 1 AS my_own_words");
        String find = "SELECT query_id FROM system.runtime.queries WHERE query = 'SELECT 1 AS my_own_words'";
        Object id = server.column(find).getFirst();
        for (Who who : connections.keySet()) {
            boolean allowed = who == Who.VIEWER || who == Who.ROOT;
            assertThat(outcome(who, find)).as("%s", who).isEqualTo(allowed ? "rows [[%s]]".formatted(id) : "rows []");
            assertThat(outcome(who, "CALL system.runtime.kill_query('%s')".formatted(id)))
                    .contains(allowed ? "is not running" : "Access Denied");
        }
    }

    @Test
    void testNobodyBecomesSomeoneElseOrTakesMoreOfTheServer() throws Exception {
        for (Who who : connections.keySet()) {
            assertThat(outcome(who, "SET SESSION AUTHORIZATION owner")).contains("cannot impersonate");
        }
        assertThat(outcome(Who.ADMIN, "SET SESSION resource_overcommit = true")).contains("Only the root user may set");
        assertThat(outcome(Who.ADMIN, "WITH SESSION task_concurrency = 64 SELECT 1"))
                .contains("Only the root user may set");
        assertThat(outcome(Who.ROOT, "WITH SESSION task_concurrency = 2 SELECT 1"))
                .isEqualTo("rows [[1]]");
        assertThat(outcome(
                        Who.VIEWER,
                        "WITH SESSION query_max_run_time = '1m', openobserve.allow_partial_results = true SELECT 1"))
                .isEqualTo("rows [[1]]");
        assertThat(outcome(Who.VIEWER, "SHOW FUNCTIONS LIKE 'match_all'")).contains("match_all");
    }

    @Test
    void testAnOpenConnectionLosesItsRightsAtOnce() throws Exception {
        try (Connection connection = connect(tenants.addUser("acme", "leaver", "viewer", "*"))) {
            assertThat(outcome(connection, "PREPARE kept FROM TABLE acme.salaries"))
                    .isEqualTo("done");
            assertThat(outcome(connection, "EXECUTE kept")).startsWith("rows [[");
            assertThat(outcome(connection, "DESCRIBE OUTPUT kept")).startsWith("rows [[");
            tenants.call(tenants.login(Who.ADMIN), "PUT", "/api/acme/users/leaver", "{'streams':'app*'}");
            assertThat(outcome(connection, "EXECUTE kept")).contains("does not exist");
            assertThat(outcome(connection, "DESCRIBE OUTPUT kept")).contains("does not exist");
            tenants.call(tenants.login(Who.ADMIN), "DELETE", "/api/acme/users/leaver", "");
            assertThat(outcome(connection, "SELECT 1")).contains("Authentication failed");
        }
    }
}
