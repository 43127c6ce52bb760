package io.o2lake.connector;

import io.o2lake.lake.scan.ScanPart;
import io.trino.spi.connector.ConnectorSplit;
import java.util.List;

/** @param countedRows for a count, the rows of the files that need no reading */
public record LakeSplit(Parts work, long countedRows) implements ConnectorSplit {
    private static final int PART_BYTES = 400;

    /** Trino would write a list that lies directly in a handle without its elements' types. */
    public record Parts(List<ScanPart> parts) {}

    static LakeSplit of(List<ScanPart> parts, long countedRows) {
        return new LakeSplit(new Parts(List.copyOf(parts)), countedRows);
    }

    @Override
    public long getRetainedSizeInBytes() {
        return (long) (work.parts().size() + 1) * PART_BYTES;
    }

    @Override
    public String toString() {
        return work.parts().size() + " parts";
    }
}
