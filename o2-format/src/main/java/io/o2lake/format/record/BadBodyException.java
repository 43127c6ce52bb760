package io.o2lake.format.record;

/** No record of a request can be stored: its body cannot be followed to its end, or is past a limit. */
public final class BadBodyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean tooLarge;

    private BadBodyException(String message, boolean tooLarge) {
        super(message, null, false, false);
        this.tooLarge = tooLarge;
    }

    static BadBodyException malformed(String expected, String where, BadRecordException cause) {
        return new BadBodyException(
                "The body is not a valid %s: %s, %s".formatted(expected, where, cause.getMessage()), false);
    }

    static BadBodyException tooLarge(String message) {
        return new BadBodyException(message, true);
    }

    /** Whether the same records would be taken in smaller requests. */
    public boolean isTooLarge() {
        return tooLarge;
    }
}
