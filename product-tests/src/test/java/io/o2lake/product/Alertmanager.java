package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.o2lake.testing.Needs;
import io.o2lake.testing.TestingWebhook;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A real one on loopback, alone, which passes all that it hears on to a webhook. */
final class Alertmanager implements AutoCloseable {
    final TestingWebhook receiver = new TestingWebhook();

    private final String address = "127.0.0.1:" + ServerProcess.Ports.free().http();
    private final HttpClient client =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private final Process process;

    Alertmanager(Path folder) throws Exception {
        Path program = Needs.program("prometheus-alertmanager", Stream.empty(), "Debian's prometheus-alertmanager");
        Path configuration = Files.writeString(folder.resolve("alertmanager.yml"), """
                route: {receiver: hook, group_by: [alertname], group_wait: 0s, group_interval: 200ms}
                receivers: [{name: hook, webhook_configs: [{url: '%s'}]}]
                """.formatted(receiver.url()));
        ProcessBuilder builder = new ProcessBuilder(
                        program.toString(),
                        "--config.file=" + configuration,
                        "--storage.path=" + folder,
                        "--web.listen-address=" + address,
                        "--cluster.listen-address=")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("alertmanager.out").toFile());
        builder.environment().clear();
        process = builder.start();
        Await.until("Alertmanager is ready", () -> {
            assertThat(process.isAlive())
                    .as(Files.readString(folder.resolve("alertmanager.out")))
                    .isTrue();
            return Files.readString(folder.resolve("alertmanager.out")).contains("Listening");
        });
    }

    String url() {
        return "http://" + address;
    }

    JsonNode alerts() throws IOException, InterruptedException {
        return new ObjectMapper()
                .readTree(client.send(
                                HttpRequest.newBuilder(URI.create(url() + "/api/v2/alerts"))
                                        .build(),
                                HttpResponse.BodyHandlers.ofString())
                        .body());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        client.close();
        receiver.close();
    }
}
