package io.o2lake.lake.scan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Watermark;
import java.util.List;
import java.util.stream.IntStream;

/** A share of a scan's work, which any node can do. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({@JsonSubTypes.Type(ScanPart.Published.class), @JsonSubTypes.Type(ScanPart.Fresh.class)})
public sealed interface ScanPart {
    /**
     * One of the equal shares into which a file's row groups are divided.
     *
     * @param allRowsPass whether the catalog alone shows that the filter keeps every row
     */
    record Published(LakeFile file, boolean allRowsPass, int share, int shares) implements ScanPart {
        /** A whole file as parts of about so many rows. A share stays as it is. */
        public List<Published> divide(long rows) {
            if (shares > 1) {
                return List.of(this);
            }
            int count = (int) Math.ceilDiv(file.records(), rows);
            return IntStream.range(0, count)
                    .mapToObj(index -> new Published(file, allRowsPass, index, count))
                    .toList();
        }

        /** What a reader of the file needs. */
        public Published withoutBounds() {
            return new Published(file.withoutBounds(), allRowsPass, share, shares);
        }

        /** Exact for the shares together, though not for each. */
        public long rowCount() {
            return file.records() * (share + 1) / shares - file.records() * share / shares;
        }

        /** Its row groups, of so many in the file. */
        public IntStream rowGroups(int count) {
            return IntStream.range(count * share / shares, count * (share + 1) / shares);
        }
    }

    /** The rows of one WAL past the snapshot's watermark. */
    record Fresh(Watermark watermark) implements ScanPart {}
}
