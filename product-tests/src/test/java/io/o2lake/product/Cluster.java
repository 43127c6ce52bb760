package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.testing.Concurrently;
import io.o2lake.testing.TestingPostgres;
import io.o2lake.testing.TestingS3;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** Two ingesters, the last with TLS, two compactors, a coordinator and a worker on PostgreSQL and S3. They publish and merge only when asked. */
final class Cluster implements AutoCloseable {
    final TestingPostgres postgres;
    final TestingS3 s3;
    final List<ServerProcess> ingesters;
    final List<ServerProcess> compactors;
    final ServerProcess coordinator;
    final ServerProcess worker;

    private final Path folder;
    private final Map<String, String> settings = new HashMap<>();
    private final Map<ServerProcess, String> roles = new LinkedHashMap<>();

    Cluster(Path folder, TestingPostgres postgres, TestingS3 s3) throws IOException, InterruptedException {
        this.folder = folder;
        this.postgres = postgres;
        this.s3 = s3;
        settings.putAll(s3.settings());
        settings.putAll(Map.of(
                "catalog.url", postgres.newDatabase(),
                "catalog.user", TestingPostgres.USER,
                "catalog.password", TestingPostgres.PASSWORD,
                "store.url", s3.newStoreUrl(),
                "lake.lease-duration", "2s",
                "ingester.memory-budget", "8MB",
                "ingester.flush-age", "1h",
                "compactor.interval", "1h",
                "compactor.delete-grace", "0s"));
        ingesters = List.of(add("ingester"), add("ingester"));
        ingesters.getLast().addArguments(ServerProcess.TLS);
        compactors = List.of(add("compactor"), add("compactor"));
        coordinator = add("coordinator");
        worker = add("worker");
    }

    /** The process is not started yet. */
    ServerProcess add(String role) throws IOException {
        ServerProcess process = newProcess(role);
        roles.put(process, role);
        return process;
    }

    /** One that the caller stops. */
    ServerProcess newProcess(String role) throws IOException {
        ServerProcess process = new ServerProcess(folder.resolve(role + roles.size()), Map.of(), "--role=" + role);
        process.addArguments(settingArguments().toArray(String[]::new));
        return process;
    }

    Map<String, String> settings() {
        return Map.copyOf(settings);
    }

    private Stream<String> settingArguments() {
        return settings.entrySet().stream().map(setting -> "--set=" + setting);
    }

    /** Those of the catalog and the store, and the one that the nodes know each other by. */
    List<String> secrets() throws IOException {
        Properties trino = new Properties();
        trino.load(new StringReader(Files.readString(coordinator.dataFolder().resolve("run/trino/config.properties"))));
        return List.of(
                settings.get("catalog.password"),
                settings.get("s3.aws-secret-key"),
                trino.getProperty("internal-communication.shared-secret"));
    }

    List<ServerProcess> processes() {
        return List.copyOf(roles.keySet());
    }

    String roleOf(ServerProcess process) {
        return roles.get(process);
    }

    void start() throws Exception {
        ServerProcess.startAll(processes());
        awaitWorker();
    }

    void awaitWorker() throws Exception {
        Await.until(
                "the worker has joined",
                () -> coordinator
                        .column("SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'")
                        .equals(List.of(2L)));
    }

    void flush() throws IOException, InterruptedException {
        for (ServerProcess ingester : ingesters) {
            ingester.flush();
        }
    }

    /** Both compactors work at once. */
    void compact() throws Exception {
        Concurrently.run(compactors.size(), index -> {
            compactors.get(index).compact();
            return index;
        });
    }

    static double sum(List<ServerProcess> processes, String metric) throws IOException, InterruptedException {
        double sum = 0;
        for (ServerProcess process : processes) {
            Map<String, Double> metrics = process.metrics();
            assertThat(metrics).containsKey(metric);
            sum += metrics.get(metric);
        }
        return sum;
    }

    /** Runs a command as from an operator's own machine, which has the settings and no data folder. */
    Launcher.Result run(String command, String... arguments) throws IOException, InterruptedException {
        Path absent = folder.resolve("operator");
        Launcher.Result result = Launcher.run(
                new byte[0],
                Stream.of(Stream.of(command, "--data-dir=" + absent), settingArguments(), Stream.of(arguments))
                        .flatMap(part -> part)
                        .toList());
        assertThat(absent).doesNotExist();
        return result;
    }

    @Override
    public void close() {
        processes().forEach(ServerProcess::close);
    }
}
