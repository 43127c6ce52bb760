package io.o2lake.lake.scan;

import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.Watermark;
import java.io.IOException;

/** An answer would lack the unpublished rows of an ingester. */
public final class IngesterUnreachableException extends IOException {
    private static final long serialVersionUID = 1;

    IngesterUnreachableException(StreamName stream, Watermark watermark, IOException cause) {
        super(
                "Ingester %s has unpublished rows of %s in WAL %s, and cannot supply them (%s)"
                        .formatted(watermark.ingester(), stream, watermark.walId(), cause.getMessage()),
                cause);
    }
}
