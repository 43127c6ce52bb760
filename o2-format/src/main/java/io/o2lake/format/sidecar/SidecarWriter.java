package io.o2lake.format.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import io.o2lake.format.Compressor;
import io.o2lake.format.RangeReader;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.column.TextTable;
import io.o2lake.format.record.Key;
import io.o2lake.format.record.StreamSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.lucene.store.ByteBuffersDataOutput;

/** Writes a sidecar: a section for each row group, then a trailer that finds them. */
public final class SidecarWriter {
    // Fewer values than this lie in a small dictionary, which is about as quick to read as an index.
    private static final int MIN_IDS = 512;
    private static final int MAX_ID_BYTES = 160;

    private final OutputStream out;
    private final StreamSettings settings;
    private final List<String> sources;
    private final Compressor compressor;
    private final List<Section> sections = new ArrayList<>();
    private byte[] blocksOfRows = new byte[0];
    private long position;

    /** {@code sources} are the columns whose text is indexed. */
    public SidecarWriter(OutputStream out, StreamSettings settings, List<String> sources, Compressor compressor) {
        this.out = out;
        this.settings = settings;
        this.sources = sources;
        this.compressor = compressor;
    }

    /** Starts a section. {@code order} lists the indexer's rows as the row group stores them. */
    public void addRowGroup(TextIndexer text, ColumnBuffer timestamps, int[] order) throws IOException {
        Slice patterns = PatternIndexWriter.write(text.patterns(), text.rowPatterns(), order);
        SliceOutput section = new DynamicSliceOutput(patterns.length()).appendBytes(compressor.compress(patterns));
        int compressedLength = section.size();
        blocksOfRows = new byte[order.length];
        for (int stored = 0; stored < order.length; stored++) {
            blocksOfRows[order[stored]] = (byte) (stored / RowGroupLimits.BLOCK_ROWS);
        }
        IdIndex ids = text.ids().write(Precision.BLOCKS, blocksOfRows, section);
        sections.add(new Section(
                position,
                order.length,
                compressedLength,
                patterns.length(),
                SecondCounts.of(timestamps),
                ids,
                new LinkedHashMap<>()));
        write(section.slice());
    }

    /** Starts a section as a copy of another sidecar's, which must be {@link Sidecar#isCurrent current}. */
    public void copyRowGroup(Sidecar sidecar, int rowGroup, RangeReader source) throws IOException {
        Section from = sidecar.section(rowGroup);
        sections.add(new Section(
                position,
                from.rowCount(),
                from.compressedLength(),
                from.patternsLength(),
                from.times(),
                from.ids(),
                new LinkedHashMap<>(from.values())));
        write(source.read(from.position(), Math.toIntExact(from.end() - from.position())));
    }

    /** Adds a column's values to the current section, if the settings ask for that or they look like ids. */
    public void addColumn(String name, ColumnBuffer column) throws IOException {
        Optional<Precision> precision = Precision.of(name, settings)
                .or(() -> Optional.of(Precision.ROW_GROUP).filter(_ -> holdsIds(name, column)));
        if (precision.isEmpty()) {
            return;
        }
        IdIndexWriter index = new IdIndexWriter(column.valueCount());
        long[] blocksOfValues = new long[column.valueCount()];
        for (int row = column.nextPresent(0); row < blocksOfRows.length; row = column.nextPresent(row + 1)) {
            int id = column.id(row);
            if ((blocksOfValues[id] >>> blocksOfRows[row] & 1) == 0) {
                blocksOfValues[id] |= 1L << blocksOfRows[row];
                index.add(key(column, id), row);
            }
        }
        SliceOutput buckets = new DynamicSliceOutput(1024);
        sections.getLast().values().put(name, index.write(precision.orElseThrow(), blocksOfRows, buckets));
        write(buckets.slice());
    }

    /** Integers are told by their column's name, since durations and sizes are as varied as ids. */
    private boolean holdsIds(String name, ColumnBuffer column) {
        if (column.valueCount() < MIN_IDS
                || sources.contains(name)
                || OwnColumns.NAMES.contains(name)
                || Key.TIME_KEYS.contains(name)) {
            return false;
        }
        if (column.type() != ColumnType.VARCHAR) {
            return column.type().isStoredLike(ColumnType.BIGINT) && name.endsWith("id");
        }
        TextTable texts = column.texts();
        int sampleEnd = texts.start(MIN_IDS);
        return sampleEnd <= MIN_IDS * MAX_ID_BYTES
                && IntStream.range(0, sampleEnd)
                                .filter(index -> texts.bytes()[index] == ' ')
                                .count()
                        < MIN_IDS / 2;
    }

    private static long key(ColumnBuffer column, int id) {
        if (column.type() == ColumnType.VARCHAR) {
            return IdIndex.valueKey(
                    column.texts().bytes(),
                    column.texts().start(id),
                    column.texts().length(id));
        }
        byte[] text = Casts.toText(column.type(), column.number(id)).getBytes(UTF_8);
        return IdIndex.valueKey(text, 0, text.length);
    }

    public void finish() throws IOException {
        ByteBuffersDataOutput description = new ByteBuffersDataOutput();
        description.writeVInt(sources.size());
        sources.forEach(description::writeString);
        for (Section section : sections) {
            section.describe(description);
        }
        description.writeInt(Sidecar.VERSION);
        SliceOutput trailer = new DynamicSliceOutput(1024);
        Checksums.append(trailer, Slices.wrappedBuffer(description.toArrayCopy()));
        write(trailer.appendInt(trailer.size()).appendBytes(Sidecar.MAGIC).slice());
    }

    private void write(Slice bytes) throws IOException {
        bytes.getBytes(0, out, bytes.length());
        position += bytes.length();
    }
}
