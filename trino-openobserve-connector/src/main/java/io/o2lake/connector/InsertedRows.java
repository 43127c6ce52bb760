package io.o2lake.connector;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.FormatMethod;
import io.o2lake.format.arrow.ArrowEncoder;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.BatchBuilder;
import io.o2lake.format.record.EncodedBatch;
import io.o2lake.format.record.Overflow;
import io.trino.spi.Page;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.VarcharType;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/** Turns the engine's pages into batches. A row that ingest would refuse or give another time fails the statement. */
final class InsertedRows {
    private final LakeInsert insert;
    private final int retentionDays;
    private final long arrivalMicros;

    InsertedRows(LakeInsert insert, int defaultRetentionDays, long arrivalMicros) {
        this.insert = insert;
        this.retentionDays = insert.insertion().stream().settings().retentionDaysOr(defaultRetentionDays);
        this.arrivalMicros = arrivalMicros;
    }

    EncodedBatch encode(Page page) {
        int rowCount = page.getPositionCount();
        int time = insert.columns().indexOf(OwnColumns.TIMESTAMP);
        Map<String, ColumnBuffer> columns = new LinkedHashMap<>();
        columns.put(
                OwnColumns.TIMESTAMP,
                times(
                        time < 0
                                ? RunLengthEncodedBlock.create(LakeColumn.Time.TIMESTAMP.type(), null, rowCount)
                                : page.getBlock(time)));
        for (int channel = 0; channel < page.getChannelCount(); channel++) {
            if (channel != time) {
                String name = insert.columns().get(channel);
                columns.put(name, values(name, page.getBlock(channel)));
            }
        }
        columns.values().removeIf(column -> column.presentCount() == 0);
        return new EncodedBatch(
                ArrowEncoder.encode(columns, rowCount),
                rowCount,
                ImmutableMap.copyOf(Maps.transformValues(columns, ColumnBuffer::type)),
                page.getSizeInBytes());
    }

    private ColumnBuffer times(Block block) {
        ColumnBuffer column = new ColumnBuffer(ColumnType.BIGINT, 0, block.getPositionCount());
        for (int row = 0; row < block.getPositionCount(); row++) {
            column.setNumber(
                    row,
                    ColumnType.BIGINT,
                    block.isNull(row)
                            ? arrivalMicros
                            : checked((LongTimestampWithTimeZone)
                                    LakeColumn.Time.TIMESTAMP.type().getObject(block, row)));
        }
        return column;
    }

    private long checked(LongTimestampWithTimeZone time) {
        long micros = TimeFunction.micros(time);
        if (!BatchBuilder.isPlausible(micros, arrivalMicros)) {
            throw refusal(
                    "A row's _timestamp, %s, is not between the year 2000 and a day from now",
                    Instant.ofEpochMilli(time.getEpochMillis()));
        }
        if (BatchBuilder.isExpired(micros, arrivalMicros, retentionDays)) {
            throw refusal(
                    "A row's _timestamp, %s, is older than the stream's retention of %s days",
                    Instant.ofEpochMilli(time.getEpochMillis()), retentionDays);
        }
        return micros;
    }

    private ColumnBuffer values(String name, Block block) {
        ColumnType type = requireNonNull(insert.insertion().stream().type(name));
        ColumnBuffer column = new ColumnBuffer(type, block.getPositionCount() / 8 + 16, block.getPositionCount());
        if (type == ColumnType.BIGINT) {
            for (int row = 0; row < block.getPositionCount(); row++) {
                if (!block.isNull(row)) {
                    long value = BigintType.BIGINT.getLong(block, row);
                    column.setNumber(row, ColumnType.ofInteger(value), value);
                }
            }
            return column;
        }
        if (name.equals(OwnColumns.OVERFLOW)) {
            checkOverflow(block);
        }
        column.setAll(0, block);
        return column;
    }

    /** Every search of the stream parses it. */
    private static void checkOverflow(Block block) {
        for (int row = 0; row < block.getPositionCount(); row++) {
            try {
                if (!block.isNull(row)) {
                    Overflow.forEachValue(VarcharType.VARCHAR.getSlice(block, row), _ -> {});
                }
            } catch (UncheckedIOException _) {
                throw refusal("A row's %s is not JSON", OwnColumns.OVERFLOW);
            }
        }
    }

    @FormatMethod
    private static TrinoException refusal(String format, Object... arguments) {
        return new TrinoException(
                StandardErrorCode.CONSTRAINT_VIOLATION, format.formatted(arguments) + ". Nothing was inserted");
    }
}
