package io.o2lake.format;

import java.io.IOException;

/** Stored bytes that are damaged, or written in a format newer than this release knows. */
public final class UnreadableDataException extends IOException {
    private static final long serialVersionUID = 1;

    public UnreadableDataException(String message) {
        super(message);
    }

    public UnreadableDataException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Refuses a format version that this release does not know. */
    public static void checkVersion(Object source, int found, int newest) throws UnreadableDataException {
        if (found > newest) {
            throw new UnreadableDataException(
                    "%s has format version %s, and this release reads up to %s: upgrade to open it"
                            .formatted(source, found, newest));
        }
    }
}
