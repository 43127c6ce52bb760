package io.o2lake.compactor.merge;

import java.io.IOException;

/** One input cannot be read. The catalog now says so, and the others can be merged without it. */
final class DamagedInputException extends IOException {
    private static final long serialVersionUID = 1;

    DamagedInputException(IOException cause) {
        super(cause.getMessage(), cause);
    }
}
