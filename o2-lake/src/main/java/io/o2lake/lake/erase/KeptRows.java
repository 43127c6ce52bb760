package io.o2lake.lake.erase;

import io.o2lake.catalog.LakeFile;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.parquet.DataFileWriter;
import io.o2lake.lake.publish.FileSummary;
import io.o2lake.lake.publish.Input;
import io.o2lake.lake.publish.NewFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

/** What an erasure leaves of a file. Row groups that lose no row are copied as they are. */
record KeptRows(Input input, Places erased) {
    private int[] in(int rowGroup) throws IOException {
        return erased.others(
                input.file().key().dataKey(), rowGroup, input.footer().rowCount(rowGroup));
    }

    boolean isEmpty() {
        return erased.count(input.file().key().dataKey()) == input.file().records();
    }

    FileSummary summary() throws IOException {
        LongSummaryStatistics times = new LongSummaryStatistics();
        for (int rowGroup = 0; rowGroup < input.footer().rowGroupCount(); rowGroup++) {
            int[] rows = in(rowGroup);
            if (rows.length > 0) {
                ColumnBuffer column = new ColumnBuffer(ColumnType.BIGINT, 0, rows.length);
                input.decode(rowGroup, rows, 0).fill(OwnColumns.TIMESTAMP, column);
                IntStream.range(0, rows.length).mapToLong(column::number).forEach(times);
            }
        }
        LakeFile file = input.file();
        return new FileSummary(
                times.getMin(),
                times.getMax(),
                times.getCount(),
                Math.round((double) file.originalBytes() * times.getCount() / file.records()));
    }

    void writeTo(DataFileWriter writer, NewFile output) throws IOException {
        for (int rowGroup = 0; rowGroup < input.footer().rowGroupCount(); rowGroup++) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("the statement was stopped");
            }
            int[] rows = in(rowGroup);
            boolean copied = rows.length == input.footer().rowCount(rowGroup) && input.copy(rowGroup, output, writer);
            if (!copied && rows.length > 0) {
                writer.writeRowGroup(rows.length, input.decode(rowGroup, rows, 0));
            }
        }
    }
}
