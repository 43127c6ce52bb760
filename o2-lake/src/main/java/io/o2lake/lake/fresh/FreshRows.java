package io.o2lake.lake.fresh;

import io.o2lake.catalog.Watermark;
import java.io.IOException;
import java.util.List;

/** Asks ingesters for their unpublished rows. */
public interface FreshRows {
    /**
     * The rows past a watermark: those up to {@code publishedThrough} are in flush files by now, and the batches hold
     * the next ones.
     *
     * @param heldThrough the last {@code _seq} that the ingester has for this schema version; if the batches end
     *     before it, the caller asks again from there
     */
    record Reply(long publishedThrough, long heldThrough, List<FreshBatch> batches) {}

    /**
     * Leaves out the batches of a later schema version.
     *
     * @throws IOException if the ingester cannot be reached, or does not hold that WAL
     */
    Reply read(Watermark after, int schemaVersion) throws IOException;
}
