package io.o2lake.lake.fresh;

import io.airlift.slice.SliceOutput;
import io.o2lake.format.arrow.ArrowBatch;
import io.o2lake.format.samples.SampleBatch;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Acknowledged rows of one stream, numbered consecutively.
 *
 * @param schemaVersion a version that holds these rows' columns; it never falls along a stream's WAL
 * @param originalBytes the size of the records as they were sent
 */
public record FreshBatch(long firstSequence, int rowCount, int schemaVersion, long originalBytes, byte[] arrow) {
    public long lastSequence() {
        return firstSequence + rowCount - 1;
    }

    /** About the memory that the rows take once decoded. */
    public long decodedBytes() {
        return Math.max(originalBytes, 3L * arrow.length);
    }

    public ArrowBatch decode() {
        return new ArrowBatch(arrow, firstSequence);
    }

    /** A batch of metrics has a {@link SampleBatch} in place of the Arrow stream. */
    public boolean holdsSamples() {
        return SampleBatch.isOne(arrow);
    }

    public SampleBatch samples() throws IOException {
        return new SampleBatch(arrow);
    }

    /** How many rows it adds to a flush's one row group. Samples fill as many as they need. */
    public int rowGroupRows() {
        return holdsSamples() ? 0 : rowCount;
    }

    /** All but the Arrow stream, which follows it in a WAL frame and on the wire. */
    public SliceOutput appendHeader(SliceOutput out) {
        return out.appendLong(firstSequence)
                .appendInt(rowCount)
                .appendInt(schemaVersion)
                .appendLong(originalBytes)
                .appendInt(arrow.length);
    }

    /** Reads a header and its Arrow stream from a little-endian buffer. */
    public static FreshBatch read(ByteBuffer in) {
        FreshBatch batch = new FreshBatch(in.getLong(), in.getInt(), in.getInt(), in.getLong(), new byte[in.getInt()]);
        in.get(batch.arrow);
        return batch;
    }
}
