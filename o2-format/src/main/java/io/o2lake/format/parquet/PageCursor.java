package io.o2lake.format.parquet;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.airlift.slice.Slice;
import io.o2lake.format.RangeReader;
import io.o2lake.format.RowGroupLimits;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.internal.column.columnindex.OffsetIndexBuilder;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type.Repetition;
import org.joda.time.DateTimeZone;

/**
 * Reads chosen rows of a column chunk. Trino's decoder is given only the pages that hold one, as if the others did not
 * exist, so those are neither fetched nor decompressed.
 */
final class PageCursor implements Rows.Cursor {
    private static final ColumnReaderFactory READERS =
            new ColumnReaderFactory(DateTimeZone.UTC, ParquetReaderOptions.defaultOptions());
    private static final int MAX_READ_BYTES = 2 << 20;
    // Rows further apart than this are reached by skipping, and nearer ones by decoding what lies between.
    private static final int MAX_DECODED_GAP = 64;

    private final RangeReader source;
    private final ColumnType type;
    private final ColumnReader reader;
    // The chosen rows, renumbered as if the chosen pages were the only ones.
    private final int[] positions;
    private int handedOut;
    private int decodedTo;

    PageCursor(RangeReader source, ColumnChunkMetadata chunk, List<PageLocation> pages, int rowCount, int[] rows)
            throws IOException {
        this.source = source;
        this.positions = new int[rows.length];
        PrimitiveType primitive = chunk.getPrimitiveType();
        this.type = ParquetTypes.fromParquet(primitive);

        List<ChunkReader> ranges = new ArrayList<>();
        OffsetIndexBuilder chosenPages = OffsetIndexBuilder.getBuilder();
        // The dictionary, if there is one, lies before the first page.
        long rangeStart = chunk.getStartingPos();
        long rangeEnd = pages.getFirst().offset;
        int skippedRows = 0;
        for (int page = 0, next = 0; next < rows.length; page++) {
            PageLocation location = pages.get(page);
            int pageEnd = page + 1 < pages.size() ? (int) pages.get(page + 1).first_row_index : rowCount;
            if (rows[next] >= pageEnd) {
                skippedRows += pageEnd - (int) location.first_row_index;
                continue;
            }
            for (; next < rows.length && rows[next] < pageEnd; next++) {
                positions[next] = rows[next] - skippedRows;
            }
            chosenPages.add(location.compressed_page_size, pageEnd - location.first_row_index);
            if (location.offset != rangeEnd || rangeEnd - rangeStart >= MAX_READ_BYTES) {
                addRange(ranges, rangeStart, rangeEnd);
                rangeStart = location.offset;
            }
            rangeEnd = location.offset + location.compressed_page_size;
        }
        addRange(ranges, rangeStart, rangeEnd);

        boolean required = primitive.isRepetition(Repetition.REQUIRED);
        ColumnDescriptor descriptor =
                new ColumnDescriptor(new String[] {primitive.getName()}, primitive, 0, required ? 0 : 1);
        this.reader = READERS.create(
                new PrimitiveField(type.sqlType(), required, descriptor, 0),
                AggregatedMemoryContext.newSimpleAggregatedMemoryContext());
        try {
            PageReader pageReader = PageReader.createPageReader(
                    new ParquetDataSourceId(source.name()),
                    new ChunkedInputStream(ranges),
                    chunk,
                    descriptor,
                    chosenPages.build(),
                    Optional.empty(),
                    Optional.empty(),
                    Integer.MAX_VALUE);
            reader.setPageReader(pageReader, Optional.empty());
        } catch (RuntimeException e) {
            throw failure(e);
        }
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

    @Override
    public Block next(int count) throws IOException {
        List<Block> spans = new ArrayList<>();
        int end = handedOut + count;
        try {
            for (int first = handedOut, last; first < end; first = last + 1) {
                last = first;
                while (last + 1 < end
                        && positions[last + 1] - positions[last] <= MAX_DECODED_GAP
                        && positions[last + 1] - positions[first] < Math.max(count, RowGroupLimits.BLOCK_ROWS)) {
                    last++;
                }
                spans.add(readSpan(first, last));
            }
        } catch (RuntimeException e) {
            throw failure(e);
        }
        handedOut = end;
        return Blocks.concat(type, spans);
    }

    private Block readSpan(int first, int last) {
        int start = positions[first];
        // A batch that is prepared but not read is skipped.
        reader.prepareNextRead(start - decodedTo);
        decodedTo = positions[last] + 1;
        reader.prepareNextRead(decodedTo - start);
        Block span = reader.readPrimitive().getBlock();
        int[] offsets = new int[last - first + 1];
        Arrays.setAll(offsets, index -> positions[first + index] - start);
        return Blocks.select(span, offsets, 0, offsets.length);
    }

    private IOException failure(RuntimeException e) {
        return e instanceof UncheckedIOException unchecked
                ? requireNonNull(unchecked.getCause())
                : new UnreadableDataException(
                        source.name() + " is damaged: "
                                + Throwables.getRootCause(e).getMessage(),
                        e);
    }
}
