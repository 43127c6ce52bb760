package io.o2lake.lake.fresh;

import io.o2lake.format.arrow.ArrowBatch;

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
}
