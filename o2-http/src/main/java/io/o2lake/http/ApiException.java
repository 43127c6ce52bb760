package io.o2lake.http;

import static java.util.Objects.requireNonNull;

import com.linecorp.armeria.common.HttpStatus;

/** A refusal with its status. Nothing of the request was stored. */
public final class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final long retryAfterSeconds;

    public ApiException(HttpStatus status, String message) {
        this(
                status,
                message,
                status.equals(HttpStatus.SERVICE_UNAVAILABLE) || status.equals(HttpStatus.TOO_MANY_REQUESTS) ? 1 : 0);
    }

    ApiException(HttpStatus status, String message, long retryAfterSeconds) {
        super(message, null, false, false);
        this.status = status.code();
        this.retryAfterSeconds = retryAfterSeconds;
    }

    /** A refusal that shippers retry. */
    public static ApiException unavailable(String message) {
        return new ApiException(HttpStatus.SERVICE_UNAVAILABLE, message);
    }

    public HttpStatus status() {
        return HttpStatus.valueOf(status);
    }

    /** For a protocol whose senders drop what gets any 4xx, 429 included. */
    public HttpStatus statusWithout429() {
        return status().equals(HttpStatus.TOO_MANY_REQUESTS) ? HttpStatus.SERVICE_UNAVAILABLE : status();
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    /** How long the sender should wait before it tries again; 0 if that would not help. */
    public long retryAfterSeconds() {
        return retryAfterSeconds;
    }
}
