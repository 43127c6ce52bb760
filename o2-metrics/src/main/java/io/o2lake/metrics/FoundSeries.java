package io.o2lake.metrics;

import io.o2lake.promql.QueryException;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Selection;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;

/** The series of a search, each with its runs on the shelves, in the order in which those were added. */
final class FoundSeries {
    static final int NONE = -1;
    private static final int MAX_KEPT_SAMPLES = 20_000_000;
    private static final int MAX_RUNS = 20_000_000;
    private static final int PARTITION_SAMPLES = 1 << 19;
    private static final int MAX_PARTITION_SERIES = 4096;
    // A page has some 17 series of an hour, and a partition with fewer decodes it for little.
    private static final int MIN_PARTITION_SERIES = 32;
    private static final int MAX_PARTITION_SAMPLES = 1 << 24;

    private final List<Shelf> shelves = new ArrayList<>();
    private final Long2IntOpenHashMap byHash = new Long2IntOpenHashMap();
    // For each series.
    private final List<LabelIndex> indexes = new ArrayList<>();
    private final IntArrayList firstLinks = new IntArrayList();
    private final IntArrayList lastLinks = new IntArrayList();
    private final LongArrayList sampleCounts = new LongArrayList();
    // For each link, which is one run of a series.
    private final IntArrayList linkShelves = new IntArrayList();
    private final IntArrayList linkRuns = new IntArrayList();
    private final IntArrayList nextLinks = new IntArrayList();
    private long allSamples;

    FoundSeries() {
        byHash.defaultReturnValue(NONE);
    }

    void add(Shelf shelf, LabelIndex index, int[] runs) {
        if (runs.length > MAX_RUNS - nextLinks.size()) {
            throw new QueryException(
                    QueryException.Kind.TOO_MANY_SAMPLES,
                    "a selector matches more than the limit of 20,000,000 series-hours: choose fewer series or a shorter range");
        }
        for (int run : runs) {
            int link = nextLinks.size();
            int series = byHash.putIfAbsent(index.hash(run), size());
            if (series == NONE) {
                indexes.add(index);
                firstLinks.add(link);
                lastLinks.add(link);
                sampleCounts.add(shelf.sampleCount(run));
            } else {
                nextLinks.set(lastLinks.set(series, link), link);
                sampleCounts.elements()[series] += shelf.sampleCount(run);
            }
            allSamples += shelf.sampleCount(run);
            linkShelves.add(shelves.size());
            linkRuns.add(run);
            nextLinks.add(NONE);
        }
        shelves.add(shelf);
    }

    /** A larger read would push all else out of the cache, and then its own first pages. */
    boolean isWorthKeeping() {
        return allSamples <= MAX_KEPT_SAMPLES;
    }

    int size() {
        return indexes.size();
    }

    List<LakeSeries.Partition> partitions(Selection range) {
        List<LakeSeries.Partition> partitions = new ArrayList<>();
        long samples = 0;
        for (int series = 0, from = 0; series < size(); series++) {
            samples += sampleCounts.getLong(series);
            int first = from;
            int end = series + 1;
            if (end == size()
                    || end - first == MAX_PARTITION_SERIES
                    || samples >= (end - first < MIN_PARTITION_SERIES ? MAX_PARTITION_SAMPLES : PARTITION_SAMPLES)) {
                partitions.add(() -> new LakeCursor(this, first, end, range));
                from = end;
                samples = 0;
            }
        }
        return partitions;
    }

    Labels labels(int series) {
        return indexes.get(series).labels(run(firstLink(series)));
    }

    String label(int series, String name) {
        return indexes.get(series).value(run(firstLink(series)), name);
    }

    long hash(int series) {
        return indexes.get(series).hash(run(firstLink(series)));
    }

    int firstLink(int series) {
        return firstLinks.getInt(series);
    }

    /** Or {@link #NONE}. */
    int nextLink(int link) {
        return nextLinks.getInt(link);
    }

    Shelf shelf(int link) {
        return shelves.get(linkShelves.getInt(link));
    }

    int run(int link) {
        return linkRuns.getInt(link);
    }
}
