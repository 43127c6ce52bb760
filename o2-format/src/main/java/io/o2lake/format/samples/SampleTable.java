package io.o2lake.format.samples;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.column.TextTable;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Samples in memory, gathered by series as they are added. For one thread at a time. */
public final class SampleTable {
    private static final int CHUNK_SAMPLES = 64;
    // A sample is its time, its value, and the number of its series' sample before with that of its detail.
    private static final int WORDS = 3;
    private static final int NONE = -1;
    private static final int SERIES_BYTES = 32;
    private static final int SECTION_BYTES = 600;

    /** Takes runs in the order of their keys. */
    public interface RunSink {
        void add(SeriesKey key, SampleList samples) throws IOException;
    }

    private final Map<MetricId, Map<SampleKind, Section>> sections = new HashMap<>();
    private final List<long[]> chunks = new ArrayList<>();
    private final TextTable details = new TextTable(0);
    private int size;
    private long bytes;
    private @Nullable Section lastSection;
    private int lastSeries;

    /** The series of one metric and kind, numbered as they came. */
    public final class Section {
        private final MetricId metric;
        private final SampleKind kind;
        private final TextTable labels = new TextTable(Integer.MAX_VALUE);
        private final IntArrayList newest = new IntArrayList(1);
        private long minMillis = Long.MAX_VALUE;
        private long maxMillis = Long.MIN_VALUE;

        private Section(MetricId metric, SampleKind kind) {
            this.metric = metric;
            this.kind = kind;
            bytes += SECTION_BYTES;
        }

        public MetricId metric() {
            return metric;
        }

        public SampleKind kind() {
            return kind;
        }

        public int seriesCount() {
            return labels.size();
        }

        public boolean isWithin(long startMillis, long endMillis) {
            return minMillis >= startMillis && maxMillis <= endMillis;
        }

        public boolean hasSample(int series, long startMillis, long endMillis) {
            int sample = minMillis > endMillis || maxMillis < startMillis ? NONE : newest.getInt(series);
            while (sample != NONE && (word(sample, 0) < startMillis || word(sample, 0) > endMillis)) {
                sample = (int) word(sample, 2);
            }
            return sample != NONE;
        }

        /** It stays valid, as do details. */
        public Slice labels(int series) {
            return entry(labels, series);
        }

        /** Adds a series' samples to a list, as they came: those that it had when the table's size was {@code asOf}. */
        public void read(int series, int asOf, SampleList samples) {
            int last = newest.getInt(series);
            while (last >= asOf) {
                last = (int) word(last, 2);
            }
            int count = 0;
            for (int sample = last; sample != NONE; sample = (int) word(sample, 2)) {
                count++;
            }
            int index = samples.extend(count) + count;
            for (int sample = last; sample != NONE; sample = (int) word(sample, 2)) {
                samples.times()[--index] = word(sample, 0);
                samples.values()[index] = Double.longBitsToDouble(word(sample, 1));
                if (kind.hasDetail()) {
                    samples.setDetail(index, entry(details, (int) (word(sample, 2) >>> Integer.SIZE)));
                }
            }
        }
    }

    private static Slice entry(TextTable table, int id) {
        return Slices.wrappedBuffer(table.bytes(), table.start(id), table.length(id));
    }

    private long word(int sample, int word) {
        return chunks.get(sample / CHUNK_SAMPLES)[sample % CHUNK_SAMPLES * WORDS + word];
    }

    /** Adds a batch's current sample. {@code follows} says that the one before it was the last to be added here. */
    public void add(SampleBatch batch, boolean follows) {
        Section section = lastSection;
        boolean sameSection = section != null && section.kind == batch.kind() && section.metric.equals(batch.metric());
        if (section == null || !sameSection) {
            section = sections.computeIfAbsent(batch.metric(), _ -> new EnumMap<>(SampleKind.class))
                    .computeIfAbsent(batch.kind(), kind -> new Section(batch.metric(), kind));
            lastSection = section;
        }
        if (!sameSection || !follows || batch.startsSeries()) {
            Slice labels = batch.labels();
            lastSeries = section.labels.add(labels.byteArray(), labels.byteArrayOffset(), labels.length());
            if (lastSeries == section.newest.size()) {
                section.newest.add(NONE);
                bytes += SERIES_BYTES + labels.length();
            }
        }
        section.minMillis = Math.min(section.minMillis, batch.time());
        section.maxMillis = Math.max(section.maxMillis, batch.time());
        Slice detail = batch.detail();
        long detailId = batch.kind().hasDetail()
                ? details.add(detail.byteArray(), detail.byteArrayOffset(), detail.length())
                : 0;
        if (size % CHUNK_SAMPLES == 0) {
            chunks.add(new long[CHUNK_SAMPLES * WORDS]);
        }
        long[] chunk = chunks.getLast();
        int start = size % CHUNK_SAMPLES * WORDS;
        chunk[start] = batch.time();
        chunk[start + 1] = Double.doubleToRawLongBits(batch.value());
        chunk[start + 2] = detailId << Integer.SIZE | Integer.toUnsignedLong(section.newest.set(lastSeries, size++));
        bytes += WORDS * Long.BYTES + detail.length();
    }

    public int size() {
        return size;
    }

    /** About the memory that it takes. */
    public long bytes() {
        return bytes;
    }

    /** In no order. */
    public Stream<Section> sections() {
        return sections.values().stream().flatMap(kinds -> kinds.values().stream());
    }

    /** Gives one normalized run for each series and kind. */
    public void writeTo(RunSink sink) throws IOException {
        SampleList samples = new SampleList();
        for (Section section : sections()
                .sorted(Comparator.comparing(Section::metric).thenComparing(Section::kind))
                .toList()) {
            int[] order = IntStream.range(0, section.seriesCount()).toArray();
            IntArrays.mergeSort(order, section.labels::compare);
            for (int series : order) {
                samples.clear();
                section.read(series, size, samples);
                samples.normalize(section.kind);
                sink.add(new SeriesKey(section.metric, section.kind, section.labels(series)), samples);
            }
        }
    }
}
