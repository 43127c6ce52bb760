package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The operator's commands on a single process, which compacts only when asked. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
final class TestOperatorCommands {
    private ServerProcess server;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        server = new ServerProcess(
                folder,
                Map.of(),
                "--set=compactor.interval=1h",
                "--set=compactor.delete-grace=0s",
                "--set=ingester.flush-age=1h");
        server.start();
        for (String stream : List.of("app_api", "app_web", "audit")) {
            for (int age : List.of(0, 10, 100, 1000)) {
                server.ingest(
                        stream,
                        "{\"_timestamp\":\"%s\",\"age\":%s,\"message\":\"kept\"}"
                                .formatted(Instant.now().minus(Duration.ofDays(age)), age));
            }
        }
        server.flush();
    }

    @AfterAll
    void stop() {
        server.close();
    }

    /** The age in days of each stream's oldest row, once the compactor has had its turn. */
    private List<Object> oldest() throws Exception {
        server.compact();
        return server.query(
                        "SELECT (SELECT max(age) FROM app_api), (SELECT max(age) FROM app_web), (SELECT max(age) FROM audit)")
                .getFirst();
    }

    private static String row(String stream, String days, int rows, int toGo) {
        return "(?m)^default\\.%s +%s +%s +\\S+ +%s +\\S+$".formatted(stream, Pattern.quote(days), rows, toGo);
    }

    @Test
    @Order(1)
    void testAPreviewChangesNothing() throws Exception {
        assertThat(server.run("retention", "app_*", "--days=5").succeeded())
                .containsPattern(row("app_api", "5", 4, 3))
                .containsPattern(row("app_web", "5", 4, 3))
                .doesNotContain("audit")
                .contains("Nothing was changed");
        assertThat(server.run("retention", "--default-days=1", "--max-size=1B").succeeded())
                .containsPattern(row("audit", "1 (default)", 4, 4));
        assertThat(oldest()).containsExactly(1000L, 1000L, 1000L);
    }

    @Test
    @Order(2)
    void testAPatternAndThenTheDefault() throws Exception {
        server.run("retention", "APP_?e*", "--days=500", "--yes").succeeded();
        assertThat(oldest()).containsExactly(1000L, 100L, 1000L);

        assertThat(server.run("retention", "--default-days=50", "--yes").succeeded())
                .containsPattern(row("app_web", "500", 3, 0))
                .containsPattern(row("audit", "50 (default)", 4, 2));
        assertThat(oldest()).containsExactly(10L, 100L, 10L);
        assertThat(server.offer(
                                "audit",
                                "{\"_timestamp\":\"%s\"}"
                                        .formatted(Instant.now().minus(Duration.ofDays(51))))
                        .statusCode())
                .isEqualTo(400);
    }

    @Test
    @Order(3)
    void testACapRemovesTheOldestFilesOfAnyStream() throws Exception {
        long stored =
                stored("").stream().mapToLong(file -> file.toFile().length()).sum();

        assertThat(server.run("retention", "--max-size=%sB".formatted(stored - 1), "--yes")
                        .succeeded())
                .containsPattern(row("app_web", "500", 3, 1));

        assertThat(oldest()).containsExactly(10L, 10L, 10L);
        assertThat(server.dataFiles()).hasSize(6);
    }

    private List<Path> stored(String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(server.dataFolder().resolve("lake/files"))) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    @Test
    @Order(4)
    void testCheckNamesWhatIsDamaged() throws Exception {
        assertThat(server.run("check").succeeded())
                .isEqualTo("Checked 6 files with 6 rows: 0 faults, and 0 objects that are not in the catalog\n");

        Path flipped = server.dataFiles().getFirst();
        Path missing = server.dataFiles().get(1);
        Path sidecar = stored(".o2ix").getLast();
        byte[] sound = Files.readAllBytes(flipped);
        byte[] damaged = sound.clone();
        Arrays.fill(damaged, 4, 60, (byte) 7);
        Files.write(flipped, damaged);
        Path stray = Files.move(missing, missing.resolveSibling("stray.parquet"));
        Files.write(sidecar, new byte[(int) Files.size(sidecar)]);

        Launcher.Result result = server.run("check");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.errors()).isEmpty();
        assertThat(result.out())
                .containsPattern("Fault: .*%s.*it holds 1 rows".formatted(flipped.getFileName()))
                .containsPattern("Fault: .*%s is missing".formatted(missing.getFileName()))
                .containsPattern("Fault: .*%s.*will rebuild it".formatted(sidecar.getFileName()))
                .containsPattern("Not in the catalog: .*stray.parquet")
                .contains("3 faults, and 1 objects");
        assertThatThrownBy(() -> server.query("SELECT * FROM app_api"))
                .hasMessageFindingMatch(flipped.getFileName() + "|" + missing.getFileName());

        Files.write(flipped, sound);
        Files.move(stray, missing);
        server.compact();
        assertThat(server.run("check").succeeded()).contains("6 rows: 0 faults");
    }

    @Test
    @Order(5)
    void testAStartOnALostCatalogIsRefusedWithTheWayOut() throws Exception {
        server.ingest("audit", "{\"age\":-1}");
        server.kill();
        MoreFiles.deleteRecursively(server.dataFolder().resolve("db"), RecursiveDeleteOption.ALLOW_INSECURE);

        server.launch();
        assertThat(server.awaitExit()).isEqualTo(1);
        assertThat(server.log().lines().filter(line -> !line.startsWith("WARNING: Using incubator")))
                .singleElement()
                .asString()
                .startsWith("o2: ")
                .contains("holds a lake", "./o2 restore", "./o2 recover");

        // The fourth is _refusals, whose one row is still in the WAL.
        assertThat(server.run("recover").succeeded()).contains("4 streams, and 6 files with 6 rows");
        assertThat(server.run("retention").succeeded())
                .containsPattern(row("app_web", "500", 2, 0))
                .contains("Default retention: 50 days")
                .doesNotContain("none");
        server.start();
        assertThat(server.column("SELECT age FROM audit ORDER BY age")).containsExactly(-1L, 0L, 10L);
    }
}
