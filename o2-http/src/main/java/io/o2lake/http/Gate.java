package io.o2lake.http;

import com.google.common.base.Ticker;
import com.google.common.util.concurrent.MoreExecutors;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.RequestHeaders;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.Organizations;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Quotas;
import io.o2lake.catalog.access.Right;
import io.o2lake.catalog.access.TooManyFailuresException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides whether a request passes a {@link Guard}. */
final class Gate {
    static final String ONLY_INGEST = "An ingest token or a passcode can only send records";

    private final Authenticator authenticator;
    private final Quotas quotas;
    private Function<ServiceRequestContext, InetSocketAddress> clients = ServiceRequestContext::remoteAddress;
    private @Nullable Sessions sessions;

    Gate(Authenticator authenticator) {
        this.authenticator = authenticator;
        this.quotas =
                new Quotas(org -> authenticator.directory().roster().ingestBytesPerSecond(org), Ticker.systemTicker());
    }

    /** Before the server starts. */
    void believe(ClientAddresses addresses) {
        clients = addresses::of;
    }

    /** Before the server starts. */
    void accept(Sessions sessions) {
        this.sessions = sessions;
    }

    CompletableFuture<Caller> admit(ServiceRequestContext context, Guard guard) {
        CompletableFuture<Optional<Principal>> signIn =
                CompletableFuture.completedFuture(context).thenCompose(_ -> authenticate(context, guard));
        return signIn.handleAsync(
                (principal, failure) -> {
                    if (failure != null) {
                        throw refusal(failure);
                    }
                    return authorize(
                            context,
                            guard,
                            principal.orElseThrow(() -> new ApiException(
                                    HttpStatus.UNAUTHORIZED,
                                    "Authentication failed: the user, password or token is wrong")));
                },
                signIn.isDone() ? MoreExecutors.directExecutor() : context.eventLoop());
    }

    private CompletableFuture<Optional<Principal>> authenticate(ServiceRequestContext context, Guard guard) {
        if (isPostedByOtherOrigin(context)) {
            throw new ApiException(HttpStatus.FORBIDDEN, "A page of another origin may not make this call");
        }
        for (Credentials place : guard.credentials()) {
            if (place == Credentials.SESSION && sessions != null && Sessions.isFromPage(context)) {
                return sessions.check(context).thenApply(Optional::of);
            }
            Optional<Credentials.Offer> offer = place.read(context);
            if (offer.isPresent()) {
                return authenticator.authenticate(
                        offer.get().user(), offer.get().secret(), clients.apply(context));
            }
        }
        throw new ApiException(
                HttpStatus.UNAUTHORIZED, "Authentication failed: the request has no user and password, and no token");
    }

    /** A browser that was once given Basic credentials adds them to any page's requests. */
    private static boolean isPostedByOtherOrigin(ServiceRequestContext context) {
        RequestHeaders headers = context.request().headers();
        if (context.method() == HttpMethod.GET || context.method() == HttpMethod.HEAD || Sessions.isFromPage(context)) {
            return false;
        }
        String site = headers.get("sec-fetch-site");
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        // Browsers name the site only over TLS and to loopback.
        return site != null ? site.endsWith("-site") : origin != null && !origin.endsWith("://" + headers.authority());
    }

    private static RuntimeException refusal(Throwable thrown) {
        Throwable failure = thrown instanceof CompletionException ? thrown.getCause() : thrown;
        return failure instanceof TooManyFailuresException slowed
                ? new ApiException(
                        HttpStatus.TOO_MANY_REQUESTS, String.valueOf(slowed.getMessage()), slowed.retryAfterSeconds())
                : new CompletionException(failure);
    }

    private Caller authorize(ServiceRequestContext context, Guard guard, Principal principal) {
        Right right = guard.right();
        String org = right.needsOrganization() ? organization(context, guard, principal) : "";
        if (!principal.may(right, org)) {
            throw new ApiException(HttpStatus.FORBIDDEN, whyNot(principal, right, org));
        }
        Caller caller = new Caller(principal, right, org, quotas);
        caller.attachTo(context);
        String stream = context.pathParam("stream");
        if (stream != null && right.needsOrganization()) {
            caller.stream(stream);
        }
        if (right == Right.INGEST && (context.method() == HttpMethod.POST || context.method() == HttpMethod.PUT)) {
            // A body that will be refused is not worth receiving and decompressing.
            caller.charge(0);
        }
        return caller;
    }

    private static String whyNot(Principal principal, Right right, String org) {
        if (right == Right.OPERATE) {
            return "Only the root user may do this";
        }
        return principal.scope() == Principal.Scope.INGEST && right != Right.INGEST
                ? ONLY_INGEST
                : "%s may not %s the organization %s".formatted(principal.name(), right.verb(), org);
    }

    private static String organization(ServiceRequestContext context, Guard guard, Principal principal) {
        for (Guard.Organization place : guard.organization()) {
            String name = switch (place) {
                case PATH -> context.pathParam("org");
                case HEADER -> context.request().headers().get("organization");
                case CREDENTIALS -> principal.homeOrganization().orElse(null);
            };
            if (name != null && !name.isEmpty()) {
                try {
                    return Organizations.checkName(name);
                } catch (IllegalArgumentException e) {
                    throw new ApiException(HttpStatus.BAD_REQUEST, String.valueOf(e.getMessage()));
                }
            }
        }
        throw new ApiException(
                HttpStatus.BAD_REQUEST,
                guard.organization().contains(Guard.Organization.HEADER)
                        ? "Name the organization in the header 'organization'"
                        : "This path names no organization, so it needs credentials that belong to only one");
    }
}
