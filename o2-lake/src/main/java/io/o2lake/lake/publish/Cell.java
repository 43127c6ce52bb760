package io.o2lake.lake.publish;

import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.arrow.ArrowBatch;
import io.o2lake.format.column.Blocks;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.parquet.DataFileWriter;
import io.o2lake.lake.fresh.FreshBatch;
import io.trino.spi.block.Block;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The rows of some batches that fall in one hour and partition, and so into one file. */
public final class Cell implements DataFileWriter.ColumnSource {
    private record Part(ArrowBatch batch, IntArrayList rows) {
        boolean isWhole() {
            return rows.size() == batch.rowCount();
        }

        /** A batch has no column without a value. */
        boolean hasValue(String name) {
            return isWhole()
                    || rows.intStream().anyMatch(row -> !batch.column(name).isNull(row));
        }

        Block column(String name) {
            return Blocks.select(batch.column(name), rows.elements(), 0, rows.size());
        }
    }

    private final String partition;
    private final List<Part> parts = new ArrayList<>();
    private int rowCount;
    private long minMicros = Long.MAX_VALUE;
    private long maxMicros = Long.MIN_VALUE;
    private double originalBytes;

    public Cell(String partition) {
        this.partition = partition;
    }

    @SuppressWarnings("ReferenceEquality")
    void add(ArrowBatch batch, int row, long micros, double rowBytes) {
        if (parts.isEmpty() || parts.getLast().batch() != batch) {
            parts.add(new Part(batch, new IntArrayList(1)));
        }
        parts.getLast().rows().add(row);
        rowCount++;
        minMicros = Math.min(minMicros, micros);
        maxMicros = Math.max(maxMicros, micros);
        originalBytes += rowBytes;
    }

    /** For rows that need no sorting by hour or partition. */
    public void addAll(FreshBatch fresh) {
        parts.add(new Part(
                fresh.decode(),
                IntArrayList.wrap(IntStream.range(0, fresh.rowCount()).toArray())));
        rowCount += fresh.rowCount();
    }

    String partition() {
        return partition;
    }

    FileKey newKey(StreamName stream) {
        return FileKey.create(stream, minMicros, partition);
    }

    public int rowCount() {
        return rowCount;
    }

    FileSummary summary() {
        return new FileSummary(minMicros, maxMicros, rowCount, Math.round(originalBytes));
    }

    /** The columns in which one of these rows has a value, in the stream's order and with the stream's types. */
    public Map<String, ColumnType> columns(StreamSchema stream) {
        Set<String> used = new HashSet<>();
        for (Part part : parts) {
            for (String name : part.batch().columns().keySet()) {
                if (!used.contains(name) && part.hasValue(name)) {
                    used.add(name);
                }
            }
        }
        return stream.storedColumns(used);
    }

    @Override
    public void fill(String name, ColumnBuffer column) {
        int textBytes = 0;
        for (Part part : parts) {
            textBytes += part.isWhole() ? part.batch().plainTextBytes(name) : 0;
        }
        column.texts().reserve(textBytes);
        int row = 0;
        for (Part part : parts) {
            ColumnType type = part.batch().columns().get(name);
            if (type != null && part.isWhole()) {
                part.batch().copyTo(name, row, column);
            } else if (type != null) {
                column.setAll(row, Casts.cast(part.column(name), type, column.type()));
            }
            row += part.rows().size();
        }
    }
}
