package io.o2lake.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.util.concurrent.AtomicLongMap;
import com.linecorp.armeria.common.CancellationException;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.stream.ClosedStreamException;
import com.linecorp.armeria.server.ServerBuilder;
import com.linecorp.armeria.server.ServiceConfig;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.log.Logger;
import io.airlift.units.DataSize;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.LimitExceededException;
import io.o2lake.catalog.access.Right;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Where roles add their endpoints and metrics. Each route says who may call it: see {@link Guard} and {@link Caller}. */
public final class Routes {
    private static final Logger log = Logger.get(Routes.class);

    private static final int MAX_SMALL_BODY_BYTES = 1 << 20;

    public interface Handler {
        /** Runs on the request's event loop. Throws, or fails with, an {@link ApiException} to refuse. */
        CompletableFuture<HttpResponse> handle(ServiceRequestContext context);
    }

    /** May block. An {@link IOException} is answered with 503. */
    public interface BlockingHandler {
        HttpResponse handle(ServiceRequestContext context, byte[] body) throws IOException;
    }

    private final AtomicLongMap<Integer> responses = AtomicLongMap.create();
    private final Metrics metrics = new Metrics();
    private final ServerBuilder server;
    private final Gate gate;

    Routes(ServerBuilder server, Authenticator authenticator) {
        this.server = server;
        this.gate = new Gate(authenticator);
        metrics.countByStatus("http_responses", "Replies to API calls", responses);
        addOpen(HttpMethod.GET, "/metrics", blocking((_, _) -> metrics.scrape()));
        addBlocking(HttpMethod.GET, "/node/routes", Guard.needing(Right.OPERATE), (context, _) -> list(context));
    }

    public Metrics metrics() {
        return metrics;
    }

    /**
     * The handler is called only once the guard has let the request pass, and finds who it is in {@link Caller#of}. Of two
     * routes that match a path, the one that was added first wins.
     */
    public void add(HttpMethod method, String pathPattern, Guard guard, Handler handler) {
        route(
                method,
                pathPattern,
                guard.refusal(),
                context -> admit(context, guard).thenCompose(_ -> handler.handle(context)));
    }

    /** For calls with a small body or none. */
    public void addBlocking(HttpMethod method, String pathPattern, Guard guard, BlockingHandler handler) {
        add(method, pathPattern, guard, blocking(handler));
    }

    /** For a route that anyone may call, such as a protocol's health check. It must tell nothing of any organization. */
    public void addOpen(HttpMethod method, String pathPattern, Handler handler) {
        route(method, pathPattern, Guard.JSON, handler);
    }

    /** For a node that routers pass requests on to. */
    public void believe(ClientAddresses addresses) {
        gate.believe(addresses);
    }

    void accept(Sessions sessions) {
        gate.accept(sessions);
    }

    /** A GET that needs a token for its path. No user's password will do. */
    public void addForNodes(String pathPattern, ClusterTokens tokens, BlockingHandler handler) {
        Handler blocking = blocking(handler);
        route(HttpMethod.GET, pathPattern, Guard.JSON, context -> {
            String token = context.request()
                    .headers()
                    .get(HttpHeaderNames.AUTHORIZATION, "")
                    .replaceFirst("^Bearer ", "");
            if (!tokens.isValid(token, context.path())) {
                throw new ApiException(
                        HttpStatus.FORBIDDEN,
                        "Only nodes of this cluster, with clocks within five minutes, may call this");
            }
            return blocking.handle(context);
        });
    }

    /**
     * The decision that {@link #add} makes, from a request's headers and path alone, for HTTP and gRPC alike. The result
     * completes on the request's event loop, and a refusal is an {@link ApiException}.
     */
    public CompletableFuture<Caller> admit(ServiceRequestContext context, Guard guard) {
        return gate.admit(context, guard);
    }

    /** Asks the server, so that it also shows what was not added through this class. */
    private static HttpResponse list(ServiceRequestContext context) {
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        for (ServiceConfig service : context.config().server().serviceConfigs()) {
            service.route()
                    .methods()
                    .forEach(method -> list.addObject()
                            .put("method", method.name())
                            .put("path", service.route().patternString()));
        }
        return Replies.json(HttpStatus.OK, list);
    }

    private void route(HttpMethod method, String pathPattern, Guard.Refusal form, Handler handler) {
        server.route()
                .methods(method)
                .path(pathPattern)
                .build((context, _) -> HttpResponse.of(CompletableFuture.completedFuture(context)
                                .thenCompose(handler::handle)
                                .exceptionally(failure -> refuse(context, form, failure)))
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

    private static HttpResponse refuse(ServiceRequestContext context, Guard.Refusal form, Throwable thrown) {
        Throwable failure =
                thrown instanceof CompletionException ? requireNonNullElse(thrown.getCause(), thrown) : thrown;
        String message = requireNonNullElse(failure.getMessage(), failure.toString());
        return switch (failure) {
            case ApiException refusal -> render(context, form, refusal);
            case LimitExceededException _ -> render(context, form, new ApiException(HttpStatus.BAD_REQUEST, message));
            case CatalogException _ -> render(context, form, ApiException.unavailable(message));
            case ClosedStreamException _, CancellationException _ -> HttpResponse.ofFailure(failure);
            case UnknownOutcomeException _ -> {
                log.error(failure, "Closing a connection whose request may or may not be stored");
                requireNonNull(context.log().partial().channel()).close().addListener(_ -> {});
                yield HttpResponse.streaming();
            }
            default -> {
                log.error(
                        failure, "Failed to serve %s", context.config().route().patternString());
                yield render(
                        context,
                        form,
                        new ApiException(HttpStatus.INTERNAL_SERVER_ERROR, "Internal error: see the server's log"));
            }
        };
    }

    private static HttpResponse render(ServiceRequestContext context, Guard.Refusal form, ApiException refusal) {
        return form.render(context, refusal)
                .mapHeaders(headers -> headers.withMutations(changed -> {
                    if (refusal.retryAfterSeconds() > 0) {
                        changed.setLong(HttpHeaderNames.RETRY_AFTER, refusal.retryAfterSeconds());
                    } else if (refusal.status().equals(HttpStatus.UNAUTHORIZED)) {
                        // To Basic, a browser would answer with a password dialog of its own.
                        changed.set(
                                HttpHeaderNames.WWW_AUTHENTICATE,
                                Sessions.isFromPage(context)
                                        ? "Session realm=\"o2\""
                                        : "Basic realm=\"o2\", charset=\"UTF-8\"");
                    }
                }));
    }
}
