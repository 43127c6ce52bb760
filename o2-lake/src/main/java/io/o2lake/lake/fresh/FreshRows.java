package io.o2lake.lake.fresh;

import io.o2lake.catalog.Watermark;
import java.io.IOException;
import java.util.List;

/** Asks ingesters for their unpublished rows. */
public interface FreshRows {
    /**
     * The rows past a watermark: those up to {@code publishedThrough} are in flush files by now, and the batches hold
     * the rest.
     */
    record Reply(long publishedThrough, List<FreshBatch> batches) {}

    /**
     * Leaves out the batches of a later schema version.
     *
     * @throws IOException if the ingester cannot be reached, or does not hold that WAL
     */
    Reply read(Watermark after, int schemaVersion) throws IOException;
}
