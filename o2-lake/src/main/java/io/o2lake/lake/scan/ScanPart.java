package io.o2lake.lake.scan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Watermark;

/** A share of a scan's work, which any node can do. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({@JsonSubTypes.Type(ScanPart.Published.class), @JsonSubTypes.Type(ScanPart.Fresh.class)})
public sealed interface ScanPart {
    /** @param allRowsPass whether the catalog alone shows that the filter keeps every row */
    record Published(LakeFile file, boolean allRowsPass) implements ScanPart {}

    /** The rows of one WAL past the snapshot's watermark. */
    record Fresh(Watermark watermark) implements ScanPart {}
}
