package io.o2lake.format.parquet;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceInput;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.trino.parquet.metadata.ColumnChunkMetadata;
import io.trino.parquet.metadata.IndexReference;
import java.io.IOException;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Carries a column chunk into another file as it is, with its page indexes. */
final class ChunkCopier {
    private ChunkCopier() {}

    /** The column indexes lie far from the chunks, so they have a source of their own. */
    static void copy(
            DataFile input,
            ColumnChunkMetadata chunk,
            RangeReader chunks,
            RangeReader columnIndexes,
            ColumnDescriptor descriptor,
            ParquetFileWriter output)
            throws IOException {
        ColumnChunkMetaData copied = ColumnChunkMetaData.get(
                chunk.getPath(),
                chunk.getPrimitiveType(),
                chunk.getCodec(),
                chunk.getEncodingStats(),
                chunk.getEncodings(),
                chunk.getStatistics(),
                chunk.getFirstDataPageOffset(),
                chunk.getDictionaryPageOffset(),
                chunk.getValueCount(),
                chunk.getTotalSize(),
                chunk.getTotalUncompressedSize());
        SliceInput bytes = chunks.read(chunk.getStartingPos(), Math.toIntExact(chunk.getTotalSize()))
                .getInput();
        DelegatingSeekableInputStream from = new DelegatingSeekableInputStream(bytes) {
            @Override
            public long getPos() {
                return chunk.getStartingPos() + bytes.position();
            }

            @Override
            public void seek(long position) {
                bytes.setPosition(position - chunk.getStartingPos());
            }
        };
        output.appendColumnChunk(
                descriptor,
                from,
                copied,
                null,
                columnIndex(chunk, columnIndexes),
                ParquetMetadataConverter.fromParquetOffsetIndex(input.offsetIndex(chunk)));
    }

    private static @Nullable ColumnIndex columnIndex(ColumnChunkMetadata chunk, RangeReader source) throws IOException {
        IndexReference reference = chunk.getColumnIndexReference();
        if (reference == null) {
            return null;
        }
        Slice bytes = source.read(reference.getOffset(), reference.getLength());
        try {
            return ParquetMetadataConverter.fromParquetColumnIndex(
                    chunk.getPrimitiveType(), Util.readColumnIndex(bytes.getInput()));
        } catch (IOException | RuntimeException e) {
            throw new UnreadableDataException(source.name() + " has a damaged page index", e);
        }
    }
}
