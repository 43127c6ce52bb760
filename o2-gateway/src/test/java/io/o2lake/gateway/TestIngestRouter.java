package io.o2lake.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Closer;
import com.linecorp.armeria.common.HttpMethod;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.CatalogConfig;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.Database;
import io.o2lake.catalog.Nodes;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Right;
import io.o2lake.http.ClientAddresses;
import io.o2lake.http.Guard;
import io.o2lake.http.HttpServer;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import io.o2lake.http.UnknownOutcomeException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The ingesters here are bare servers, which can fail in ways that a real one seldom does. */
final class TestIngestRouter {
    private static final ClusterTokens TOKENS = new ClusterTokens("secret", Clock.systemUTC());

    private final Closer closer = Closer.create();
    private final Queue<String> received = new ConcurrentLinkedQueue<>();
    private Catalog catalog;
    private Directory directory;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        Database database = Database.open(new CatalogConfig(), folder.resolve("catalog"));
        closer.register(database::close);
        catalog = new Catalog(database);
        directory = new Directory("root", catalog.accounts());
    }

    @AfterEach
    void close() throws IOException {
        closer.close();
    }

    private HttpServer serve(Consumer<Routes> routes) {
        HttpServer server = new HttpServer(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                new Authenticator(directory, List.of("password")),
                () -> true,
                routes);
        closer.register(server::close);
        return server;
    }

    private HttpServer ingester(String name, boolean answers) {
        HttpServer server = serve(routes -> {
            routes.believe(new ClientAddresses(TOKENS));
            routes.add(
                    HttpMethod.POST,
                    "/api/{org}/{stream}/_json",
                    Guard.needing(Right.INGEST),
                    context -> context.request().aggregate().thenApply(request -> {
                        received.add(name + " " + request.content().length() + " " + context.query());
                        if (!answers) {
                            throw new UnknownOutcomeException(new IOException("the disk failed"));
                        }
                        return Replies.ok(name);
                    }));
        });
        catalog.nodes()
                .join(new Nodes.Node(name, "ingester", "http://127.0.0.1:" + server.port(), ""), Duration.ofHours(1));
        return server;
    }

    private int router() {
        return router(Duration.ofMinutes(1));
    }

    private int router(Duration replyTimeout) {
        IngestRouter router = new IngestRouter(catalog.nodes(), TOKENS, replyTimeout);
        closer.register(router::close);
        return serve(router::register).port();
    }

    private static int post(int port, String path, String password, int bytes, String from)
            throws IOException, InterruptedException {
        try (HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .localAddress(InetAddress.ofLiteral(from))
                .build()) {
            return client.send(
                            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                                    .header(
                                            "Authorization",
                                            "Basic "
                                                    + Base64.getEncoder()
                                                            .encodeToString(("root:" + password).getBytes(UTF_8)))
                                    .POST(HttpRequest.BodyPublishers.ofByteArray(new byte[bytes]))
                                    .build(),
                            HttpResponse.BodyHandlers.discarding())
                    .statusCode();
        }
    }

    private static int post(int port, int bytes) throws IOException, InterruptedException {
        return post(port, "/api/default/app/_json?a=b%26c", "password", bytes, "127.0.0.1");
    }

    @Test
    void testRequestsGoToEachInTurnAndPastOneThatIsDown() throws Exception {
        ingester("a", true);
        HttpServer doomed = ingester("b", true);
        int port = router();
        assertThat(List.of(post(port, 1), post(port, 1))).containsOnly(200);
        assertThat(received).containsExactlyInAnyOrder("a 1 a=b%26c", "b 1 a=b%26c");

        received.clear();
        doomed.close();
        assertThat(List.of(post(port, 20_000_000), post(port, 20_000_000))).containsOnly(200);
        assertThat(received).containsExactly("a 20000000 a=b%26c", "a 20000000 a=b%26c");
        assertThat(post(port, "/node/flush", "password", 0, "127.0.0.1")).isEqualTo(404);
    }

    @Test
    void testWithNoIngesterTheSenderIsToldToRetry() throws Exception {
        ingester("a", true).close();
        assertThat(post(router(), 10)).isEqualTo(503);
    }

    @Test
    void testARequestOfUnknownOutcomeIsNotSentAgain() throws Exception {
        ingester("a", false);
        ingester("b", false);
        int port = router();
        assertThatThrownBy(() -> post(port, 10)).isInstanceOf(IOException.class);
        assertThat(received).hasSize(1);
    }

    @Test
    void testWrongPasswordsCountAgainstTheirSenderAlone() throws Exception {
        ingester("a", true);
        int port = router();
        Set<Integer> statuses = new HashSet<>();
        for (int guess = 0; guess < 12; guess++) {
            statuses.add(post(port, "/api/default/app/_json", "guess " + guess, 1, "127.0.0.2"));
        }
        assertThat(statuses).containsExactlyInAnyOrder(401, 429);
        assertThat(post(port, 1)).isEqualTo(200);
    }

    @Test
    @Timeout(30)
    void testAnIngesterThatNeverAnswersIsAnUnknownOutcome() throws Exception {
        HttpServer frozen =
                serve(routes -> routes.addOpen(HttpMethod.POST, "prefix:/api", _ -> new CompletableFuture<>()));
        catalog.nodes()
                .join(
                        new Nodes.Node("frozen", "ingester", "http://127.0.0.1:" + frozen.port(), ""),
                        Duration.ofHours(1));
        int port = router(Duration.ofSeconds(1));
        assertThatThrownBy(() -> post(port, 10)).isInstanceOf(IOException.class);
    }
}
