package io.o2lake.http;

/** The request may or may not have been stored. No status says that, so its connection is closed. */
public final class UnknownOutcomeException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnknownOutcomeException(Throwable cause) {
        super(cause);
    }
}
