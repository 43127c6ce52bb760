package io.o2lake.connector.metrics;

import io.airlift.slice.SizeOf;
import io.trino.spi.connector.ConnectorSplit;
import java.util.Optional;

/** A range of time, whose ends are inclusive. All copies of a sample are in the same one, wherever they are stored. */
public record MetricSplit(long startMillis, long endMillis) implements ConnectorSplit {
    /** The same hours go to the same node if they can, where the caches have their files. */
    @Override
    public Optional<String> getAffinityKey() {
        return Optional.of(Long.toString(startMillis / MetricTable.HOUR_MILLIS));
    }

    @Override
    public long getRetainedSizeInBytes() {
        return SizeOf.instanceSize(MetricSplit.class);
    }
}
