package io.o2lake.format;

import java.io.IOException;

/** Stored bytes that are damaged or missing, or written in a format newer than this release knows. */
public final class UnreadableDataException extends IOException {
    private static final long serialVersionUID = 1;

    private boolean tooNew;

    public UnreadableDataException(String message) {
        super(message);
    }

    public UnreadableDataException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Whether a failure shows damage. A store's outage does not, nor a newer format, which must stay untouched. */
    public static boolean showsDamage(IOException failure) {
        return failure instanceof UnreadableDataException unreadable && !unreadable.tooNew;
    }

    /** Refuses a format version that this release does not know. */
    public static void checkVersion(Object source, int found, int newest) throws UnreadableDataException {
        if (found > newest) {
            UnreadableDataException refusal = new UnreadableDataException(
                    "%s has format version %s, and this release reads up to %s: upgrade to open it"
                            .formatted(source, found, newest));
            refusal.tooNew = true;
            throw refusal;
        }
    }
}
