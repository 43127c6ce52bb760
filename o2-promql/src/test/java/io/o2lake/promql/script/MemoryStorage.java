package io.o2lake.promql.script;

import com.google.common.collect.Lists;
import io.o2lake.promql.Result;
import io.o2lake.promql.series.Exemplar;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Metadata;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.series.Selection;
import io.o2lake.promql.series.SeriesCursor;
import io.o2lake.promql.series.SeriesSource;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Holds series in memory. It leaves out all that a selection's hints allow, so that a wrong hint shows. */
public final class MemoryStorage implements ScriptStorage, SeriesSource {
    private record Sample(double value, @Nullable Histogram histogram, long startTime) {}

    private final Map<Labels, TreeMap<Long, Sample>> stored = new TreeMap<>();
    private final int partitionSize;

    public MemoryStorage(int partitionSize) {
        this.partitionSize = partitionSize;
    }

    @Override
    public void load(List<Result.Series> loaded) {
        for (Result.Series series : loaded) {
            Samples samples = series.samples();
            for (int i = 0; i < samples.size(); i++) {
                stored.computeIfAbsent(series.labels(), _ -> new TreeMap<>())
                        .put(
                                samples.times()[i],
                                new Sample(samples.values()[i], samples.histogram(i), samples.startTime(i)));
            }
        }
    }

    @Override
    public SeriesSource source() {
        return this;
    }

    @Override
    public void clear() {
        stored.clear();
    }

    @Override
    public List<Partition> select(Selection selection) {
        List<Labels> matching = stored.keySet().stream()
                .filter(labels -> Matcher.allMatch(selection.matchers(), labels))
                .filter(labels -> !inRange(labels, selection).isEmpty())
                .toList();
        return Lists.partition(matching, partitionSize).stream()
                .<Partition>map(part -> () -> new Cursor(part, selection))
                .toList();
    }

    @Override
    public List<Metadata> metadata(Optional<String> metric) {
        return List.of();
    }

    @Override
    public Map<Labels, List<Exemplar>> exemplars(Selection selection) {
        return Map.of();
    }

    private NavigableMap<Long, Sample> inRange(Labels labels, Selection selection) {
        return stored.get(labels).subMap(selection.startMillis(), true, selection.endMillis(), true);
    }

    private final class Cursor implements SeriesCursor {
        private final List<Labels> part;
        private final Selection selection;
        private int index = -1;

        Cursor(List<Labels> part, Selection selection) {
            this.part = part;
            this.selection = selection;
        }

        @Override
        public boolean next() {
            return ++index < part.size();
        }

        @Override
        public Labels labels() {
            return part.get(index);
        }

        @Override
        public void read(Samples samples) {
            NavigableMap<Long, Sample> all = inRange(labels(), selection);
            all.forEach((time, sample) -> {
                if (selection.stepMillis() > 0) {
                    long windowEnd = time + (selection.endMillis() - time) % selection.stepMillis();
                    if (time <= windowEnd - selection.windowMillis()
                            || (selection.latestOnly()
                                    && sample.histogram() == null
                                    && all.floorKey(windowEnd) > time)) {
                        return;
                    }
                }
                samples.add(time, sample.value());
                if (sample.histogram() != null) {
                    samples.setHistogram(samples.size() - 1, sample.histogram());
                }
                if (sample.startTime() != 0) {
                    samples.setStartTime(samples.size() - 1, sample.startTime());
                }
            });
        }
    }
}
