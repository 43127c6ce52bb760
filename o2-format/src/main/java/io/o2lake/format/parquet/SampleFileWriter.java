package io.o2lake.format.parquet;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.Objects.requireNonNull;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.o2lake.format.Compressor;
import io.o2lake.format.samples.LabelSet;
import io.o2lake.format.samples.SampleList;
import io.o2lake.format.samples.SampleTable;
import io.o2lake.format.samples.SeriesKey;
import io.o2lake.format.samples.Varints;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;

/** Writes the runs of one hour, which come in order, as a {@link SampleFile}. For one thread at a time. */
public final class SampleFileWriter implements SampleTable.RunSink, AutoCloseable {
    // A row group's labels are read and indexed together, and a merge holds those of each input.
    private static final int MAX_GROUP_RUNS = 8192;
    private static final int ENOUGH_LABEL_BYTES = 1 << 20;
    private static final int ENOUGH_GROUP_ROWS = 1 << 20;
    private static final int ENOUGH_GROUP_BYTES = 16 << 20;
    private static final int MAX_RUN_ROWS = 8192;
    private static final int MAX_RUN_ROWS_WITH_DETAILS = 256;
    // A few values that are no decimals, such as stale markers, are worth runs of their own.
    private static final int MIN_ROWS_A_CUT = 32;
    private static final int BOUND_BYTES = 256;
    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message schema {
              required binary name (STRING); required binary kind (STRING); required binary labels (STRING);
              required int64 scale; required int64 time_ms;
              optional int64 digits; optional double value; optional binary detail;
            }""");

    private final FileSink sink;
    private final ParquetFileWriter file;
    private final Compressor compressor;
    private final List<SampleFile.Listing> listings = new ArrayList<>();
    private RowGroup group;
    private long sampleCount;
    private long minMillis = Long.MAX_VALUE;
    private long maxMillis = Long.MIN_VALUE;

    public SampleFileWriter(OutputStream data, int compressionLevel) throws IOException {
        this.sink = new FileSink(data);
        this.file = new ParquetFileWriter(
                sink, SCHEMA, ParquetFileWriter.Mode.CREATE, 0, 0, BOUND_BYTES, BOUND_BYTES, false);
        file.start();
        this.compressor = new Compressor(compressionLevel);
        this.group = new RowGroup();
    }

    /** The samples are normalized. */
    @Override
    public void add(SeriesKey key, SampleList samples) throws IOException {
        int step = key.kind().hasDetail() ? MAX_RUN_ROWS_WITH_DETAILS : MAX_RUN_ROWS;
        for (int from = 0; from < samples.size(); from += step) {
            add(key, samples, from, Math.min(from + step, samples.size()));
        }
    }

    private void add(SeriesKey key, SampleList samples, int from, int to) throws IOException {
        sampleCount += to - from;
        minMillis = Math.min(minMillis, samples.times()[from]);
        maxMillis = Math.max(maxMillis, samples.times()[to - 1]);
        double[] values = samples.values();
        int scale = Decimals.scale(values, from, to);
        int[] ends = new int[3 + (to - from) / MIN_ROWS_A_CUT];
        int cuts = 0;
        boolean decimal = Decimals.fits(values[from], scale);
        for (int index = from + 1; index < to && cuts < ends.length; index++) {
            if (Decimals.fits(values[index], scale) != (decimal == (cuts % 2 == 0))) {
                ends[cuts++] = index;
            }
        }
        if (cuts == ends.length) {
            cuts = 0;
            decimal = false;
        }
        ends[cuts] = to;
        for (int run = 0; run <= cuts; run++, decimal = !decimal) {
            if (group.isFull()) {
                endGroup();
            }
            group.add(key, samples, run == 0 ? from : ends[run - 1], ends[run], decimal ? scale : Decimals.NO_SCALE);
        }
    }

    private void endGroup() throws IOException {
        group.write();
        group = new RowGroup();
    }

    public long sampleCount() {
        return sampleCount;
    }

    public long minMillis() {
        return minMillis;
    }

    public long maxMillis() {
        return maxMillis;
    }

    /** Completes a file that has samples, and returns its footer. */
    public DataFile finish(Map<String, String> footerEntries) throws IOException {
        endGroup();
        Map<String, String> footer = new TreeMap<>(footerEntries);
        footer.put(DataFile.VERSION_KEY, Integer.toString(DataFile.VERSION));
        footer.put(SampleFile.METRICS_KEY, SampleFile.encode(listings));
        footer.putAll(Map.ofEntries(
                DistinctCount.toFooterEntry(Collections.nCopies(SCHEMA.getFieldCount(), DistinctCount.NONE))));
        return sink.finish(file, footer);
    }

    @Override
    public void close() {
        compressor.close();
    }

    /** A column whose value holds for whole runs: a dictionary, and one page of Parquet's RLE. */
    private final class RunColumn {
        final SliceOutput dictionary = new DynamicSliceOutput(256);
        final SliceOutput runs = new DynamicSliceOutput(256).appendByte(Short.SIZE);
        int entries;

        /** Each call makes a new entry. */
        void add(Slice text, int rowCount) {
            dictionary.appendInt(text.length()).appendBytes(text);
            Varints.write(runs, (long) rowCount << 1);
            runs.writeShort(entries++);
        }

        void write(String name, int rowCount, Statistics<?> statistics) throws IOException {
            file.startColumn(column(name), rowCount, CompressionCodecName.ZSTD);
            SamplePages.Page page = SamplePages.Page.of(entries, dictionary, compressor);
            file.writeDictionaryPage(
                    new DictionaryPage(BytesInput.from(page.packed()), page.plainBytes(), entries, Encoding.PLAIN));
            writePage(SamplePages.Page.of(rowCount, runs, compressor), Encoding.RLE_DICTIONARY, statistics);
            file.endColumn();
        }
    }

    private static ColumnDescriptor column(String name) {
        return SCHEMA.getColumnDescription(new String[] {name});
    }

    private static Statistics<?> noStatistics(String name) {
        return Statistics.getBuilderForReading(column(name).getPrimitiveType()).build();
    }

    private void writePage(SamplePages.Page page, Encoding encoding, Statistics<?> statistics) throws IOException {
        file.writeDataPage(
                page.rowCount(),
                page.plainBytes(),
                BytesInput.from(page.packed()),
                statistics,
                page.rowCount(),
                Encoding.RLE,
                Encoding.RLE,
                encoding);
    }

    private final class RowGroup {
        private final RunColumn names = new RunColumn();
        private final RunColumn kinds = new RunColumn();
        private final RunColumn labels = new RunColumn();
        private final RunColumn scales = new RunColumn();
        private final Statistics<?> nameBounds =
                Statistics.createStats(column(SampleFile.NAME).getPrimitiveType());
        private final SamplePages pages = new SamplePages(compressor);
        private final List<SampleFile.Section> sections = new ArrayList<>();
        private final Set<Slice> labelNames = new LinkedHashSet<>();
        private @Nullable SeriesKey sectionKey;
        private int sectionRow;
        private int rowCount;

        RowGroup() {
            scales.runs.reset();
            scales.runs.writeByte(Byte.SIZE);
            for (int scale = Decimals.NO_SCALE; scale <= Decimals.MAX_SCALE; scale++, scales.entries++) {
                scales.dictionary.writeLong(scale);
            }
        }

        boolean isFull() {
            return labels.entries >= MAX_GROUP_RUNS
                    || labels.dictionary.size() >= ENOUGH_LABEL_BYTES
                    || rowCount >= ENOUGH_GROUP_ROWS
                    || pages.bytes() >= ENOUGH_GROUP_BYTES;
        }

        void add(SeriesKey key, SampleList samples, int from, int to, int scale) {
            if (sectionKey != null
                    && (sectionKey.kind() != key.kind() || !sectionKey.metric().equals(key.metric()))) {
                endSection(sectionKey);
            }
            sectionKey = key;
            LabelSet.forEach(key.labels(), (name, _) -> {
                if (!labelNames.contains(name)) {
                    labelNames.add(name.copy());
                }
            });
            labels.add(key.labels(), to - from);
            Varints.write(scales.runs, (long) (to - from) << 1);
            scales.runs.writeByte(scale - Decimals.NO_SCALE);
            pages.add(samples, from, to, scale, key.kind().hasDetail());
            rowCount += to - from;
        }

        private void endSection(SeriesKey key) {
            names.add(utf8Slice(key.metric().name()), rowCount - sectionRow);
            nameBounds.updateStats(Binary.fromString(key.metric().name()));
            kinds.add(utf8Slice(key.kind().toString()), rowCount - sectionRow);
            sections.add(new SampleFile.Section(
                    key.metric(),
                    key.kind(),
                    sections.isEmpty() ? 0 : sections.getLast().endRun(),
                    labels.entries,
                    labelNames.stream().map(LabelSet::unescape).toList()));
            labelNames.clear();
            sectionRow = rowCount;
        }

        void write() throws IOException {
            endSection(requireNonNull(sectionKey, "the file has no samples"));
            pages.finishPage();
            listings.add(SampleFile.Listing.of(sections, compressor));
            file.startBlock(rowCount);
            names.write(SampleFile.NAME, rowCount, nameBounds);
            kinds.write(SampleFile.KIND, rowCount, noStatistics(SampleFile.KIND));
            labels.write(SampleFile.LABELS, rowCount, noStatistics(SampleFile.LABELS));
            scales.write(SampleFile.SCALE, rowCount, noStatistics(SampleFile.SCALE));
            write(SampleFile.TIME, pages.timePages, Encoding.DELTA_BINARY_PACKED);
            write(SampleFile.DIGITS, pages.digitPages, Encoding.DELTA_BINARY_PACKED);
            write(SampleFile.VALUE, pages.valuePages, Encoding.PLAIN);
            write(SampleFile.DETAIL, pages.detailPages, Encoding.PLAIN);
            file.endBlock();
        }

        private void write(String name, List<SamplePages.Page> chunk, Encoding encoding) throws IOException {
            file.startColumn(column(name), rowCount, CompressionCodecName.ZSTD);
            Statistics<?> statistics = noStatistics(name);
            for (SamplePages.Page page : chunk) {
                writePage(page, encoding, statistics);
            }
            file.endColumn();
        }
    }
}
