package io.o2lake.lake.recovery;

import io.o2lake.catalog.LakeFile;
import io.o2lake.format.column.ColumnType;
import io.o2lake.lake.publish.FileOrigin;
import java.util.Map;

/**
 * A data file as the store shows it.
 *
 * @param expired whether it has a marker
 */
record StoredFile(LakeFile file, FileOrigin origin, Map<String, ColumnType> columns, boolean expired) {
    boolean isMerged() {
        return !origin.replaces().isEmpty();
    }
}
