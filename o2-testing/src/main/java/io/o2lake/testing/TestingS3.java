package io.o2lake.testing;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A MinIO server with one bucket, which a test can stop and start again. */
public final class TestingS3 implements AutoCloseable {
    private static final String ACCESS_KEY = "o2-tests";
    private static final String SECRET_KEY = "o2-tests-secret";
    private static final String BUCKET = "lakes";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Path program = Needs.program("minio", Stream.empty(), "the S3 server minio");
    private final Path folder = Files.createTempDirectory("o2-s3-");
    private final String address = "127.0.0.1:" + Needs.freePort();
    private final AtomicInteger lakes = new AtomicInteger();
    private Process process;

    public TestingS3() throws IOException, InterruptedException {
        Files.createDirectories(folder.resolve("data").resolve(BUCKET));
        process = launch();
    }

    public void start() throws IOException, InterruptedException {
        process = launch();
    }

    private Process launch() throws IOException, InterruptedException {
        Path log = folder.resolve("server.log");
        ProcessBuilder builder = new ProcessBuilder(
                        program.toString(), "server", "--address", address, "--certs-dir", "certs", "data")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment()
                .putAll(Map.of(
                        "MINIO_ROOT_USER",
                        ACCESS_KEY,
                        "MINIO_ROOT_PASSWORD",
                        SECRET_KEY,
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_BROWSER",
                        "off",
                        "MINIO_CALLHOME_ENABLE",
                        "off"));
        Process started = builder.start();
        Instant deadline = Instant.now().plus(PATIENCE);
        try (HttpClient client =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            while (!isReady(client)) {
                if (!started.isAlive() || Instant.now().isAfter(deadline)) {
                    started.destroyForcibly();
                    throw new IOException("minio did not start: " + Files.readString(log));
                }
                Thread.sleep(50);
            }
        }
        return started;
    }

    private boolean isReady(HttpClient client) throws InterruptedException {
        try {
            return client.send(
                                    HttpRequest.newBuilder(URI.create("http://" + address + "/minio/health/cluster"))
                                            .build(),
                                    HttpResponse.BodyHandlers.discarding())
                            .statusCode()
                    == 200;
        } catch (IOException _) {
            return false;
        }
    }

    /** As a crash would. */
    public void stop() {
        process.destroyForcibly().onExit().join();
    }

    /** A {@code store.url} that no other lake has. */
    public String newStoreUrl() {
        return "s3://%s/lake%s".formatted(BUCKET, lakes.incrementAndGet());
    }

    /** With a region and keys, so that the SDK never looks for an instance's. */
    public Map<String, String> settings() {
        return Map.of(
                "s3.endpoint",
                "http://" + address,
                "s3.region",
                "us-east-1",
                "s3.path-style-access",
                "true",
                "s3.aws-access-key",
                ACCESS_KEY,
                "s3.aws-secret-key",
                SECRET_KEY);
    }

    @Override
    public void close() throws IOException {
        stop();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
