package io.o2lake.catalog;

import java.util.List;

/**
 * A stream at one moment. Its rows are those of the files at {@code filesVersion}, and those past each watermark.
 *
 * @param watermarks of the WALs that may hold unpublished rows
 */
public record Snapshot(StreamSchema schema, long filesVersion, List<Watermark> watermarks) {}
