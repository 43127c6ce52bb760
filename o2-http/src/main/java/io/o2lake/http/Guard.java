package io.o2lake.http;

import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.access.Right;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a route asks of its callers, and how it refuses them:
 *
 * <pre>{@code
 * Guard hec = Guard.needing(Right.INGEST)
 *         .alsoAccepting(Credentials.SPLUNK)
 *         .withOrganizationFrom(Organization.PATH, Organization.CREDENTIALS)
 *         .refusingWith((context, refusal) -> hecError(refusal.status(), refusal.getMessage()));
 * routes.add(HttpMethod.POST, "/services/collector", hec, context -> {
 *     Caller caller = Caller.of(context);
 *     ...
 *     caller.charge(body.length());
 *     StreamName stream = caller.stream(index);
 * });
 * }</pre>
 *
 * The right is checked for the organization, and for the stream too if the path has a {@code stream} parameter.
 *
 * <p>A unary gRPC method is a route like any other: a POST to {@code /package.Service/Method}, whose metadata are the
 * request's headers, and whose {@link Refusal} answers with a {@code grpc-status}.
 */
public record Guard(Right right, List<Credentials> credentials, List<Organization> organization, Refusal refusal) {
    /** Where a request names its organization. The first that gives one counts, and none is a 400. */
    public enum Organization {
        /** The path's {@code org} parameter. */
        PATH,
        /** The header {@code organization}. */
        HEADER,
        /** The only organization of the user or token; for the root user, {@code default}. */
        CREDENTIALS
    }

    /** A protocol's form of an error. */
    public interface Refusal {
        /**
         * Renders every failure of the route, the handler's included: 400, 401, 403, 413, 415, 429, 500 and 503.
         * {@code Retry-After} and {@code WWW-Authenticate} are added afterwards, as the refusal's own status asks.
         * {@link Caller#find} tells who was refused, if they are of the organization. It must not block.
         */
        HttpResponse render(ServiceRequestContext context, ApiException refusal);
    }

    static final Refusal JSON = (_, refusal) ->
            Replies.message(refusal.status(), refusal.getMessage()).toHttpResponse();

    /** Takes a session, Basic or Bearer credentials and the path's organization, and refuses with {@code {"code","message"}}. */
    public static Guard needing(Right right) {
        return new Guard(
                right,
                List.of(Credentials.SESSION, Credentials.BASIC, Credentials.BEARER),
                List.of(Organization.PATH),
                JSON);
    }

    /** This place is looked at before the others. */
    public Guard alsoAccepting(Credentials place) {
        return new Guard(
                right, Stream.concat(Stream.of(place), credentials.stream()).toList(), organization, refusal);
    }

    public Guard withOrganizationFrom(Organization... places) {
        return new Guard(right, credentials, List.of(places), refusal);
    }

    public Guard refusingWith(Refusal form) {
        return new Guard(right, credentials, organization, form);
    }
}
