package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedServer.class)
final class TestStartAndStop {
    @TempDir
    Path folder;

    @Test
    void testItPrintsHowToReachIt(ServerProcess server) throws Exception {
        server.query("SELECT 1");
        assertThat(server.log())
                .contains("http://127.0.0.1:%s/api/default/{stream}/_json"
                        .formatted(server.ports().http()))
                .contains(
                        server.user(),
                        server.dataFolder().resolve("root-password").toString())
                .doesNotContain(server.password());
        String printed = Pattern.compile("jdbc:trino://127.0.0.1:%s/\\S+"
                        .formatted(server.ports().sql()))
                .matcher(server.log())
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        try (Connection connection = DriverManager.getConnection(printed, server.user(), server.password())) {
            assertThat(ServerProcess.query(connection, "SELECT current_catalog, current_schema, current_timezone()"))
                    .containsExactly(List.of("openobserve", "default", "UTC"));
        }
    }

    @Test
    void testAPortInUseIsAOneLineError() throws Exception {
        try (ServerSocket socket = ServerProcess.Ports.listen()) {
            int taken = socket.getLocalPort();
            ServerProcess.Ports free = ServerProcess.Ports.free();
            assertRefused(
                    new ServerProcess.Ports(taken, free.grpc(), free.sql()), folder, "port " + taken, "--http-port");
            assertRefused(
                    new ServerProcess.Ports(free.http(), taken, free.sql()), folder, "port " + taken, "--grpc-port");
            assertRefused(
                    new ServerProcess.Ports(free.http(), free.grpc(), taken), folder, "port " + taken, "--sql-port");
        }
    }

    @Test
    void testADataFolderInUseIsAOneLineErrorThatLeavesItsServerAlone(ServerProcess server) throws Exception {
        assertRefused(
                ServerProcess.Ports.free(), server.dataFolder(), server.dataFolder() + " is in use", "--data-dir");
        assertThat(server.run("sql", "SELECT 7 AS n").out()).isEqualTo("n\n-\n7\n");
    }

    private static void assertRefused(ServerProcess.Ports ports, Path dataFolder, String... words) throws Exception {
        Launcher.Result result = Launcher.run(new byte[0], ports.startArguments(dataFolder));
        assertThat(result.exitCode()).isEqualTo(1);
        result.assertRefused(words);
    }

    @Test
    void testSigtermPublishesEverything() throws Exception {
        Map<String, String> root =
                Map.of("ZO_ROOT_USER_EMAIL", "ops@example.org", "ZO_ROOT_USER_PASSWORD", "given pass:word");
        try (ServerProcess server =
                new ServerProcess(folder, root, "--set", "ingester.flush-age=1h", "--set", "sql.warm-up-rounds=1")) {
            server.start();
            assertWarmedUp(server, "system.runtime.queries");
            server.ingest("first", "{\"n\":1} {\"n\":2}");
            server.ingest("second", "{\"n\":3}");
            assertThat(server.dataFiles()).isEmpty();

            assertThat(server.stop()).as(server.log()).isZero();
            assertThat(server.dataFiles()).hasSize(2);
            assertThat(server.dataFolder().resolve("wal").toFile().listFiles())
                    .singleElement()
                    .satisfies(lake -> assertThat(lake).isEmptyDirectory());
            assertThat(server.dataFolder().resolve("root-password")).doesNotExist();
            assertThat(server.run("sql", "SELECT 1").errors()).hasLineCount(1).contains("No server is ready");

            server.start();
            assertWarmedUp(server, "\"first\"");
            assertThat(server.column("SELECT n FROM first UNION ALL SELECT n FROM second"))
                    .containsExactlyInAnyOrder(1L, 2L, 3L);
        }
    }

    private static void assertWarmedUp(ServerProcess server, String table) throws Exception {
        assertThat(server.column(
                        "SELECT query FROM system.runtime.queries WHERE source = 'warm-up' AND error_code IS NULL"))
                .hasSize(5)
                .allMatch(query -> query.toString().contains(table));
    }
}
