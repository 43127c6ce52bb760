package io.o2lake.format.parquet;

import static io.o2lake.format.column.ColumnType.DOUBLE;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.o2lake.format.Compressor;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.TextTable;
import java.io.IOException;
import java.util.Arrays;
import org.apache.lucene.util.FixedBitSet;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;

/** Cuts a column of a row group into pages, and writes them with their statistics. */
final class ColumnChunkWriter {
    private static final int MAX_PAGE_ROWS = 8 * RowGroupLimits.BLOCK_ROWS;
    // A page of text ends with the block in which it reaches the first size, or at once at the second.
    private static final int ENOUGH_PAGE_BYTES = 64 << 10;
    private static final int MAX_PAGE_BYTES = 1 << 20;

    private final ParquetFileWriter file;
    private final Compressor compressor;
    private final SliceOutput page = new DynamicSliceOutput(4096);

    ColumnChunkWriter(ParquetFileWriter file, Compressor compressor) {
        this.file = file;
        this.compressor = compressor;
    }

    DistinctCount write(ColumnDescriptor descriptor, ColumnBuffer column, StoredRows.Order order) throws IOException {
        StoredRows rows = StoredRows.of(column, order);
        int rowCount = order.rows().length;
        boolean required = descriptor.getMaxDefinitionLevel() == 0;
        PageEncoder encoder = new PageEncoder(column, required);
        file.startColumn(descriptor, rowCount, CompressionCodecName.ZSTD);
        if (encoder.encoding() == Encoding.RLE_DICTIONARY) {
            page.reset();
            encoder.writeDictionary(page);
            file.writeDictionaryPage(
                    new DictionaryPage(compressed(), page.size(), encoder.dictionarySize(), Encoding.PLAIN));
        }

        for (int start = 0, written = 0, end; start < rowCount; start = end) {
            end = Math.min(start + MAX_PAGE_ROWS, rowCount);
            if (encoder.encoding() == Encoding.DELTA_LENGTH_BYTE_ARRAY) {
                end = textPageEnd(column.texts(), rows, start, end, written);
            }
            int count = rows.present().cardinality(start, end);
            int[] present = Arrays.copyOfRange(rows.ids(), written, written + count);
            written += count;
            page.reset();
            if (!required) {
                rows.writeDefinitionLevels(start, end, page);
            }
            encoder.writeValues(present, page);
            Statistics<?> statistics = Statistics.createStats(descriptor.getPrimitiveType());
            statistics.incrementNumNulls(end - start - count);
            addBounds(statistics, column, present);
            file.writeDataPage(
                    end - start,
                    page.size(),
                    compressed(),
                    statistics,
                    end - start,
                    Encoding.RLE,
                    Encoding.RLE,
                    encoder.encoding());
        }
        file.endColumn();
        return encoder.distinctCount();
    }

    private static int textPageEnd(TextTable texts, StoredRows rows, int start, int maxEnd, int firstValue) {
        int end = maxEnd;
        int bytes = 0;
        int value = firstValue;
        for (int row = rows.nextPresent(start); row < end; row = rows.nextPresent(row + 1)) {
            bytes += texts.length(rows.ids()[value++]);
            if (bytes >= MAX_PAGE_BYTES) {
                return row + 1;
            }
            if (bytes >= ENOUGH_PAGE_BYTES) {
                end = Math.min(end, (row / RowGroupLimits.BLOCK_ROWS + 1) * RowGroupLimits.BLOCK_ROWS);
            }
        }
        return end;
    }

    private static void addBounds(Statistics<?> statistics, ColumnBuffer column, int[] present) {
        if (column.type() == ColumnType.VARCHAR) {
            if (present.length > 0) {
                addTextBounds(statistics, column.texts(), present);
            }
            return;
        }
        for (int id : present) {
            long bits = column.number(id);
            switch (column.type()) {
                case BOOLEAN -> statistics.updateStats(bits != 0);
                case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(bits));
                default -> statistics.updateStats(bits);
            }
        }
    }

    private static void addTextBounds(Statistics<?> statistics, TextTable texts, int[] present) {
        int min = present[0];
        int max = min;
        // An entry of a dictionary is compared once, however many rows have it.
        FixedBitSet seen = new FixedBitSet(texts.size());
        for (int id : present) {
            if (!seen.getAndSet(id)) {
                if (texts.compare(id, min) < 0) {
                    min = id;
                } else if (texts.compare(id, max) > 0) {
                    max = id;
                }
            }
        }
        // "Reused" makes the statistics copy the bytes, and not keep the whole column alive.
        statistics.updateStats(Binary.fromReusedByteArray(texts.bytes(), texts.start(min), texts.length(min)));
        statistics.updateStats(Binary.fromReusedByteArray(texts.bytes(), texts.start(max), texts.length(max)));
    }

    private BytesInput compressed() {
        Slice bytes = compressor.compress(page.slice());
        return BytesInput.from(bytes.byteArray(), bytes.byteArrayOffset(), bytes.length());
    }
}
