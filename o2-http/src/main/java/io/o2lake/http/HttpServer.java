package io.o2lake.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.util.concurrent.Uninterruptibles;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.RequestHeaders;
import com.linecorp.armeria.common.TlsKeyPair;
import com.linecorp.armeria.server.RequestTimeoutException;
import com.linecorp.armeria.server.Server;
import com.linecorp.armeria.server.ServerBuilder;
import com.linecorp.armeria.server.ServerErrorHandler;
import com.linecorp.armeria.server.ServiceConfig;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.o2lake.catalog.Authenticator;
import java.net.InetSocketAddress;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The HTTP ports of a process. */
public final class HttpServer implements AutoCloseable {
    // How long a client may take to send a body, and again to take a reply.
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Duration STOP_POLL_INTERVAL = Duration.ofMillis(5);
    // Longer than shippers keep an idle connection, so that they close it and never send into one that we closed.
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(6);

    private static final int MAX_READ_BYTES = 512 << 10;
    private static final int MAX_URL_BYTES = 64 << 10;

    private final Server server;

    /** Without TLS. */
    public HttpServer(
            List<InetSocketAddress> addresses,
            Authenticator authenticator,
            BooleanSupplier ready,
            Consumer<Routes> routes) {
        this(addresses, Optional.empty(), authenticator, ready, routes);
    }

    /** Starts to listen: given a key, which each connection asks for anew, for TLS alone. {@code ready} is what {@code /healthz} reports. */
    public HttpServer(
            List<InetSocketAddress> addresses,
            Optional<Supplier<KeyStore.PrivateKeyEntry>> tls,
            Authenticator authenticator,
            BooleanSupplier ready,
            Consumer<Routes> routes) {
        this(addresses, tls, authenticator, ready, routes, PATIENCE);
    }

    HttpServer(
            List<InetSocketAddress> addresses,
            Optional<Supplier<KeyStore.PrivateKeyEntry>> tls,
            Authenticator authenticator,
            BooleanSupplier ready,
            Consumer<Routes> routes,
            Duration patience) {
        ServerBuilder builder = Server.builder()
                .workerGroup(Math.max(1, Runtime.getRuntime().availableProcessors() / 2))
                // One byte more than a body may have, so that the receiver is the one to refuse it.
                .maxRequestLength(Body.MAX_BYTES + 1L)
                // Grafana puts a selector into the URL, with every value that is picked of a variable.
                .http1MaxInitialLineLength(MAX_URL_BYTES)
                .http2MaxHeaderListSize(2L * MAX_URL_BYTES)
                // By default a large body would come up through the server in pieces of 8 kB.
                .http1MaxChunkSize(MAX_READ_BYTES)
                .childChannelOption(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new AdaptiveRecvByteBufAllocator(1024, 16 << 10, MAX_READ_BYTES))
                .requestTimeout(patience)
                .childChannelPipelineCustomizer(pipeline -> pipeline.addFirst(new UnreadReplies(patience)))
                .decorator((service, context, request) -> service.serve(context, request)
                        .peekHeaders(reply -> UnreadReplies.watch(context, reply, patience)))
                .idleTimeout(IDLE_TIMEOUT)
                // Senders that retry would never leave it quiet for longer, and 0 would not wait for answers under way.
                .gracefulShutdownTimeout(Duration.ofMillis(1), Duration.ofSeconds(10))
                .disableServerHeader()
                .errorHandler(new JsonErrors())
                .route()
                .methods(HttpMethod.GET, HttpMethod.HEAD)
                .path("/healthz")
                .build((_, _) -> ready.getAsBoolean()
                        ? health(HttpStatus.OK, "ok")
                        : health(HttpStatus.SERVICE_UNAVAILABLE, "not ready"))
                .route()
                .methods(HttpMethod.GET, HttpMethod.HEAD)
                .path("/livez")
                .build((_, _) -> health(HttpStatus.OK, "ok"));
        tls.ifPresent(key -> builder.tlsProvider(_ -> keyPair(key.get())));
        addresses.forEach(tls.isPresent() ? builder::https : builder::http);
        routes.accept(new Routes(builder, authenticator));
        server = builder.build();
        server.start().join();
    }

    private static TlsKeyPair keyPair(KeyStore.PrivateKeyEntry key) {
        return TlsKeyPair.of(
                key.getPrivateKey(),
                Stream.of(key.getCertificateChain())
                        .map(X509Certificate.class::cast)
                        .toList());
    }

    private static HttpResponse health(HttpStatus status, String text) {
        return Replies.json(status, JsonNodeFactory.instance.objectNode().put("status", text));
    }

    public int port() {
        return server.activeLocalPort();
    }

    /** Answers the requests under way, and stops. */
    @Override
    public void close() {
        CompletableFuture<Void> stopped = server.stop();
        // Once the last socket is closed, Netty's threads idle for four more seconds, which nobody need wait for.
        while (!stopped.isDone() && !(server.activePorts().isEmpty() && server.numConnections() == 0)) {
            Uninterruptibles.sleepUninterruptibly(STOP_POLL_INTERVAL);
        }
    }

    /** Gives Armeria's own refusals, such as an unknown path, our form. */
    private static final class JsonErrors implements ServerErrorHandler {
        @Override
        public @Nullable HttpResponse onServiceException(ServiceRequestContext context, Throwable cause) {
            // Armeria would say 408 of a body that has not arrived, and OTLP's and Prometheus's senders drop what gets
            // that.
            return cause instanceof RequestTimeoutException
                    ? Replies.message(HttpStatus.SERVICE_UNAVAILABLE, "The request took too long")
                            .toHttpResponse()
                    : null;
        }

        @Override
        public AggregatedHttpResponse renderStatus(
                @Nullable ServiceRequestContext context,
                ServiceConfig config,
                @Nullable RequestHeaders headers,
                HttpStatus status,
                @Nullable String description,
                @Nullable Throwable cause) {
            String message = status.equals(HttpStatus.REQUEST_ENTITY_TOO_LARGE)
                    ? Body.tooLarge().getMessage()
                    : description;
            return Replies.message(status, requireNonNullElse(message, status.reasonPhrase()));
        }
    }
}
