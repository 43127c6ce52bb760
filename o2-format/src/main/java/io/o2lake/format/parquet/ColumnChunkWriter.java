package io.o2lake.format.parquet;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.o2lake.format.Compressor;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.TextTable;
import java.io.IOException;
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
    private final int[] present = new int[MAX_PAGE_ROWS];

    ColumnChunkWriter(ParquetFileWriter file, Compressor compressor) {
        this.file = file;
        this.compressor = compressor;
    }

    DistinctCount write(ColumnDescriptor descriptor, ColumnBuffer column, int[] order) throws IOException {
        int[] ids = new int[order.length];
        for (int row = 0; row < ids.length; row++) {
            ids[row] = column.id(order[row]);
        }
        boolean required = descriptor.getMaxDefinitionLevel() == 0;
        PageEncoder encoder = new PageEncoder(column, required);
        file.startColumn(descriptor, ids.length, CompressionCodecName.ZSTD);
        if (encoder.encoding() == Encoding.RLE_DICTIONARY) {
            page.reset();
            encoder.writeDictionary(page);
            file.writeDictionaryPage(
                    new DictionaryPage(compressed(), page.size(), encoder.dictionarySize(), Encoding.PLAIN));
        }
        for (int start = 0, end; start < ids.length; start = end) {
            end = encoder.encoding() == Encoding.DELTA_LENGTH_BYTE_ARRAY
                    ? textPageEnd(column.texts(), ids, start)
                    : Math.min(start + MAX_PAGE_ROWS, ids.length);
            int count = 0;
            for (int row = start; row < end; row++) {
                present[count] = ids[row];
                count += ids[row] == ColumnBuffer.NULL ? 0 : 1;
            }
            page.reset();
            if (!required) {
                PageEncoder.writeDefinitionLevels(ids, start, end, page);
            }
            encoder.writeValues(present, count, page);
            Statistics<?> statistics = Statistics.createStats(descriptor.getPrimitiveType());
            statistics.incrementNumNulls(end - start - count);
            addBounds(statistics, column, count);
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

    private static int textPageEnd(TextTable texts, int[] ids, int start) {
        int limit = Math.min(start + MAX_PAGE_ROWS, ids.length);
        int bytes = 0;
        for (int row = start; row < limit; row++) {
            if (bytes >= (row % RowGroupLimits.BLOCK_ROWS == 0 ? ENOUGH_PAGE_BYTES : MAX_PAGE_BYTES)) {
                return row;
            }
            bytes += ids[row] == ColumnBuffer.NULL ? 0 : texts.length(ids[row]);
        }
        return limit;
    }

    private void addBounds(Statistics<?> statistics, ColumnBuffer column, int count) {
        if (column.type() == ColumnType.VARCHAR) {
            if (count > 0) {
                addTextBounds(statistics, column.texts(), count);
            }
            return;
        }
        for (int index = 0; index < count; index++) {
            long bits = column.number(present[index]);
            switch (column.type()) {
                case BOOLEAN -> statistics.updateStats(bits != 0);
                case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(bits));
                default -> statistics.updateStats(bits);
            }
        }
    }

    private void addTextBounds(Statistics<?> statistics, TextTable texts, int count) {
        int min = present[0];
        int max = min;
        for (int index = 1; index < count; index++) {
            int id = present[index];
            if (id != present[index - 1] && id != min && id != max) {
                min = texts.compare(id, min) < 0 ? id : min;
                max = texts.compare(id, max) > 0 ? id : max;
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
