package io.o2lake.lake.publish;

import java.io.IOException;

/** One input cannot be read. The catalog now says so, and the others can be merged without it. */
public final class DamagedInputException extends IOException {
    private static final long serialVersionUID = 1;

    public DamagedInputException(IOException cause) {
        super(cause.getMessage(), cause);
    }
}
