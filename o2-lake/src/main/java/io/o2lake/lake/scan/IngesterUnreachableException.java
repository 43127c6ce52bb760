package io.o2lake.lake.scan;

import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.Wals;
import io.o2lake.catalog.Watermark;
import java.io.IOException;

/** An answer would lack the unpublished rows of an ingester. */
public final class IngesterUnreachableException extends IOException {
    private static final long serialVersionUID = 1;

    /** Decides whether an answer may be partial. */
    public interface Handler {
        void missing(IngesterUnreachableException unreachable) throws IOException;
    }

    /** How far a WAL is published, after its ingester has failed to answer. It may have published everything and left. */
    public static long publishedWithout(
            Catalog catalog, StreamName stream, Watermark after, IOException failure, Handler handler)
            throws IOException {
        Wals.Progress progress =
                catalog.wals().progress(after.walId(), after.streamId()).orElseThrow(() -> failure);
        if (progress.registered()) {
            handler.missing(new IngesterUnreachableException(stream, after, failure));
        }
        return progress.watermark().publishedThrough();
    }

    private IngesterUnreachableException(StreamName stream, Watermark watermark, IOException cause) {
        super(
                "Ingester %s has unpublished rows of %s in WAL %s, and cannot supply them (%s)"
                        .formatted(watermark.ingester(), stream, watermark.walId(), cause.getMessage()),
                cause);
    }
}
