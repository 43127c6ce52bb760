package io.o2lake.format;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.column.Rows;
import io.o2lake.format.parquet.ColumnBounds;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.parquet.DataFileWriter;
import io.o2lake.format.record.StreamSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A data file and its sidecar. The writer reorders rows, so each has its place in the input as its {@code _seq}. */
public record WrittenFile(byte[] data, byte[] sidecar, ColumnBounds bounds) {
    public static final long FIRST_MICROS = 1_748_772_000_000_000L;

    public static WrittenFile write(
            Map<String, ColumnType> types, Map<String, List<Object>> values, int... rowGroupSizes) throws IOException {
        Map<String, ColumnType> columns = new LinkedHashMap<>();
        columns.put(OwnColumns.TIMESTAMP, ColumnType.BIGINT);
        columns.put(OwnColumns.SEQUENCE, ColumnType.BIGINT);
        columns.putAll(types);
        int rowCount = IntStream.of(rowGroupSizes).sum();
        Map<String, List<?>> all = new HashMap<>(values);
        all.put(OwnColumns.SEQUENCE, LongStream.range(0, rowCount).boxed().toList());
        all.put(
                OwnColumns.TIMESTAMP,
                LongStream.range(0, rowCount).map(WrittenFile::micros).boxed().toList());
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        ByteArrayOutputStream sidecar = new ByteArrayOutputStream();
        try (DataFileWriter writer = new DataFileWriter(columns, StreamSettings.DEFAULT, 1, data, sidecar)) {
            int written = 0;
            for (int size : rowGroupSizes) {
                int first = written;
                writer.writeRowGroup(
                        size,
                        (name, column) -> Values.fill(column, all.get(name).subList(first, first + size)));
                written += size;
            }
            ColumnBounds bounds = writer.finish(Map.of("origin", "test")).bounds();
            return new WrittenFile(data.toByteArray(), sidecar.toByteArray(), bounds);
        }
    }

    /** A row's time: out of order, and within one hour. */
    public static long micros(long sequence) {
        return FIRST_MICROS + sequence * 7_919_000_003L % 3_600_000_000L;
    }

    public Rows rowGroup(int index) throws IOException {
        return new DataFile(reader(data)).rowGroup(index, reader(data));
    }

    public static List<Object> readAll(Rows rows, String column) throws IOException {
        return Values.of(
                rows.columns().get(column),
                rows.read(column, IntStream.range(0, rows.rowCount()).toArray()).next(rows.rowCount()));
    }

    public static RangeReader reader(byte[] bytes) {
        return new RangeReader() {
            @Override
            public String name() {
                return "the-object";
            }

            @Override
            public long length() {
                return bytes.length;
            }

            @Override
            public Slice read(long position, int length) {
                return Slices.wrappedBuffer(bytes, (int) position, length);
            }
        };
    }
}
