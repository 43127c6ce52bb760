package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/** The cluster's lake and a single server's, side by side: in a stock Trino, and in the cluster's own. */
final class Federation {
    private static final String BOTH = """
            SELECT n FROM %s.default.travel WHERE match_all(%3$s'late')
            UNION ALL SELECT n FROM %s.default.travel WHERE match_all(%3$s'late') ORDER BY 1""";
    private static final List<List<Object>> LATE =
            List.of(List.of(1L), List.of(2L), List.of(3L), List.of(10L), List.of(20L));

    private final Path folder;
    private final Cluster cluster;
    private final ServerProcess single;
    private boolean filled;

    /** Before the cluster starts. */
    Federation(Path folder, Cluster cluster, ServerProcess single) throws IOException {
        this.folder = folder;
        this.cluster = cluster;
        this.single = single;
        Path catalogs = Files.createDirectories(folder.resolve("catalog"));
        Files.writeString(catalogs.resolve("single.properties"), singleLake() + "readable-by=north");
        Files.writeString(catalogs.resolve("tpch.properties"), "connector.name=tpch\nreadable-by=north");
        Files.writeString(catalogs.resolve("closed.properties"), "connector.name=tpch");
        for (ServerProcess node : List.of(cluster.coordinator, cluster.worker)) {
            node.addArguments("--set=sql.catalog-dir=" + catalogs, "--set=sql.plugin-dir=" + folder.resolve("plugin"));
        }
        installTpch(Files.createDirectories(folder.resolve("plugin/tpch")));
    }

    private String singleLake() {
        return "connector.name=openobserve\ndata-dir=%s\n".formatted(single.dataFolder());
    }

    /** Maven has only the plugin's own jar, and Trino's class path has the libraries that it needs. */
    private static void installTpch(Path plugin) throws IOException {
        for (Path jar : Iterables.concat(
                Packages.stockClassPath(), List.of(Packages.stock("trino-tpch.jar"), Packages.stock("tpch.jar")))) {
            Files.createSymbolicLink(plugin.resolve(jar.getFileName()), jar);
        }
        Files.writeString(
                Files.createDirectories(plugin.resolve("services/META-INF/services"))
                        .resolve("io.trino.spi.Plugin"),
                "io.trino.plugin.tpch.TpchPlugin");
    }

    /** Each lake gets a published row and an unpublished one on each ingester. */
    private void fill() throws Exception {
        if (filled) {
            return;
        }
        filled = true;
        cluster.ingesters.getFirst().ingest("travel", row(1, "late") + row(4, "early"));
        single.ingest("travel", row(10, "late") + row(40, "early"));
        cluster.ingesters.getFirst().flush();
        single.flush();
        cluster.ingesters.getFirst().ingest("travel", row(2, "late"));
        cluster.ingesters.getLast().ingest("travel", row(3, "late"));
        single.ingest("travel", row(20, "late"));
        for (String stream : List.of("north/trains", "north/ships", "south/trains")) {
            ServerProcess.succeed(single.call("POST", "/api/" + stream + "/_json", row(7, stream)));
        }
    }

    private static String row(int n, String word) {
        return "{\"n\":%s,\"message\":\"it is %s\"}\n".formatted(n, word);
    }

    private static Tenants.Login addAccount(ServerProcess server, String org, String name, String role, String streams)
            throws Exception {
        HttpResponse<String> reply = server.call(
                "POST",
                "/api/" + org + "/service_accounts",
                "{\"email\":\"%s\",\"role\":\"%s\",\"streams\":\"%s\"}".formatted(name, role, streams));
        ServerProcess.succeed(reply);
        return new Tenants.Login(
                name, new ObjectMapper().readTree(reply.body()).get("token").asText());
    }

    void checkOnAStockTrino(Workload workload) throws Exception {
        fill();
        addAccount(single, "north", "northerner", "viewer", "tr*");
        Map<String, String> settings = cluster.settings();
        String documented = Manual.blocks(
                        Launcher.CHECKOUT.resolve("docs/deployment.md"), "A stock Trino", "properties")
                .getFirst();
        // Of two values, the later wins.
        String clusterLake = documented + "cache.dir=" + folder + "\n"
                + Joiner.on('\n')
                        .withKeyValueSeparator('=')
                        .join(Maps.filterKeys(settings, name -> name.matches("catalog.u.*|store.*|s3.*")));
        Path home = folder.resolve("stock");
        try (StockTrino trino = new StockTrino(
                home,
                Map.of("logs", clusterLake, "single", singleLake() + "root-user=admin"),
                Map.of("O2_CATALOG_PASSWORD", settings.get("catalog.password")))) {
            assertThat(Packages.assertNoTestsOrHadoopIn(home.resolve("plugin/openobserve")))
                    .contains("io/o2lake/lake/Lake.class")
                    .doesNotContain(
                            "io/trino/spi/Plugin.class",
                            "io/trino/server/Server.class",
                            "io/o2lake/ingester/Ingester.class");

            trino.awaitReady();
            try (Connection admin = trino.connect("admin", "logs")) {
                assertThat(column(admin, "SELECT sum(records) FROM \"travel$files\""))
                        .as("published")
                        .containsExactly(2L);
                assertThat(ServerProcess.query(admin, BOTH.formatted("logs", "single", "_text, ")))
                        .isEqualTo(LATE);
                for (String sql : workload.ofEachPushdown()) {
                    assertThat(ServerProcess.query(admin, sql))
                            .as(sql)
                            .isNotEmpty()
                            .isEqualTo(cluster.coordinator.query(sql));
                }
                assertThat(column(admin, "EXPLAIN ANALYZE VERBOSE SELECT n FROM travel WHERE match_all(_text, 'late')")
                                .toString())
                        .contains("unpublishedRows");
                assertRefused(admin, "SELECT n FROM travel WHERE match_all('late')", "match_all(_text, '…')");
                assertRefused(
                        admin,
                        "SELECT count(*) FROM travel WHERE NOT fuzzy_match_all('late', 1)",
                        "fuzzy_match_all(_text, ");
                execute(admin, "CREATE TABLE single.default.copied AS SELECT _timestamp, n, message FROM travel");
                execute(admin, "INSERT INTO single.default.copied (n) VALUES (5)");
                execute(admin, "DELETE FROM single.default.copied WHERE n = 2");
                assertThat(single.column("SELECT n FROM copied ORDER BY n")).containsExactly(1L, 3L, 4L, 5L);
            }
            checkRightsOnAStockTrino(trino);
            assertThat(trino.log()).doesNotContain(cluster.secrets());
        }
    }

    private static void checkRightsOnAStockTrino(StockTrino trino) throws SQLException {
        try (Connection member = trino.connect("northerner", "single")) {
            assertThat(column(member, "SELECT message FROM north.trains")).containsExactly("it is north/trains");
            assertThat(tables(member)).containsExactly("single.north.trains");
            for (String closed :
                    List.of("south.trains", "north.ships", "south.\"trains$files\"", "logs.default.travel")) {
                assertRefused(member, "SELECT * FROM " + closed, "does not exist");
            }
            assertRefused(member, "DROP TABLE north.trains", "Access Denied");
        }
        try (Connection stranger = trino.connect("root@example.com", "single")) {
            assertThat(tables(stranger)).isEmpty();
        }
    }

    void checkOnTheCluster() throws Exception {
        fill();
        ServerProcess server = cluster.coordinator;
        assertThat(server.query(BOTH.formatted("openobserve", "single", ""))).isEqualTo(LATE);
        assertThat(server.column("SELECT name FROM travel JOIN closed.tiny.region ON n = regionkey WHERE n = 2"))
                .containsExactly("ASIA");

        try (Connection root = server.connect(server.user(), server.password())) {
            execute(root, "CREATE TABLE regions AS SELECT regionkey, name FROM closed.tiny.region");
            assertThat(column(root, "SELECT name FROM regions WHERE regionkey = 2"))
                    .containsExactly("ASIA");
        }

        try (Connection admin = signIn(addAccount(server, "north", "north-admin", "admin", "*"))) {
            assertThat(column(admin, "SHOW CATALOGS")).containsExactly("openobserve", "single", "system", "tpch");
            assertThat(column(admin, "SELECT count(*) FROM tpch.tiny.region")).containsExactly(5L);
            assertThat(column(admin, "SELECT n FROM single.north.ships WHERE match_all('ships')"))
                    .containsExactly(7L);
            assertRefused(admin, "SELECT * FROM single.south.trains", "does not exist");
            assertRefused(admin, "SELECT * FROM closed.tiny.region", "Access Denied");
            for (String change : List.of(
                    "DROP TABLE single.north.ships",
                    "INSERT INTO single.north.ships (n) VALUES (8)",
                    "DELETE FROM single.north.ships WHERE n = 7",
                    "CREATE VIEW single.north.seen AS SELECT 1 n",
                    "DROP TABLE tpch.tiny.region",
                    "CREATE TABLE tpch.tiny.copy AS SELECT 1 n",
                    "INSERT INTO tpch.tiny.region (name) VALUES ('x')")) {
                assertRefused(admin, change, "Access Denied");
            }
        }
        try (Connection limited = signIn(addAccount(server, "north", "north-limited", "editor", "tr*"))) {
            assertThat(tables(limited)).containsExactly("single.north.trains");
            assertRefused(limited, "SELECT * FROM tpch.tiny.region", "Access Denied");
        }
        // The other lake has an account of this name, and an organization of theirs.
        addAccount(single, "south", "namesake", "admin", "*");
        try (Connection namesake = signIn(addAccount(server, "south", "namesake", "admin", "*"))) {
            assertThat(column(namesake, "SHOW CATALOGS")).containsExactly("openobserve", "system");
            assertRefused(namesake, "SELECT * FROM single.south.trains", "does not exist");
            assertThat(tables(namesake)).isEmpty();
        }
    }

    private Connection signIn(Tenants.Login login) throws SQLException {
        return cluster.coordinator.connect(login.user(), login.secret());
    }

    private static List<Object> tables(Connection connection) throws SQLException {
        return column(connection, """
                SELECT concat_ws('.', table_cat, table_schem, table_name) FROM system.jdbc.tables
                WHERE table_cat <> 'system' AND table_schem <> 'information_schema'""");
    }

    private static List<Object> column(Connection connection, String sql) throws SQLException {
        return ServerProcess.query(connection, sql).stream().map(List::getFirst).toList();
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                ServerProcess.rows(statement.getResultSet());
            }
        }
    }

    private static void assertRefused(Connection connection, String sql, String words) {
        assertThatThrownBy(() -> execute(connection, sql)).as(sql).hasMessageContaining(words);
    }
}
