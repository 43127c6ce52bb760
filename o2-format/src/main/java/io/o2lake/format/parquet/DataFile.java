package io.o2lake.format.parquet;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.Objects.requireNonNull;

import io.airlift.slice.Slice;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.Rows;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.metadata.BlockMetadata;
import io.trino.parquet.metadata.ColumnChunkMetadata;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.Util;

/** An opened data file: its footer, from which row groups are read on demand. Safe for many threads. */
public final class DataFile {
    static final int VERSION = 1;
    static final String VERSION_KEY = "o2.version";

    private static final Slice MAGIC = utf8Slice("PAR1");

    private final Map<String, String> footerEntries;
    private final Map<String, ColumnType> columns = new LinkedHashMap<>();
    private final Map<String, Integer> ordinals = new HashMap<>();
    private final List<BlockMetadata> rowGroups;
    private final int retainedBytes;

    public DataFile(RangeReader source) throws IOException {
        Slice footer = source.readTrailer(MAGIC);
        try {
            ParquetMetadata metadata = new ParquetMetadata(
                    Util.readFileMetaData(footer.getInput()), new ParquetDataSourceId(source.name()), Optional.empty());
            footerEntries = metadata.getFileMetaData().getKeyValueMetaData();
            rowGroups = metadata.getBlocks();
        } catch (IOException | RuntimeException e) {
            throw new UnreadableDataException(source.name() + " has a damaged footer: " + e.getMessage(), e);
        }
        UnreadableDataException.checkVersion(
                source.name(), Integer.parseInt(footerEntries.getOrDefault(VERSION_KEY, "0")), VERSION);
        for (ColumnChunkMetadata chunk : rowGroups.getFirst().columns()) {
            ordinals.put(chunk.getPrimitiveType().getName(), ordinals.size());
            columns.put(chunk.getPrimitiveType().getName(), ParquetTypes.fromParquet(chunk.getPrimitiveType()));
        }
        retainedBytes = footer.length() * 8;
    }

    public Map<String, String> footerEntries() {
        return footerEntries;
    }

    public int rowGroupCount() {
        return rowGroups.size();
    }

    public int retainedBytes() {
        return retainedBytes;
    }

    public Rows rowGroup(int index, RangeReader source) {
        BlockMetadata rowGroup = rowGroups.get(index);
        return new Rows() {
            @Override
            public int rowCount() {
                return (int) rowGroup.rowCount();
            }

            @Override
            public Map<String, ColumnType> columns() {
                return columns;
            }

            @Override
            public Domain bounds(String column) {
                Statistics<?> statistics = chunk(column).getStatistics();
                Type type = requireNonNull(columns.get(column)).sqlType();
                return statistics.getNumNulls() == rowCount()
                        ? Domain.onlyNull(type)
                        : ColumnBounds.bound(statistics)
                                .map(ColumnBounds.Bound::toDomain)
                                .orElseGet(() -> Domain.all(type));
            }

            @Override
            public Cursor read(String column, int[] rows) throws IOException {
                return new PageCursor(source, chunk(column), rowCount(), rows);
            }

            private ColumnChunkMetadata chunk(String column) {
                return rowGroup.columns().get(requireNonNull(ordinals.get(column)));
            }
        };
    }
}
