package io.o2lake.metrics;

import static java.util.Objects.requireNonNull;

import io.airlift.slice.Slice;
import io.o2lake.catalog.LakeFile;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.parquet.RunLayout;
import io.o2lake.format.parquet.RunReader;
import io.o2lake.format.parquet.SampleFile;
import io.o2lake.format.samples.MetricId;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.SampleList;
import io.o2lake.lake.Lake;
import io.o2lake.lake.cache.MemoryCache;
import io.o2lake.lake.store.ObjectStore;
import io.o2lake.lake.store.ReadStats;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Finds the shelves of a file. Its footer and each row group's index are kept in the cache. */
final class FileShelves {
    private static final int SECTION_BYTES = 300;

    private record Key(String file, Class<?> what, int rowGroup) {}

    private record Sections(List<SampleFile.Section> list) {}

    private record GroupIndex(RunLayout layout, List<LabelIndex> sections) {
        long retainedBytes() {
            return layout.retainedBytes()
                    + sections.stream().mapToLong(LabelIndex::retainedBytes).sum();
        }
    }

    private record Pages(MemoryCache cache, String file, boolean keep) implements RunReader.Cache {
        @Override
        public @Nullable Slice get(long offset) {
            return cache.find(Map.entry(file, offset), Slice.class);
        }

        @Override
        public void offer(long offset, Slice page) {
            if (keep) {
                cache.put(Map.entry(file, offset), page.copy(), page.length());
            }
        }
    }

    private interface Read<T> {
        T from(RangeReader source) throws IOException;
    }

    private final Lake lake;
    private final String key;
    private final long length;

    FileShelves(Lake lake, LakeFile file) {
        this.lake = lake;
        this.key = file.key().dataKey();
        this.length = file.dataBytes();
    }

    Shelves find(Optional<Set<String>> tables, BiPredicate<MetricId, SampleKind> wanted) throws IOException {
        SampleFile file = footer();
        List<Shelf> shelves = new ArrayList<>();
        IntArrayList places = new IntArrayList();
        for (int index = 0; index < file.rowGroupCount(); index++) {
            int rowGroup = index;
            if (tables.isEmpty() || tables.get().stream().anyMatch(table -> file.mayHold(rowGroup, table))) {
                List<SampleFile.Section> sections = sections(rowGroup);
                for (int section = 0; section < sections.size(); section++) {
                    if (wanted.test(
                            sections.get(section).metric(),
                            sections.get(section).kind())) {
                        shelves.add(new Stored(rowGroup, section, sections.get(section)));
                        places.add(rowGroup);
                        places.add(section);
                    }
                }
            }
        }
        return new Shelves(shelves, Optional.of(Map.entry(key, places)));
    }

    private SampleFile footer() throws IOException {
        return cached(
                SampleFile.class,
                0,
                file -> file.footer().retainedBytes(),
                source -> new SampleFile(new DataFile(source)));
    }

    private List<SampleFile.Section> sections(int rowGroup) throws IOException {
        return cached(
                        Sections.class,
                        rowGroup,
                        sections -> (long) SECTION_BYTES * sections.list().size(),
                        _ -> new Sections(footer().sections(rowGroup)))
                .list();
    }

    private GroupIndex groupIndex(int rowGroup) throws IOException {
        return cached(GroupIndex.class, rowGroup, GroupIndex::retainedBytes, source -> {
            SampleFile file = footer();
            List<Slice> labels = file.labels(rowGroup, source);
            return new GroupIndex(
                    file.layout(rowGroup, source),
                    sections(rowGroup).stream()
                            .map(section -> new LabelIndex(
                                    section.metric().name(), labels.subList(section.firstRun(), section.endRun())))
                            .toList());
        });
    }

    private <T> T cached(Class<T> type, int rowGroup, ToLongFunction<T> size, Read<T> read) throws IOException {
        return lake.caches().indexes().get(new Key(key, type, rowGroup), type, size, () -> {
            try (Source source = new Source()) {
                return read.from(source);
            } catch (UnreadableDataException e) {
                throw distrusted(e);
            }
        });
    }

    private UnreadableDataException distrusted(UnreadableDataException damage) {
        lake.caches().bytes().forget(key);
        return damage;
    }

    /** Opens the file when it is read, also again after it was closed. */
    private final class Source implements RangeReader, Closeable {
        private ObjectStore.@Nullable Reader open;

        @Override
        public String name() {
            return key;
        }

        @Override
        public long length() {
            return length;
        }

        @Override
        public Slice read(long position, int count) throws IOException {
            if (open == null) {
                open = lake.store().reader(key, length, new ReadStats());
            }
            return lake.caches().bytes().over(open).read(position, count);
        }

        @Override
        public void close() throws IOException {
            ObjectStore.Reader reader = open;
            open = null;
            if (reader != null) {
                reader.close();
            }
        }
    }

    private final class Stored implements Shelf {
        private final int rowGroup;
        private final int place;
        private final SampleFile.Section section;
        private @Nullable RunLayout layout;

        Stored(int rowGroup, int place, SampleFile.Section section) {
            this.rowGroup = rowGroup;
            this.place = place;
            this.section = section;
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
            return section.labelNames();
        }

        @Override
        public LabelIndex index() throws IOException {
            GroupIndex group = groupIndex(rowGroup);
            layout = group.layout();
            return group.sections().get(place);
        }

        @Override
        public int sampleCount(int run) {
            return requireNonNull(layout).sampleCount(section.firstRun() + run);
        }

        @Override
        public Reader open(int lastRun, int windowBytes, boolean keepPages) {
            Source source = new Source();
            RunReader runs = new RunReader(
                    requireNonNull(layout),
                    source,
                    section.firstRun() + lastRun,
                    windowBytes,
                    new Pages(lake.caches().pages(), key, keepPages));
            return new Reader() {
                @Override
                public void read(int run, SampleList samples) throws IOException {
                    try {
                        runs.read(section.firstRun() + run, section.kind(), samples);
                    } catch (UnreadableDataException e) {
                        throw distrusted(e);
                    }
                }

                @Override
                public void close() throws IOException {
                    source.close();
                }
            };
        }
    }
}
