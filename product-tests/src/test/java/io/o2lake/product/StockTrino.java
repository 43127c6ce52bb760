package io.o2lake.product;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Trino's own server in a process of its own, with the plugin's zip in its plugin folder and none of our jars beside its own. */
final class StockTrino implements AutoCloseable {
    /** In place of Trino's main class, which is not published to Maven. */
    static final class Main {
        private Main() {}

        static void main() throws ReflectiveOperationException {
            Class<?> server = Class.forName("io.trino.server.Server");
            server.getMethod("start", String.class)
                    .invoke(server.getConstructor().newInstance(), "483");
        }
    }

    private final int port = ServerProcess.Ports.free().sql();
    private final Path log;
    private final Process process;

    /** Takes each catalog's file by its name. */
    StockTrino(Path folder, Map<String, String> catalogs, Map<String, String> environment) throws IOException {
        Packages.unpackPlugin(folder.resolve("plugin"));
        Path catalogFolder = Files.createDirectories(folder.resolve("etc/catalog"));
        for (Map.Entry<String, String> catalog : catalogs.entrySet()) {
            Files.writeString(catalogFolder.resolve(catalog.getKey() + ".properties"), catalog.getValue());
        }
        Files.writeString(folder.resolve("etc/config.properties"), """
                node.environment=stock
                node.bind-ip=127.0.0.1
                node.internal-address=127.0.0.1
                http-server.http.port=%1$s
                discovery.uri=http://127.0.0.1:%1$s
                """.formatted(port));
        String mainFile = Main.class.getName().replace('.', '/') + ".class";
        Path main = folder.resolve("main").resolve(mainFile);
        Files.createDirectories(main.getParent());
        try (InputStream code = Main.class.getResourceAsStream("/" + mainFile)) {
            Files.copy(code, main);
        }
        List<Path> classPath = Packages.stockClassPath();
        assertThat(classPath).noneMatch(jar -> jar.toString().contains("o2lake") || jar.startsWith(Launcher.CHECKOUT));

        log = folder.resolve("server.log");
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "-Xmx2g",
                        "-XX:+UseG1GC",
                        "-XX:TieredStopAtLevel=1",
                        "--add-modules=jdk.incubator.vector",
                        "-Dconfig=etc/config.properties",
                        Main.class.getName())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.environment().putAll(environment);
        command.environment().put("CLASSPATH", "main:" + Joiner.on(':').join(classPath));
        process = command.start();
    }

    void awaitReady() throws Exception {
        Await.until("Trino has started", () -> {
            assertThat(process.isAlive()).as(log()).isTrue();
            return log().contains("SERVER STARTED");
        });
    }

    String log() throws IOException {
        return Files.readString(log, ISO_8859_1);
    }

    /** This Trino believes whatever name it is given. */
    Connection connect(String user, String catalog) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:trino://127.0.0.1:%s/%s/default?timezone=UTC".formatted(port, catalog), user, null);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
