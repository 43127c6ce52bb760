package io.o2lake.ingester.samples;

import io.o2lake.catalog.MetricRules;
import io.o2lake.format.samples.MetricId;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import it.unimi.dsi.fastutil.longs.LongSets;
import java.util.function.BooleanSupplier;

/** What an ingester remembers of one metric. Safe for many threads. */
final class KnownMetric {
    private static final int MAX_SHAPES = 1024;

    final String name;
    final String table;
    final long nameHash;
    // Hashes of the series seen in this period, and of those seen only in the one before.
    private LongSet current = new LongOpenHashSet(2);
    private LongSet earlier = LongSets.emptySet();
    // Hashes of the sets of label names for which the table with this id has columns.
    private final LongSet shapes = new LongOpenHashSet(2);
    private long streamId;

    KnownMetric(String name) {
        this.name = name;
        this.table = MetricId.tableOf(name);
        this.nameHash = MetricId.nameHash(name);
    }

    /** Whether the series is active now. A new one needs a place. */
    synchronized boolean admit(long series, BooleanSupplier takePlace) {
        return current.contains(series)
                || (((earlier.contains(series) && earlier.remove(series)) || takePlace.getAsBoolean())
                        && current.add(series));
    }

    synchronized int activeSeries() {
        return current.size() + earlier.size();
    }

    synchronized void startPeriod() {
        earlier = current;
        current = new LongOpenHashSet(earlier.size());
    }

    /** Zero if the table must be looked up or made. */
    synchronized long streamId(MetricRules rules) {
        if (rules.deleted().contains(streamId)) {
            streamId = 0;
            shapes.clear();
        }
        return streamId;
    }

    synchronized boolean hasColumnsFor(long shape) {
        return shapes.contains(shape);
    }

    synchronized void remember(long id, LongSet newShapes) {
        if (id != streamId || shapes.size() > MAX_SHAPES) {
            shapes.clear();
        }
        streamId = id;
        shapes.addAll(newShapes);
    }
}
