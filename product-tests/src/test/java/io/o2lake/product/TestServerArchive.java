package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.o2lake.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked in a path with a space and run by a user who is not root, as the manual says word for word. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestServerArchive {
    private static final String NOBODY = "65534";

    private final Map<String, String> environment = new HashMap<>();

    private Path home;
    private Path log;
    private Process server;

    @BeforeAll
    void startAndSend(@TempDir Path folder) throws Exception {

        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        Path tools = Files.createDirectory(folder.resolve("tools"));
        Files.copy(Packages.stock("trino-cli-executable.jar"), tools.resolve("trino"))
                .toFile()
                .setExecutable(true, false);
        ServerProcess.Ports ports = ServerProcess.Ports.free();
        // The text has the default ports, which another server on this machine may hold.
        Files.writeString(
                folder.resolve(".curlrc"),
                "silent\nfail\nconnect-to = 127.0.0.1:5080:127.0.0.1:%s\n".formatted(ports.http()));
        environment.putAll(Map.of(
                "PATH",
                tools + ":" + System.getProperty("java.home") + "/bin:/usr/bin:/bin",
                "HOME",
                folder.toString(),
                "O2_HTTP_PORT",
                "" + ports.http(),
                "O2_GRPC_PORT",
                "" + ports.grpc(),
                "O2_SQL_PORT",
                "" + ports.sql(),
                "O2_TLS_HOST_NAMES",
                "logs.example.com",
                "O2_JAVA_OPTS",
                "-XX:TieredStopAtLevel=1",
                "O2_SQL_WARM_UP_ROUNDS",
                "0"));

        home = folder;
        assertThat(shell("mkdir \"Ann's servers\" && tar -x -C \"Ann's servers\"")
                        .redirectInput(Packages.server().toFile())
                        .start()
                        .waitFor())
                .isZero();
        home = folder.resolve("Ann's servers/o2-server");
        run("echo stale > lib/classes.jsa && chmod -R a-w bin etc lib");
        log = folder.resolve("server.log");
        server = shell("exec " + readme("Start")).redirectOutput(log.toFile()).start();
        Await.until("it is ready", () -> {
            assertThat(server.isAlive()).as(Files.readString(log)).isTrue();
            return Files.readString(log).contains("Sign in");
        });
        assertThat(run(readme("Send"))).contains("Stored 1 records", "\"successful\":1");
    }

    @AfterAll
    void stop() throws Exception {
        if (server != null) {
            server.destroy();
            assertThat(server.waitFor()).isZero();
            run("chmod -R u+w .");
        }
    }

    private String readme(String heading) throws IOException {
        return String.join("", Manual.blocks(home.resolve("README.md"), heading, "sh"));
    }

    private String client(String heading) throws IOException {
        Path page = home.resolve("docs/clients.md");
        return Manual.blocks(page, "SQL clients and BI tools", "sh").getFirst()
                + Manual.blocks(page, heading, "sh").getFirst();
    }

    private ProcessBuilder shell(String script) {
        List<String> command = new ArrayList<>(List.of("sh", "-ec", script));
        if (System.getProperty("user.name").equals("root")) {
            command.addAll(0, List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"));
        }
        ProcessBuilder shell =
                new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true);
        shell.environment().clear();
        shell.environment().putAll(environment);
        return shell;
    }

    private String run(String script) throws IOException, InterruptedException {
        Process process = shell(script).start();
        process.getOutputStream().close();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(script + printed).isZero();
        return printed;
    }

    @Test
    void testTheReadmesExample() throws Exception {
        assertThat(run(readme("Query")))
                .containsPattern("error +disk full on db-1")
                .doesNotContain("replaced");
        assertThat(Files.getOwner(home.resolve("data")).getName()).isNotEqualTo("root");
    }

    @Test
    void testItHoldsOnlyWhatTheServerNeeds() throws Exception {
        assertThat(Packages.assertNoTestsOrHadoopIn(home.resolve("lib"))).contains("io/o2lake/cli/O2.class");
        assertThat(run("cd / && \"$OLDPWD/bin/o2\" ready --data-dir \"$OLDPWD/data\""))
                .isEmpty();
        assertThat(run("! bin/o2 test")).isEqualTo("o2: This command works only in a checkout of the sources.\n");
    }

    @Test
    void testAnUnusableCacheOfClassesIsPassedOverInSilence() throws Exception {
        assertThat(Files.readString(log)).doesNotContain("[cds", "[aot");
        assertThat(run("! ./o2 speed-up")).hasLineCount(1).contains("classes.jsa cannot be written");
    }

    @Test
    void testJdbcConnects() throws Exception {
        String password = Files.readString(home.resolve("data/root-password")).strip();
        try (Connection connection =
                DriverManager.getConnection(run(client("JDBC")).strip(), "root@example.com", password)) {
            assertThat(ServerProcess.query(connection, "SELECT count(*) FROM app"))
                    .containsExactly(List.of(2L));
        }
    }

    @Test
    void testTrinosCliConnects() throws Exception {
        assertThat(run(client("Trino's CLI"))).endsWith("\"disk full on db-1\"\n\"disk replaced\"\n");
    }

    @Test
    void testPythonConnects() throws Exception {
        Path python = Needs.require(
                Splitter.on(':')
                        .splitToStream(System.getenv("PATH"))
                        .map(Path::of)
                        .filter(TestServerArchive::hasClient)
                        .findFirst(),
                "a python3 with the package trino");
        assertThat(run("PATH='%s':$PATH\n%s".formatted(python, client("Python"))))
                .isEqualTo("[['disk full on db-1'], ['disk replaced']]\n");
    }

    private static boolean hasClient(Path bin) {
        try {
            return new ProcessBuilder(bin.resolve("python3").toString(), "-c", "import trino")
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException _) {
            return false;
        }
    }

    @Test
    void testSettingsForAnotherMachineNeedANameThatTheCertificateBears() throws Exception {
        String certificate = Files.readString(home.resolve("data/tls/certificate.pem"));
        assertThat(run("./o2 connect --host logs.example.com:443 --user 'a $b' --org acme"))
                .contains(
                        "jdbc:trino://logs.example.com:443/openobserve/acme?",
                        "--user 'a $b' ",
                        "basicAuthUser: \"a $$b\"")
                .endsWith("      tlsCACert: |\n" + certificate.indent(8))
                .doesNotContain(
                        Files.readString(home.resolve("data/root-password")).strip());
        assertThat(run("./o2 connect certificate")).isEqualTo(certificate);
        assertThat(run("! ./o2 connect --host other.example.com"))
                .hasLineCount(1)
                .contains("add other.example.com to tls.host-names");
    }
}
