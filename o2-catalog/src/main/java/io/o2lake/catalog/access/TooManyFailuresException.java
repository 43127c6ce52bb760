package io.o2lake.catalog.access;

/** A password was not looked at, because too many wrong ones came before it. */
public final class TooManyFailuresException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final long retryAfterSeconds;

    TooManyFailuresException(long retryAfterSeconds) {
        super(
                "Too many failed sign-ins: try again in %s s, or use a token".formatted(retryAfterSeconds),
                null,
                false,
                false);
        this.retryAfterSeconds = retryAfterSeconds;
    }

    public long retryAfterSeconds() {
        return retryAfterSeconds;
    }
}
