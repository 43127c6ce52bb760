package io.o2lake.http;

import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** Decides whether a request passes a {@link Guard}. */
final class Gate {
    private final Authenticator authenticator;

    Gate(Authenticator authenticator) {
        this.authenticator = authenticator;
    }

    CompletableFuture<Caller> admit(ServiceRequestContext context, Guard guard) {
        return CompletableFuture.completedFuture(context)
                .thenApply(_ -> guard.credentials().stream()
                        .flatMap(place -> place.read(context).stream())
                        .findFirst()
                        .flatMap(offer -> authenticator.authenticate(offer.user(), offer.secret()))
                        .orElseThrow(() -> new ApiException(
                                HttpStatus.UNAUTHORIZED,
                                "Authentication failed: the user, password or token is missing or wrong")))
                .thenApply(name -> authorize(context, guard, new Principal(name, true)));
    }

    private static Caller authorize(ServiceRequestContext context, Guard guard, Principal principal) {
        Right right = guard.right();
        String org = right.needsOrganization() ? organization(context, guard, principal) : "";
        if (!principal.may(right, org)) {
            throw new ApiException(
                    HttpStatus.FORBIDDEN,
                    "%s may not %s the organization %s".formatted(principal.name(), right.verb(), org));
        }
        Caller caller = new Caller(principal, right, org);
        caller.attachTo(context);
        String stream = context.pathParam("stream");
        if (stream != null && right.needsOrganization()) {
            caller.stream(stream);
        }
        return caller;
    }

    private static String organization(ServiceRequestContext context, Guard guard, Principal principal) {
        for (Guard.Organization place : guard.organization()) {
            String name = switch (place) {
                case PATH -> context.pathParam("org");
                case HEADER -> context.request().headers().get("organization");
                case CREDENTIALS -> principal.homeOrganization().orElse(null);
            };
            if (name != null && !name.isEmpty()) {
                return name.toLowerCase(Locale.ROOT);
            }
        }
        throw new ApiException(
                HttpStatus.BAD_REQUEST,
                guard.organization().contains(Guard.Organization.HEADER)
                        ? "Name the organization in the header 'organization'"
                        : "This path names no organization, so it needs credentials that belong to only one");
    }
}
