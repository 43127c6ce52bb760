package io.o2lake.format.parquet;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.airlift.slice.Slice;
import io.o2lake.format.BufferedRanges;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.column.Rows;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.metadata.BlockMetadata;
import io.trino.parquet.metadata.ColumnChunkMetadata;
import io.trino.parquet.metadata.IndexReference;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.Util;

/** An opened data file: its footer and where its pages lie, from which row groups are read on demand. Safe for many threads. */
public final class DataFile {
    static final int VERSION = 1;
    static final String VERSION_KEY = "o2.version";

    private static final int MIN_ROWS_A_CACHED_ROW = 64;
    private static final int SMALL_CHUNK_BYTES = 4 << 10;
    private static final Slice MAGIC = utf8Slice("PAR1");

    private final Map<String, String> footerEntries;
    private final Map<String, ColumnType> columns = new LinkedHashMap<>();
    private final Map<String, Integer> ordinals = new HashMap<>();
    private final List<BlockMetadata> rowGroups;
    private final long tailStart;
    private final Slice tail;
    private final int retainedBytes;

    public DataFile(RangeReader stored) throws IOException {
        // One read then usually has both the footer and the page locations before it.
        RangeReader source = new BufferedRanges(stored, 64 << 10);
        Slice footer = source.readTrailer(MAGIC);
        int version;
        try {
            ParquetMetadata metadata = new ParquetMetadata(
                    Util.readFileMetaData(footer.getInput()), new ParquetDataSourceId(source.name()), Optional.empty());
            footerEntries = metadata.getFileMetaData().getKeyValueMetaData();
            version = Integer.parseInt(footerEntries.getOrDefault(VERSION_KEY, "0"));
            rowGroups = metadata.getBlocks();
            tailStart = Objects.checkIndex(
                    rowGroups
                            .getFirst()
                            .columns()
                            .getFirst()
                            .getOffsetIndexReference()
                            .getOffset(),
                    source.length());
        } catch (IOException | RuntimeException e) {
            throw new UnreadableDataException(source.name() + " has a damaged footer: " + e.getMessage(), e);
        }
        UnreadableDataException.checkVersion(source.name(), version, VERSION);
        tail = source.read(tailStart, Math.toIntExact(source.length() - tailStart))
                .copy();
        if (!TailChecksum.matches(tail)) {
            throw new UnreadableDataException(source.name() + " has a damaged footer: its checksum does not match");
        }
        for (ColumnChunkMetadata chunk : rowGroups.getFirst().columns()) {
            ordinals.put(chunk.getPrimitiveType().getName(), ordinals.size());
            columns.put(chunk.getPrimitiveType().getName(), ParquetTypes.fromParquet(chunk.getPrimitiveType()));
        }
        retainedBytes = footer.length() * 8 + tail.length();
    }

    public Map<String, String> footerEntries() {
        return footerEntries;
    }

    /** As stored, where integers of any width are alike. */
    public Map<String, ColumnType> columns() {
        return columns;
    }

    /** The narrowest types that hold the file's values, as a stream's schema has them. */
    public Map<String, ColumnType> schemaColumns() {
        return Maps.transformEntries(
                columns,
                (name, type) -> type != ColumnType.BIGINT
                        ? type
                        : ColumnBounds.bound(chunks(name))
                                .map(bound -> ColumnType.ofInteger(Long.parseLong(bound.min()))
                                        .widen(ColumnType.ofInteger(Long.parseLong(bound.max()))))
                                .orElse(type));
    }

    public ColumnBounds bounds() {
        return ColumnBounds.of(distinctCounts(), this::chunks);
    }

    Map<String, DistinctCount> distinctCounts() {
        List<DistinctCount> counts = DistinctCount.fromFooter(footerEntries);
        return Maps.toMap(columns.keySet(), name -> counts.get(requireNonNull(ordinals.get(name))));
    }

    private List<ColumnChunkMetadata> chunks(String column) {
        return IntStream.range(0, rowGroupCount())
                .mapToObj(rowGroup -> chunk(rowGroup, column))
                .toList();
    }

    ColumnChunkMetadata chunk(int rowGroup, String column) {
        return rowGroups.get(rowGroup).columns().get(requireNonNull(ordinals.get(column)));
    }

    OffsetIndex offsetIndex(ColumnChunkMetadata chunk) throws IOException {
        IndexReference index = chunk.getOffsetIndexReference();
        return Util.readOffsetIndex(tail.slice((int) (index.getOffset() - tailStart), index.getLength())
                .getInput());
    }

    public int rowGroupCount() {
        return rowGroups.size();
    }

    public int rowCount(int rowGroup) {
        return (int) rowGroups.get(rowGroup).rowCount();
    }

    /** The size of a row group's pages once decompressed. */
    public long uncompressedBytes(int rowGroup) {
        return rowGroups.get(rowGroup).columns().stream()
                .mapToLong(ColumnChunkMetadata::getTotalUncompressedSize)
                .sum();
    }

    public int retainedBytes() {
        return retainedBytes;
    }

    public Rows rowGroup(int index, RangeReader source) {
        return rowGroup(index, source, PageCache.NONE);
    }

    public Rows rowGroup(int index, RangeReader source, PageCache cache) {
        // Labels take a few hundred bytes a chunk and lie side by side, so one request to a bucket gets several.
        RangeReader smallChunks = new BufferedRanges(source, SMALL_CHUNK_BYTES);
        return new Rows() {
            @Override
            public int rowCount() {
                return DataFile.this.rowCount(index);
            }

            @Override
            public Map<String, ColumnType> columns() {
                return columns;
            }

            @Override
            public Domain bounds(String column) {
                ColumnChunkMetadata chunk = chunk(index, column);
                Type type = requireNonNull(columns.get(column)).sqlType();
                return chunk.getStatistics().getNumNulls() == rowCount()
                        ? Domain.onlyNull(type)
                        : ColumnBounds.bound(List.of(chunk))
                                .map(ColumnBounds.Bound::toDomain)
                                .orElseGet(() -> Domain.all(type));
            }

            @Override
            public Cursor read(String column, int[] rows) throws IOException {
                ColumnChunkMetadata chunk = chunk(index, column);
                // Large reads would push all else out of the cache, and gain least from it. Times are small, and always
                // needed.
                boolean worthKeeping =
                        rows.length <= rowCount() / MIN_ROWS_A_CACHED_ROW || column.equals(OwnColumns.TIMESTAMP);
                return new PageCursor(
                        chunk.getTotalSize() <= SMALL_CHUNK_BYTES ? smallChunks : source,
                        chunk,
                        offsetIndex(chunk).page_locations,
                        rowCount(),
                        rows,
                        worthKeeping ? cache : PageCache.NONE);
            }
        };
    }
}
