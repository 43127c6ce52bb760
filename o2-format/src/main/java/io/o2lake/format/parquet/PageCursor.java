package io.o2lake.format.parquet;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import io.airlift.slice.Slice;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.column.Blocks;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.Rows;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.ChunkReader;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.PrimitiveField;
import io.trino.parquet.metadata.ColumnChunkMetadata;
import io.trino.parquet.reader.ChunkedInputStream;
import io.trino.parquet.reader.ColumnReader;
import io.trino.parquet.reader.ColumnReaderFactory;
import io.trino.parquet.reader.PageReader;
import io.trino.spi.block.Block;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.internal.column.columnindex.OffsetIndexBuilder;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type.Repetition;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Reads chosen rows of a column chunk. Trino's decoder is given only the pages that hold one and are not cached, as if
 * the others did not exist, so those are neither fetched nor decompressed.
 */
final class PageCursor implements Rows.Cursor {
    private static final ColumnReaderFactory READERS =
            new ColumnReaderFactory(DateTimeZone.UTC, ParquetReaderOptions.defaultOptions());
    private static final int MAX_READ_BYTES = 2 << 20;

    private record ChosenPage(
            PageLocation location,
            int firstRow,
            int endRow,
            @Nullable Block cached) {}

    private final RangeReader source;
    private final ColumnChunkMetadata chunk;
    private final long dictionaryEnd;
    private final ColumnType type;
    private final int[] rows;
    private final PageCache cache;
    private final Deque<ChosenPage> pages = new ArrayDeque<>();
    private @Nullable ColumnReader reader;
    private @Nullable Block values;
    private int firstRow;
    private int handedOut;

    PageCursor(
            RangeReader source,
            ColumnChunkMetadata chunk,
            List<PageLocation> locations,
            int rowCount,
            int[] rows,
            PageCache cache) {
        this.source = source;
        this.chunk = chunk;
        this.dictionaryEnd = locations.getFirst().offset;
        this.type = ParquetTypes.fromParquet(chunk.getPrimitiveType());
        this.rows = rows;
        this.cache = cache;
        for (int page = 0, next = 0; next < rows.length; page++) {
            PageLocation location = locations.get(page);
            int endRow = page + 1 < locations.size() ? (int) locations.get(page + 1).first_row_index : rowCount;
            if (rows[next] < endRow) {
                pages.add(new ChosenPage(
                        location, (int) location.first_row_index, endRow, cache.get(source.name(), location.offset)));
                next = firstAtOrAfter(endRow, next, rows.length);
            }
        }
    }

    private int firstAtOrAfter(int row, int from, int to) {
        int found = Arrays.binarySearch(rows, from, to, row);
        return found < 0 ? -found - 1 : found;
    }

    @Override
    public Block next(int count) throws IOException {
        List<Block> spans = new ArrayList<>();
        for (int end = handedOut + count; handedOut < end; ) {
            Block page =
                    values == null || rows[handedOut] >= firstRow + values.getPositionCount() ? nextPage() : values;
            int[] positions = Arrays.copyOfRange(
                    rows, handedOut, firstAtOrAfter(firstRow + page.getPositionCount(), handedOut, end));
            for (int index = 0; index < positions.length; index++) {
                positions[index] -= firstRow;
            }
            spans.add(Blocks.select(page, positions, 0, positions.length));
            handedOut += positions.length;
        }
        return Blocks.concat(type, spans);
    }

    private Block nextPage() throws IOException {
        ChosenPage page = pages.getFirst();
        Block block = page.cached();
        if (block == null) {
            try {
                reader = reader == null ? openReader() : reader;
                reader.prepareNextRead(page.endRow() - page.firstRow());
                block = reader.readPrimitive().getBlock();
            } catch (UncheckedIOException e) {
                throw requireNonNull(e.getCause());
            } catch (RuntimeException e) {
                throw new UnreadableDataException(
                        source.name() + " is damaged: "
                                + Throwables.getRootCause(e).getMessage(),
                        e);
            }
            cache.put(source.name(), page.location().offset, block);
        }
        pages.removeFirst();
        firstRow = page.firstRow();
        values = block;
        return block;
    }

    private ColumnReader openReader() {
        List<ChunkReader> ranges = new ArrayList<>();
        OffsetIndexBuilder missing = OffsetIndexBuilder.getBuilder();
        // The dictionary, if there is one, lies before the first page.
        long rangeStart = chunk.getStartingPos();
        long rangeEnd = dictionaryEnd;
        for (ChosenPage page : Iterables.filter(pages, next -> next.cached() == null)) {
            PageLocation location = page.location();
            missing.add(location.compressed_page_size, page.endRow() - page.firstRow());
            if (location.offset != rangeEnd || rangeEnd - rangeStart >= MAX_READ_BYTES) {
                addRange(ranges, rangeStart, rangeEnd);
                rangeStart = location.offset;
            }
            rangeEnd = location.offset + location.compressed_page_size;
        }
        addRange(ranges, rangeStart, rangeEnd);

        PrimitiveType primitive = chunk.getPrimitiveType();
        boolean required = primitive.isRepetition(Repetition.REQUIRED);
        ColumnDescriptor descriptor =
                new ColumnDescriptor(new String[] {primitive.getName()}, primitive, 0, required ? 0 : 1);
        ColumnReader opened = READERS.create(
                new PrimitiveField(type.sqlType(), required, descriptor, 0),
                AggregatedMemoryContext.newSimpleAggregatedMemoryContext());
        opened.setPageReader(
                PageReader.createPageReader(
                        new ParquetDataSourceId(source.name()),
                        new ChunkedInputStream(ranges),
                        chunk,
                        descriptor,
                        missing.build(),
                        Optional.empty(),
                        Optional.empty(),
                        Integer.MAX_VALUE),
                Optional.empty());
        return opened;
    }

    private void addRange(List<ChunkReader> ranges, long start, long end) {
        if (end > start) {
            ranges.add(new ChunkReader() {
                @Override
                public long getDiskOffset() {
                    return start;
                }

                @Override
                public Slice read() throws IOException {
                    return source.read(start, (int) (end - start));
                }

                @Override
                public void free() {}
            });
        }
    }
}
