package io.o2lake.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.linecorp.armeria.common.CancellationException;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.stream.ClosedStreamException;
import com.linecorp.armeria.server.ServerBuilder;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.log.Logger;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.LimitExceededException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Where roles add their endpoints. Every one needs a signed-in user. */
public final class Routes {
    private static final Logger log = Logger.get(Routes.class);

    public interface Handler {
        /** Throws, or fails with, an {@link ApiException} to refuse. */
        CompletableFuture<HttpResponse> handle(ServiceRequestContext context);
    }

    private final ServerBuilder server;
    private final Authenticator authenticator;

    Routes(ServerBuilder server, Authenticator authenticator) {
        this.server = server;
        this.authenticator = authenticator;
    }

    public void add(HttpMethod method, String pathPattern, Handler handler) {
        server.route()
                .methods(method)
                .path(pathPattern)
                .build((context, _) -> HttpResponse.of(CompletableFuture.completedFuture(context)
                        .thenCompose(_ -> {
                            authenticate(context);
                            return handler.handle(context);
                        })
                        .exceptionally(failure -> refuse(context, failure))));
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
