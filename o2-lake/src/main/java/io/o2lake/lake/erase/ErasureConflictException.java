package io.o2lake.lake.erase;

import io.o2lake.catalog.StreamName;
import java.io.IOException;

/** Nothing was erased, because of something else that happened to the stream. Trying again may help. */
public final class ErasureConflictException extends IOException {
    private static final long serialVersionUID = 1;

    ErasureConflictException(StreamName stream, String reason) {
        super("Nothing was deleted from %s, because %s. Run the statement again".formatted(stream, reason));
    }
}
