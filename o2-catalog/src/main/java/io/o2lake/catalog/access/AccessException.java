package io.o2lake.catalog.access;

/** A change of accounts or organizations was refused, and nothing of it was made. */
public final class AccessException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Reason {
        NOT_FOUND,
        TAKEN,
        FORBIDDEN
    }

    private final Reason reason;

    public AccessException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
