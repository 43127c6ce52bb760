package io.o2lake.catalog;

/** A stated limit would be passed, or a name is not to be had. Trying again does not help. */
public final class LimitExceededException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LimitExceededException(String message) {
        super(message);
    }
}
