package io.o2lake.metrics;

import io.o2lake.format.samples.MetricId;
import io.o2lake.format.samples.SampleBatch;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.SampleList;
import io.o2lake.format.samples.SampleTable;
import io.o2lake.lake.fresh.FreshBatch;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Fresh samples gathered by series, which can grow while queries read what it had before. Safe for many threads. */
final class FreshShelves {
    private final SampleTable table = new SampleTable();
    private final Map<SampleTable.Section, LabelIndex> indexes = new HashMap<>();
    private long indexBytes;

    synchronized void add(FreshBatch fresh, Predicate<SampleBatch> wanted) throws IOException {
        boolean follows = false;
        for (SampleBatch batch = fresh.samples(); batch.next(); ) {
            boolean taken = wanted.test(batch);
            if (taken) {
                table.add(batch, follows);
            }
            follows = taken;
        }
    }

    synchronized int size() {
        return table.size();
    }

    synchronized long bytes() {
        return table.bytes() + indexBytes;
    }

    /** As they were at an earlier {@link #size}. */
    synchronized List<Shelf> find(int asOf, BiPredicate<MetricId, SampleKind> wanted) {
        return table.sections()
                .filter(section -> wanted.test(section.metric(), section.kind()))
                .sorted(Comparator.comparing(SampleTable.Section::metric))
                .<Shelf>map(section -> new Fresh(section, asOf))
                .toList();
    }

    private synchronized LabelIndex indexOf(SampleTable.Section section) {
        LabelIndex index = indexes.get(section);
        if (index == null || index.size() < section.seriesCount()) {
            indexBytes -= index == null ? 0 : index.retainedBytes();
            index = new LabelIndex(
                    section.metric().name(),
                    IntStream.range(0, section.seriesCount())
                            .mapToObj(section::labels)
                            .toList());
            indexBytes += index.retainedBytes();
            indexes.put(section, index);
        }
        return index;
    }

    private final class Fresh implements Shelf, Shelf.Reader {
        private final SampleTable.Section section;
        private final int asOf;

        Fresh(SampleTable.Section section, int asOf) {
            this.section = section;
            this.asOf = asOf;
        }

        @Override
        public MetricId metric() {
            return section.metric();
        }

        @Override
        public SampleKind kind() {
            return section.kind();
        }

        @Override
        public Collection<String> labelNames() {
            return index().allNames();
        }

        @Override
        public LabelIndex index() {
            return indexOf(section);
        }

        @Override
        public boolean mayHold(int run, long startMillis, long endMillis) {
            synchronized (FreshShelves.this) {
                return section.hasSample(run, startMillis, endMillis);
            }
        }

        @Override
        public boolean isWithin(long startMillis, long endMillis) {
            synchronized (FreshShelves.this) {
                return section.isWithin(startMillis, endMillis);
            }
        }

        @Override
        public int sampleCount(int run) {
            return 1;
        }

        @Override
        public Shelf.Reader open(int lastRun, int windowBytes, boolean keepPages) {
            return this;
        }

        @Override
        public void read(int run, SampleList samples) {
            synchronized (FreshShelves.this) {
                section.read(run, asOf, samples);
            }
        }

        @Override
        public void close() {}
    }
}
