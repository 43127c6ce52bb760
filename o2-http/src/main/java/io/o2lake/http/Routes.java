package io.o2lake.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.AtomicLongMap;
import com.linecorp.armeria.common.CancellationException;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.stream.ClosedStreamException;
import com.linecorp.armeria.server.ServerBuilder;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.log.Logger;
import io.airlift.units.DataSize;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.LimitExceededException;
import io.o2lake.catalog.StreamName;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Where roles add their endpoints and metrics. Every endpoint needs a signed-in user, or a node's token. */
public final class Routes {
    private static final Logger log = Logger.get(Routes.class);

    private static final int MAX_SMALL_BODY_BYTES = 1 << 20;

    public interface Handler {
        /** Throws, or fails with, an {@link ApiException} to refuse. */
        CompletableFuture<HttpResponse> handle(ServiceRequestContext context);
    }

    /** May block. An {@link IOException} is answered with 503. */
    public interface BlockingHandler {
        HttpResponse handle(ServiceRequestContext context, byte[] body) throws IOException;
    }

    private final AtomicLongMap<Integer> responses = AtomicLongMap.create();
    private final Metrics metrics = new Metrics();
    private final ServerBuilder server;
    private final Authenticator authenticator;

    Routes(ServerBuilder server, Authenticator authenticator) {
        this.server = server;
        this.authenticator = authenticator;
        metrics.countByStatus("http_responses", "Replies to API calls", responses);
        route(HttpMethod.GET, "/metrics", _ -> {}, blocking((_, _) -> metrics.scrape()));
    }

    public Metrics metrics() {
        return metrics;
    }

    public void add(HttpMethod method, String pathPattern, Handler handler) {
        route(method, pathPattern, this::authenticate, handler);
    }

    /** For calls with a small body or none. */
    public void addBlocking(HttpMethod method, String pathPattern, BlockingHandler handler) {
        add(method, pathPattern, blocking(handler));
    }

    /** A GET that needs a token for its path. No user's password will do. */
    public void addForNodes(String pathPattern, ClusterTokens tokens, BlockingHandler handler) {
        route(
                HttpMethod.GET,
                pathPattern,
                context -> {
                    String token = context.request()
                            .headers()
                            .get(HttpHeaderNames.AUTHORIZATION, "")
                            .replaceFirst("^Bearer ", "");
                    if (!tokens.isValid(token, context.path())) {
                        throw new ApiException(
                                HttpStatus.FORBIDDEN,
                                "Only nodes of this cluster, with clocks within five minutes, may call this");
                    }
                },
                blocking(handler));
    }

    /** The stream that a path's {@code org} and {@code stream} name. */
    public static StreamName streamName(ServiceRequestContext context) {
        try {
            return StreamName.normalized(
                    requireNonNull(context.pathParam("org")), requireNonNull(context.pathParam("stream")));
        } catch (IllegalArgumentException e) {
            throw new ApiException(HttpStatus.BAD_REQUEST, "Bad organization or stream: " + e.getMessage());
        }
    }

    private void route(HttpMethod method, String pathPattern, Consumer<ServiceRequestContext> guard, Handler handler) {
        server.route()
                .methods(method)
                .path(pathPattern)
                .build((context, _) -> HttpResponse.of(CompletableFuture.completedFuture(context)
                                .thenCompose(_ -> {
                                    guard.accept(context);
                                    return handler.handle(context);
                                })
                                .exceptionally(failure -> refuse(context, failure)))
                        .peekHeaders(headers ->
                                responses.incrementAndGet(headers.status().code())));
    }

    private static Handler blocking(BlockingHandler handler) {
        return context -> BodyReceiver.receive(
                        context, new MemoryBudget(DataSize.ofBytes(MAX_SMALL_BODY_BYTES)).newAccount())
                .exceptionally(failure -> {
                    throw failure instanceof ApiException refusal
                                    && refusal.status().equals(HttpStatus.REQUEST_ENTITY_TOO_LARGE)
                            ? new ApiException(refusal.status(), "The body is larger than this call's limit of 1 MiB")
                            : new CompletionException(failure);
                })
                .thenApplyAsync(
                        body -> {
                            try {
                                return handler.handle(context, Arrays.copyOf(body.bytes(), body.length()));
                            } catch (IOException e) {
                                throw ApiException.unavailable(requireNonNullElse(e.getMessage(), e.toString()));
                            }
                        },
                        context.blockingTaskExecutor());
    }

    private void authenticate(ServiceRequestContext context) {
        String header = context.request().headers().get(HttpHeaderNames.AUTHORIZATION, "");
        List<String> credentials = List.of();
        if (header.regionMatches(true, 0, "Basic ", 0, 6)) {
            try {
                credentials = Splitter.on(':')
                        .limit(2)
                        .splitToList(new String(
                                Base64.getDecoder().decode(header.substring(6).strip()), UTF_8));
            } catch (IllegalArgumentException _) {
                throw new ApiException(HttpStatus.UNAUTHORIZED, "The Authorization header is not valid base64");
            }
        }
        if (credentials.size() != 2
                || authenticator
                        .authenticate(credentials.get(0), credentials.get(1))
                        .isEmpty()) {
            throw new ApiException(
                    HttpStatus.UNAUTHORIZED,
                    "Sign in with Basic authentication: the user or password is missing or wrong");
        }
    }

    private static HttpResponse refuse(ServiceRequestContext context, Throwable thrown) {
        Throwable failure =
                thrown instanceof CompletionException ? requireNonNullElse(thrown.getCause(), thrown) : thrown;
        String message = requireNonNullElse(failure.getMessage(), failure.toString());
        return switch (failure) {
            case ApiException refusal ->
                Replies.message(refusal.status(), message).toHttpResponse();
            case LimitExceededException _ ->
                Replies.message(HttpStatus.BAD_REQUEST, message).toHttpResponse();
            case CatalogException _ ->
                Replies.message(HttpStatus.SERVICE_UNAVAILABLE, message).toHttpResponse();
            case ClosedStreamException _, CancellationException _ -> HttpResponse.ofFailure(failure);
            case UnknownOutcomeException _ -> {
                log.error(failure, "Closing a connection whose request may or may not be stored");
                requireNonNull(context.log().partial().channel()).close().addListener(_ -> {});
                yield HttpResponse.streaming();
            }
            default -> {
                log.error(
                        failure, "Failed to serve %s", context.config().route().patternString());
                yield Replies.message(HttpStatus.INTERNAL_SERVER_ERROR, "Internal error: see the server's log")
                        .toHttpResponse();
            }
        };
    }
}
