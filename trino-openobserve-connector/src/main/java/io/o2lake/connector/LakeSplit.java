package io.o2lake.connector;

import io.o2lake.lake.scan.ScanPart;
import io.trino.spi.connector.ConnectorSplit;
import java.util.List;
import java.util.Optional;

/**
 * Some parts of a scan.
 *
 * @param affinity splits with the same one go to the same node if they can, where the caches have their files
 */
public record LakeSplit(Parts work, String affinity) implements ConnectorSplit {
    private static final int PART_BYTES = 400;

    /** Trino would write a list that lies directly in a handle without its elements' types. */
    public record Parts(List<ScanPart> parts) {}

    static LakeSplit of(List<ScanPart> parts, String affinity) {
        return new LakeSplit(
                new Parts(parts.stream()
                        .map(part -> part instanceof ScanPart.Published file ? file.withoutBounds() : part)
                        .toList()),
                affinity);
    }

    @Override
    public Optional<String> getAffinityKey() {
        return Optional.of(affinity);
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
