package io.o2lake.cli.client;

import io.o2lake.cli.CommandException;
import io.o2lake.cli.DataFolder;
import io.o2lake.cli.LocalServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "ready",
        description = "Exits with 0 if the local server is ready: a health check that needs no other program.")
public final class ReadyCommand implements Callable<Integer> {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    @Mixin
    private DataFolder folder = new DataFolder();

    @Override
    public Integer call() throws IOException, InterruptedException {
        LocalServer server = LocalServer.find(folder);
        HttpRequest request = HttpRequest.newBuilder(URI.create(server.httpUrl() + "/healthz"))
                .timeout(TIMEOUT)
                .build();
        try (HttpClient client = server.newHttpClient()) {
            if (client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() != 200) {
                throw new CommandException("The server at %s is not ready".formatted(server.httpUrl()));
            }
        } catch (IOException e) {
            throw new CommandException("The server at %s does not answer: %s".formatted(server.httpUrl(), e));
        }
        return 0;
    }
}
