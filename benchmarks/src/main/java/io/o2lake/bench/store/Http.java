package io.o2lake.bench.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/** Calls one server. Overload (429, 503) is retried, as shippers do; any other refusal is an exception. */
final class Http implements AutoCloseable {
    static final ObjectMapper JSON = new ObjectMapper();
    static final String NDJSON_TYPE = "application/x-ndjson";

    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration RETRY_DELAY = Duration.ofMillis(100);

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final URI server;
    private final Map<String, String> headers;

    Http(URI server, Map<String, String> headers) {
        this.server = server;
        this.headers = Map.copyOf(headers);
    }

    /** Another client, which needs closing too. */
    Http withHeader(String name, String value) {
        return new Http(
                server,
                ImmutableMap.<String, String>builder()
                        .putAll(headers)
                        .put(name, value)
                        .buildOrThrow());
    }

    /** One attempt, with no retry. */
    boolean isOk(String path) throws InterruptedException {
        try {
            return client.send(request(path).build(), BodyHandlers.discarding()).statusCode() == 200;
        } catch (IOException notListening) {
            return false;
        }
    }

    String call(String method, String path) throws IOException, InterruptedException {
        return send(request(path).method(method, BodyPublishers.noBody()).build());
    }

    String call(String method, String path, String contentType, byte[] body) throws IOException, InterruptedException {
        return send(request(path)
                .header("Content-Type", contentType)
                .method(method, BodyPublishers.ofByteArray(body))
                .build());
    }

    HttpResponse<String> attempt(String path, String contentType, byte[] body)
            throws IOException, InterruptedException {
        return client.send(
                request(path)
                        .header("Content-Type", contentType)
                        .POST(BodyPublishers.ofByteArray(body))
                        .build(),
                BodyHandlers.ofString());
    }

    /** One attempt. Closing the lines ends the call. */
    Stream<String> lines(String path, String json) throws IOException, InterruptedException {
        return client.send(request(path).POST(BodyPublishers.ofString(json)).build(), BodyHandlers.ofLines())
                .body();
    }

    /** Adds up the samples of a Prometheus page whose lines start so. */
    double sumOfMetric(String prefix) throws IOException, InterruptedException {
        return call("GET", "/metrics")
                .lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .reduce(Double::sum)
                .orElseThrow(() -> new IOException(server + " has no metric " + prefix));
    }

    JsonNode callJson(String method, String path, String json) throws IOException, InterruptedException {
        return JSON.readTree(call(method, path, "application/json", json.getBytes(UTF_8)));
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(server.resolve(path)).timeout(PATIENCE);
        headers.forEach(request::header);
        return request;
    }

    private String send(HttpRequest request) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        while (true) {
            HttpResponse<String> response = client.send(request, BodyHandlers.ofString());
            int status = response.statusCode();
            if (status / 100 == 2) {
                return response.body();
            }
            boolean overloaded = status == 429 || status == 503;
            if (!overloaded || System.nanoTime() - startNanos > PATIENCE.toNanos()) {
                throw new IOException("%s gave %s: %s".formatted(request, status, response.body()));
            }
            Thread.sleep(RETRY_DELAY);
        }
    }

    @Override
    public void close() {
        client.shutdownNow();
    }
}
