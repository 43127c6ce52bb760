package io.o2lake.promql.series;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The series that one query may see, all as of one moment. Any thread may call it. What it throws reaches the engine's
 * caller unchanged.
 */
public interface SeriesSource {
    /** Some of the series of a selection, which a thread reads without regard to the other partitions. */
    interface Partition {
        SeriesCursor open();
    }

    /**
     * Each series is in exactly one partition, with all its samples. A few hundred to a few thousand series make a good
     * partition. Sums are added up in the order given here, so the same data should come in the same order.
     */
    List<Partition> select(Selection selection);

    /** The series that have samples in the range, in any order. It may include some that only come near it. */
    default Collection<Labels> series(Selection selection) {
        List<Labels> found = new ArrayList<>();
        for (Partition partition : select(selection)) {
            try (SeriesCursor cursor = partition.open()) {
                while (cursor.next()) {
                    found.add(cursor.labels());
                }
            }
        }
        return found;
    }

    /** The names of the labels of {@link #series}. There may be no matchers. */
    default Set<String> labelNames(Selection selection) {
        Set<String> names = new HashSet<>();
        series(selection).forEach(labels -> labels.forEach((name, _) -> names.add(name)));
        return names;
    }

    /** The values that a label has in {@link #series}, without the empty one. There may be no matchers. */
    default Set<String> labelValues(String name, Selection selection) {
        Set<String> values = new HashSet<>();
        series(selection).forEach(labels -> values.add(labels.get(name)));
        values.remove("");
        return values;
    }

    /** What senders said of one metric family, or of all. */
    List<Metadata> metadata(Optional<String> metric);

    /** The exemplars in the range, in order of time, for each selected series that has any. */
    Map<Labels, List<Exemplar>> exemplars(Selection selection);
}
