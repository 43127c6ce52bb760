package io.o2lake.http;

import static java.util.Objects.requireNonNull;

import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.netty.util.AttributeKey;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Quotas;
import io.o2lake.catalog.access.Right;
import java.util.Optional;

/**
 * Who makes a request, and the organization for which the route's right was checked. A handler takes every stream's
 * name from here, so that the organization it writes to is the one that was checked. All methods work in memory, on any
 * thread.
 */
public final class Caller {
    private static final AttributeKey<Caller> KEY = AttributeKey.valueOf(Caller.class, "caller");

    private final Principal principal;
    private final Right right;
    private final String organization;
    private final Quotas quotas;

    Caller(Principal principal, Right right, String organization, Quotas quotas) {
        this.quotas = quotas;
        this.principal = principal;
        this.right = right;
        this.organization = organization;
    }

    /** For the handler of a guarded route. */
    public static Caller of(ServiceRequestContext context) {
        return requireNonNull(context.attr(KEY), "the route has no guard");
    }

    /** Empty unless the request's credentials are valid, and hold the route's right in its organization. */
    public static Optional<Caller> find(ServiceRequestContext context) {
        return Optional.ofNullable(context.attr(KEY));
    }

    void attachTo(ServiceRequestContext context) {
        context.setAttr(KEY, this);
    }

    /** Its name is never a secret. */
    public Principal principal() {
        return principal;
    }

    /** Empty text on a route whose right is not one within an organization. */
    public String organization() {
        return organization;
    }

    /**
     * The organization's log stream that a sender calls {@code name}. Ask once for each distinct name of a request.
     *
     * @throws ApiException 400 if no stream can have the name, 403 if the route's right does not cover the stream
     */
    public StreamName stream(String name) {
        return stream(StreamType.LOGS, name);
    }

    /** As {@link #stream(String)}, for any type. */
    public StreamName stream(StreamType type, String name) {
        StreamName stream;
        try {
            stream = StreamName.normalized(organization, type, name);
        } catch (IllegalArgumentException e) {
            throw new ApiException(HttpStatus.BAD_REQUEST, "Bad organization or stream: " + e.getMessage());
        }
        if (!principal.may(right, stream)) {
            throw new ApiException(
                    HttpStatus.FORBIDDEN,
                    "%s may not %s the stream %s".formatted(principal.name(), right.verb(), stream));
        }
        return stream;
    }

    /**
     * Counts a body, as large as it is after decompression, against the organization's ingest quota. Call it once a
     * request, before anything is stored.
     *
     * @throws ApiException 429, with the time to wait, if the quota is used up
     */
    public void charge(long bytes) {
        long wait = quotas.charge(organization, bytes);
        if (wait > 0) {
            throw new ApiException(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "The organization %s is over its ingest quota: send this again in %s s"
                            .formatted(organization, wait),
                    wait);
        }
    }
}
