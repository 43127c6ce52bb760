package io.o2lake.http;

import com.linecorp.armeria.common.HttpStatus;

/** A refusal with its status. Nothing of the request was stored. */
public final class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    public ApiException(HttpStatus status, String message) {
        super(message, null, false, false);
        this.status = status.code();
    }

    /** A refusal that shippers retry. */
    public static ApiException unavailable(String message) {
        return new ApiException(HttpStatus.SERVICE_UNAVAILABLE, message);
    }

    public HttpStatus status() {
        return HttpStatus.valueOf(status);
    }
}
