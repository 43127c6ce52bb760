package io.o2lake.lake.recovery;

import io.o2lake.catalog.LakeFile;
import io.o2lake.format.column.ColumnType;
import io.o2lake.lake.publish.FileOrigin;
import io.o2lake.lake.publish.Insertion;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A data file as the store shows it.
 *
 * @param expired whether it has a marker
 */
record StoredFile(LakeFile file, FileOrigin origin, Map<String, ColumnType> columns, boolean expired) {
    boolean isMerged() {
        return !origin.replaces().isEmpty();
    }

    /** The statements that its rows came by. */
    Stream<String> insertions() {
        return origin.flushes().stream().flatMap(flush -> Insertion.of(flush).stream());
    }
}
