package io.o2lake.testing;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A PostgreSQL server that a test can stop and start again. */
public final class TestingPostgres implements AutoCloseable {
    public static final String USER = "o2";
    public static final String PASSWORD = "catalog password";

    private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

    private final Path programs;
    private final Path folder;
    private final int port = Needs.freePort();
    private final AtomicInteger databases = new AtomicInteger();
    private boolean running;

    public TestingPostgres() throws IOException, InterruptedException {
        Path debian = Path.of("/usr/lib/postgresql");
        Stream<Path> versions = Files.isDirectory(debian)
                ? MoreFiles.listFiles(debian).stream().map(version -> version.resolve("bin"))
                : Stream.empty();
        programs = requireNonNull(Needs.program("initdb", versions, "PostgreSQL's initdb")
                .toRealPath()
                .getParent());
        folder = Files.createTempDirectory("o2-postgres-");
        if (AS_ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        Files.writeString(folder.resolve("password"), PASSWORD);
        run(
                "initdb",
                "--no-sync",
                "--encoding=UTF8",
                "--locale=C",
                "--auth=scram-sha-256",
                "--username=" + USER,
                "--pwfile=password");
        start();
    }

    public void start() throws IOException, InterruptedException {
        run("pg_ctl", "start", "--log=server.log", "--options=-p %s -h 127.0.0.1 -k '' -c fsync=off".formatted(port));
        running = true;
    }

    /** As a crash would. */
    public void stop() throws IOException, InterruptedException {
        running = false;
        run("pg_ctl", "stop", "--mode=immediate");
    }

    /** Creates an empty database, and returns its JDBC URL. */
    public String newDatabase() throws IOException, InterruptedException {
        String name = "lake" + databases.incrementAndGet();
        run("createdb", "--host=127.0.0.1", "--port=" + port, "--username=" + USER, name);
        return "jdbc:postgresql://127.0.0.1:%s/%s".formatted(port, name);
    }

    private void run(String program, String... arguments) throws IOException, InterruptedException {
        // PostgreSQL refuses to run as root.
        List<String> command = new ArrayList<>(
                AS_ROOT ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        Path output = folder.resolve("command.log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().putAll(Map.of("PGDATA", folder.resolve("data").toString(), "PGPASSWORD", PASSWORD));
        if (builder.start().waitFor() != 0) {
            throw new IOException(program + " failed: " + Files.readString(output));
        }
    }

    @Override
    public void close() throws IOException {
        try {
            if (running) {
                stop();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
