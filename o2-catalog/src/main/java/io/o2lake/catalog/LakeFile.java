package io.o2lake.catalog;

import io.airlift.json.JsonCodec;
import io.o2lake.format.parquet.ColumnBounds;

/**
 * A row of {@code file_list}.
 *
 * @param maxMicros inclusive
 * @param originalBytes the size of its records as they were sent
 * @param bounds {@link ColumnBounds} as JSON, which most queries need not parse
 */
public record LakeFile(
        FileKey key,
        long minMicros,
        long maxMicros,
        long records,
        long originalBytes,
        long dataBytes,
        long sidecarBytes,
        String bounds) {
    private static final JsonCodec<ColumnBounds> BOUNDS = Json.compact().jsonCodec(ColumnBounds.class);

    public static String encode(ColumnBounds bounds) {
        return BOUNDS.toJson(bounds);
    }

    public long storedBytes() {
        return dataBytes + sidecarBytes;
    }

    public ColumnBounds decodeBounds() {
        return BOUNDS.fromJson(bounds);
    }

    /** What a reader of the file needs. */
    public LakeFile withoutBounds() {
        return new LakeFile(key, minMicros, maxMicros, records, originalBytes, dataBytes, sidecarBytes, "");
    }
}
