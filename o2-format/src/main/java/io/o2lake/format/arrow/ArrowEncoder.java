package io.o2lake.format.arrow;

import static com.google.common.base.Preconditions.checkArgument;
import static io.o2lake.format.column.ColumnType.BIGINT;
import static io.o2lake.format.column.ColumnType.DOUBLE;
import static io.o2lake.format.column.ColumnType.VARCHAR;

import com.google.flatbuffers.FlatBufferBuilder;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.TextTable;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Bool;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.DictionaryKind;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Utf8;

/** Writes columns as an Arrow IPC stream: the schema, a dictionary for each repetitive or sparse column, one batch. */
public final class ArrowEncoder {
    private final ArrowMessages messages = new ArrowMessages();
    private final int rowCount;

    private ArrowEncoder(int rowCount) {
        this.rowCount = rowCount;
    }

    public static byte[] encode(Map<String, ColumnBuffer> columns, int rowCount) {
        checkArgument(rowCount <= Short.MAX_VALUE, "dictionary indexes have at most 16 bits");
        ArrowEncoder encoder = new ArrowEncoder(rowCount);
        encoder.writeSchema(columns);
        int id = 0;
        for (ColumnBuffer column : columns.values()) {
            if (encoder.usesDictionary(column)) {
                encoder.writeDictionary(id, column);
            }
            id++;
        }
        columns.values().forEach(encoder::addRows);
        encoder.messages.finishMessage(MessageHeader.RecordBatch, encoder.messages.describeArrays(rowCount));
        return encoder.messages.finishStream();
    }

    private boolean usesDictionary(ColumnBuffer column) {
        boolean repeats = column.valueCount() < column.presentCount();
        return column.type() != ColumnType.BOOLEAN && (repeats || column.presentCount() < rowCount / 4);
    }

    private static int indexBytes(ColumnBuffer column) {
        return column.valueCount() <= Byte.MAX_VALUE ? 1 : 2;
    }

    private void writeSchema(Map<String, ColumnBuffer> columns) {
        FlatBufferBuilder out = messages.metadata();
        IntArrayList fields = new IntArrayList();
        int noChildren = Field.createChildrenVector(out, new int[0]);
        columns.forEach((name, column) -> {
            int dictionary = usesDictionary(column)
                    ? DictionaryEncoding.createDictionaryEncoding(
                            out,
                            fields.size(),
                            Int.createInt(out, indexBytes(column) * 8, true),
                            false,
                            DictionaryKind.DenseArray)
                    : 0;
            int nameOffset = out.createString(name);
            fields.add(Field.createField(
                    out,
                    nameOffset,
                    true,
                    typeCode(column.type()),
                    describe(out, column.type()),
                    dictionary,
                    noChildren,
                    0));
        });
        int schema =
                Schema.createSchema(out, Endianness.Little, Schema.createFieldsVector(out, fields.toIntArray()), 0, 0);
        messages.finishMessage(MessageHeader.Schema, schema);
    }

    static byte typeCode(ColumnType type) {
        return switch (type) {
            case BOOLEAN -> Type.Bool;
            case BIGINT, WIDE_BIGINT -> Type.Int;
            case DOUBLE -> Type.FloatingPoint;
            case VARCHAR -> Type.Utf8;
        };
    }

    private static int describe(FlatBufferBuilder out, ColumnType type) {
        return switch (type) {
            case BOOLEAN -> {
                Bool.startBool(out);
                yield Bool.endBool(out);
            }
            case BIGINT, WIDE_BIGINT -> Int.createInt(out, 64, true);
            case DOUBLE -> FloatingPoint.createFloatingPoint(out, Precision.DOUBLE);
            case VARCHAR -> {
                Utf8.startUtf8(out);
                yield Utf8.endUtf8(out);
            }
        };
    }

    private void writeDictionary(int id, ColumnBuffer column) {
        int size = column.valueCount();
        addValues(column, IntStream.range(0, size).toArray(), 0, Slices.EMPTY_SLICE);
        int batch = messages.describeArrays(size);
        messages.finishMessage(
                MessageHeader.DictionaryBatch,
                DictionaryBatch.createDictionaryBatch(messages.metadata(), id, batch, false));
    }

    private void addRows(ColumnBuffer column) {
        int nullCount = rowCount - column.presentCount();
        Slice validity = nullCount == 0 ? Slices.EMPTY_SLICE : bitmap(column, false);
        if (column.type() == ColumnType.BOOLEAN) {
            messages.addArray(nullCount, validity, bitmap(column, true));
        } else if (usesDictionary(column)) {
            messages.addArray(nullCount, validity, indexes(column));
        } else {
            addValues(column, column.ids(rowCount), nullCount, validity);
        }
    }

    /** Adds a plain array. Its ids ascend without a gap, so that text needs no copy. */
    private void addValues(ColumnBuffer column, int[] ids, int nullCount, Slice validity) {
        if (column.type() == ColumnType.VARCHAR) {
            TextTable texts = column.texts();
            Slice offsets = Slices.allocate((ids.length + 1) * Integer.BYTES);
            int end = 0;
            for (int row = 0; row < ids.length; row++) {
                end = ids[row] == ColumnBuffer.NULL ? end : texts.start(ids[row] + 1);
                offsets.setInt((row + 1) * Integer.BYTES, end);
            }
            messages.addArray(nullCount, validity, offsets, Slices.wrappedBuffer(texts.bytes(), 0, end));
            return;
        }
        Slice values = Slices.allocate(ids.length * Long.BYTES);
        for (int row = 0; row < ids.length; row++) {
            values.setLong(row * Long.BYTES, ids[row] == ColumnBuffer.NULL ? 0 : column.number(ids[row]));
        }
        messages.addArray(nullCount, validity, values);
    }

    private Slice indexes(ColumnBuffer column) {
        int width = indexBytes(column);
        byte[] indexes = new byte[rowCount * width];
        for (int row = column.nextPresent(0); row < rowCount; row = column.nextPresent(row + 1)) {
            int index = column.id(row);
            indexes[row * width + width - 1] = (byte) (index >>> 8);
            indexes[row * width] = (byte) index;
        }
        return Slices.wrappedBuffer(indexes);
    }

    private Slice bitmap(ColumnBuffer column, boolean onlyTrue) {
        byte[] bits = new byte[(rowCount + 7) / 8];
        for (int row = column.nextPresent(0); row < rowCount; row = column.nextPresent(row + 1)) {
            if (!onlyTrue || column.number(column.id(row)) != 0) {
                bits[row >> 3] |= (byte) (1 << (row & 7));
            }
        }
        return Slices.wrappedBuffer(bits);
    }
}
