package io.o2lake.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.logging.RequestLog;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.units.DataSize;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.access.Right;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.LongPredicate;

/** A server on loopback. {@code /digest} answers with a hash of the decoded body, and {@code /fail} throws. */
final class TestingServer implements AutoCloseable {
    static final String AUTHORIZATION = basic("root@example.com:pä:ss");

    final MemoryBudget budget;
    /** Each completes when the server has let go of a reply of {@code /large}. */
    final BlockingQueue<CompletableFuture<RequestLog>> largeReplies = new LinkedBlockingQueue<>();

    volatile boolean ready = true;
    volatile RuntimeException failure;
    private final HttpServer server;
    private final HttpClient client = HttpClient.newHttpClient();

    TestingServer(DataSize memory) {
        this(memory, Duration.ofMinutes(5));
    }

    TestingServer(DataSize memory, Duration patience) {
        budget = new MemoryBudget(memory);
        server = new HttpServer(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                Optional.empty(),
                new Authenticator("root@example.com", List.of("pä:ss")),
                () -> ready,
                routes -> {
                    routes.add(
                            HttpMethod.POST,
                            "/digest",
                            Guard.needing(Right.SIGN_IN),
                            context -> digest(context)
                                    .thenApply(digest -> Replies.message(HttpStatus.OK, digest)
                                            .toHttpResponse()));
                    routes.add(HttpMethod.POST, "/fail", Guard.needing(Right.SIGN_IN), _ -> {
                        throw failure;
                    });
                    routes.addBlocking(HttpMethod.GET, "/large", Guard.needing(Right.SIGN_IN), (context, _) -> {
                        largeReplies.add(context.log().whenComplete());
                        return com.linecorp.armeria.common.HttpResponse.of(
                                HttpStatus.OK, MediaType.OCTET_STREAM, new byte[32 << 20]);
                    });
                },
                patience);
    }

    private CompletableFuture<String> digest(ServiceRequestContext context) {
        MemoryBudget.Account account = budget.newAccount();
        String encoding = context.request().headers().get(HttpHeaderNames.CONTENT_ENCODING, "");
        return BodyReceiver.receive(context, account)
                .thenApplyAsync(received -> received.decode(encoding), context.blockingTaskExecutor())
                .thenApply(body -> Hashing.crc32c()
                        .hashBytes(body.bytes(), 0, body.length())
                        .toString())
                .whenComplete((_, _) -> account.close());
    }

    int port() {
        return server.port();
    }

    static String basic(String credentials) {
        return "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(Duration.ofSeconds(20));
    }

    HttpRequest.Builder post(String path, byte[] body) {
        return request(path).header("Authorization", AUTHORIZATION).POST(HttpRequest.BodyPublishers.ofByteArray(body));
    }

    /** Posts without a declared length. */
    HttpRequest.Builder postChunked(byte[] body) {
        return post("/digest", body)
                .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)));
    }

    HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** Sends a request's head alone, for what an HTTP client will not do. */
    Socket startPost(String lengthHeader) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
        socket.setSoTimeout(20_000);
        socket.getOutputStream()
                .write("POST /digest HTTP/1.1\r\nHost: localhost\r\nAuthorization: %s\r\n%s\r\n\r\n"
                        .formatted(AUTHORIZATION, lengthHeader)
                        .getBytes(UTF_8));
        return socket;
    }

    void assertReceived(HttpRequest.Builder request, byte[] decoded) throws IOException, InterruptedException {
        assertReply(request, 200, Hashing.crc32c().hashBytes(decoded).toString());
    }

    HttpResponse<String> assertReply(HttpRequest.Builder request, int status, String messagePart)
            throws IOException, InterruptedException {
        HttpResponse<String> response = send(request);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type")).hasValue("application/json");
        JsonNode body = new ObjectMapper().readTree(response.body());
        assertThat(body.get("code").intValue()).isEqualTo(status);
        assertThat(body.get("message").textValue()).contains(messagePart);
        return response;
    }

    void awaitUsedMemory(LongPredicate expected) throws InterruptedException {
        for (int tries = 0; tries < 1000 && !expected.test(budget.used()); tries++) {
            Thread.sleep(10);
        }
        assertThat(budget.used()).matches(expected::test);
    }

    @Override
    public void close() {
        client.shutdownNow();
        server.close();
    }
}
