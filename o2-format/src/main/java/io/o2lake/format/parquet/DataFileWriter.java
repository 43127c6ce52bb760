package io.o2lake.format.parquet;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.o2lake.format.BufferedRanges;
import io.o2lake.format.Compressor;
import io.o2lake.format.RangeReader;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.format.sidecar.Sidecar;
import io.o2lake.format.sidecar.SidecarWriter;
import io.o2lake.format.sidecar.TextIndexer;
import io.o2lake.format.text.FullText;
import io.trino.spi.block.Block;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Writes the rows of one hour as a Parquet file and its sidecar. For one thread at a time. */
public final class DataFileWriter implements AutoCloseable {
    private static final int PAGE_BOUND_BYTES = 16;
    private static final int CHUNK_BOUND_BYTES = 64;

    /** Supplies one row group's columns, one at a time, so that a wide stream need not fit in memory whole. */
    public interface ColumnSource {
        /** Sets every row of the column that has a value. */
        void fill(String name, ColumnBuffer column) throws IOException;
    }

    private final Map<String, ColumnType> columns;
    private final List<String> textSources;
    private final MessageType schema;
    private final Compressor compressor;
    private final FileSink sink;
    private final ParquetFileWriter file;
    private final ColumnChunkWriter chunks;
    private final SidecarWriter sidecar;
    private final Map<String, DistinctCount> distinct = new HashMap<>();
    private final Set<DataFile> copied = new HashSet<>();

    /** The columns include {@code _timestamp} and {@code _seq}. */
    public DataFileWriter(
            Map<String, ColumnType> columns,
            StreamSettings settings,
            int compressionLevel,
            OutputStream data,
            OutputStream index)
            throws IOException {
        this.columns = columns;
        this.textSources = FullText.sources(settings, columns.keySet());
        this.schema = new MessageType(
                "schema",
                columns.entrySet().stream()
                        .<Type>map(column -> ParquetTypes.toParquet(column.getKey(), column.getValue()))
                        .toList());
        this.sink = new FileSink(data);
        this.file = new ParquetFileWriter(
                sink, schema, ParquetFileWriter.Mode.CREATE, 0, 0, PAGE_BOUND_BYTES, CHUNK_BOUND_BYTES, false);
        file.start();
        this.compressor = new Compressor(compressionLevel);
        this.chunks = new ColumnChunkWriter(file, compressor);
        this.sidecar = new SidecarWriter(index, settings, textSources, compressor);
    }

    public void writeRowGroup(int rowCount, ColumnSource source) throws IOException {
        checkArgument(rowCount > 0 && rowCount <= RowGroupLimits.MAX_ROWS, "a row group cannot have %s rows", rowCount);
        Map<String, ColumnBuffer> loaded = new HashMap<>();
        List<ColumnBuffer> labels = new ArrayList<>();
        // Text columns are kept from the search for labels until they are written, unless the stream is very wide.
        int keepable = 64;
        for (Map.Entry<String, ColumnType> entry : columns.entrySet()) {
            String name = entry.getKey();
            boolean needed = textSources.contains(name) || name.equals(OwnColumns.TIMESTAMP);
            if (needed || (entry.getValue() == ColumnType.VARCHAR && keepable-- > 0)) {
                ColumnBuffer column = load(name, rowCount, source);
                loaded.put(name, column);
                if (!needed && Clustering.mayNameSource(column, rowCount, labels.size())) {
                    labels.add(column);
                }
            }
        }
        List<Block> texts = textSources.stream()
                .map(name -> requireNonNull(loaded.get(name)))
                .map(column -> Casts.cast(column.toBlock(rowCount), column.type(), ColumnType.VARCHAR))
                .toList();
        TextIndexer text = new TextIndexer(FullText.join(textSources, texts, rowCount));
        int[] order = Clustering.order(requireNonNull(loaded.get(OwnColumns.TIMESTAMP)), labels, text.rowPatterns());
        sidecar.addRowGroup(text, requireNonNull(loaded.get(OwnColumns.TIMESTAMP)), order);

        StoredRows.Order stored = StoredRows.Order.of(order);
        file.startBlock(rowCount);
        for (ColumnDescriptor descriptor : schema.getColumns()) {
            String name = descriptor.getPath()[0];
            ColumnBuffer kept = loaded.remove(name);
            ColumnBuffer column = kept == null ? load(name, rowCount, source) : kept;
            distinct.merge(name, chunks.write(descriptor, column, stored), DistinctCount::plus);
            sidecar.addColumn(name, column);
        }
        file.endBlock();
    }

    /**
     * Adds a row group of another file without decoding it. Its columns are stored as this file's are, and its
     * sidecar's section is {@link Sidecar#isCurrent current}.
     */
    public void copyRowGroup(DataFile input, int rowGroup, RangeReader data, Sidecar index, RangeReader indexData)
            throws IOException {
        int rowCount = input.rowCount(rowGroup);
        RangeReader pages = new BufferedRanges(data);
        RangeReader columnIndexes = new BufferedRanges(data);
        if (copied.add(input)) {
            input.distinctCounts().forEach((name, count) -> distinct.merge(name, count, DistinctCount::plus));
        }
        sidecar.copyRowGroup(index, rowGroup, indexData);
        file.startBlock(rowCount);
        for (ColumnDescriptor descriptor : schema.getColumns()) {
            String name = descriptor.getPath()[0];
            if (input.columns().containsKey(name)) {
                ChunkCopier.copy(input, input.chunk(rowGroup, name), pages, columnIndexes, descriptor, file);
            } else {
                ColumnBuffer nulls = load(name, rowCount, (_, _) -> {});
                chunks.write(descriptor, nulls, StoredRows.Order.of(new int[rowCount]));
                sidecar.addColumn(name, nulls);
            }
        }
        file.endBlock();
    }

    private ColumnBuffer load(String name, int rowCount, ColumnSource source) throws IOException {
        ColumnBuffer column = new ColumnBuffer(requireNonNull(columns.get(name)), Math.max(rowCount / 8, 16), rowCount);
        source.fill(name, column);
        return column;
    }

    /** Completes both files, and returns the data file's footer. */
    public DataFile finish(Map<String, String> footerEntries) throws IOException {
        sidecar.finish();
        Map<String, String> footer = new TreeMap<>(footerEntries);
        footer.put(DataFile.VERSION_KEY, Integer.toString(DataFile.VERSION));
        Map.Entry<String, String> counts = DistinctCount.toFooterEntry(columns.keySet().stream()
                .map(name -> distinct.getOrDefault(name, DistinctCount.NONE))
                .toList());
        footer.put(counts.getKey(), counts.getValue());
        return sink.finish(file, footer);
    }

    @Override
    public void close() {
        compressor.close();
    }
}
