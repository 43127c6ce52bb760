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

    /** Returns once the WAL's ingester has published all that it has acknowledged, of any stream, and so has let go of it. */
    void publish(Watermark of) throws IOException;

    /** Asks the ingester in this process about its own WAL, and {@code others} about the rest. */
    static FreshRows preferring(String walId, FreshRows own, FreshRows others) {
        return new FreshRows() {
            @Override
            public Reply read(Watermark after, int schemaVersion) throws IOException {
                return holder(after).read(after, schemaVersion);
            }

            @Override
            public void publish(Watermark of) throws IOException {
                holder(of).publish(of);
            }

            private FreshRows holder(Watermark watermark) {
                return watermark.walId().equals(walId) ? own : others;
            }
        };
    }
}
