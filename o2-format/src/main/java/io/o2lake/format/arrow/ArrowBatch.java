package io.o2lake.format.arrow;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.column.Blocks;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.column.Rows;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.BigintType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/** Reads a stream written by {@link ArrowEncoder}, one column at a time. Its rows are numbered by {@code _seq}. */
public final class ArrowBatch implements Rows {
    /** A message's arrays, whose buffers lie at offsets from {@code body}. */
    private record Body(RecordBatch batch, int body) {}

    private record Layout(
            int firstBuffer, int indexBytes, @Nullable Body dictionary) {}

    private final Slice stream;
    private final long firstSequence;
    private final Body rows;
    private final int rowCount;
    private final Map<String, ColumnType> columns = new LinkedHashMap<>();
    private final Map<String, Layout> layouts = new HashMap<>();
    private final Map<String, Block> decoded = new HashMap<>();

    public ArrowBatch(byte[] arrow, long firstSequence) {
        this.stream = Slices.wrappedBuffer(arrow);
        this.firstSequence = firstSequence;
        Schema schema = new Schema();
        Map<Long, Body> dictionaries = new HashMap<>();
        Body last = null;
        for (int offset = 0; stream.getInt(offset + 4) != 0; ) {
            int body = offset + 8 + stream.getInt(offset + 4);
            Message message = Message.getRootAsMessage(ByteBuffer.wrap(arrow).position(offset + 8));
            switch (message.headerType()) {
                case MessageHeader.Schema -> message.header(schema);
                case MessageHeader.DictionaryBatch -> {
                    DictionaryBatch dictionary = (DictionaryBatch) message.header(new DictionaryBatch());
                    dictionaries.put(dictionary.id(), new Body(dictionary.data(), body));
                }
                default -> last = new Body((RecordBatch) message.header(new RecordBatch()), body);
            }
            offset = body + (int) message.bodyLength();
        }
        this.rows = requireNonNull(last, "the stream has no batch");
        this.rowCount = (int) rows.batch().length();
        int buffer = 0;
        for (int index = 0; index < schema.fieldsLength(); index++) {
            Field field = schema.fields(index);
            String name = field.name();
            ColumnType type = typeOf(field);
            Body dictionary = dictionaries.get((long) index);
            columns.put(name, type);
            layouts.put(
                    name,
                    new Layout(
                            buffer,
                            dictionary == null
                                    ? 0
                                    : field.dictionary().indexType().bitWidth() / 8,
                            dictionary));
            buffer += type == ColumnType.VARCHAR && dictionary == null ? 3 : 2;
        }
        columns.put(OwnColumns.SEQUENCE, ColumnType.BIGINT);
    }

    private static ColumnType typeOf(Field field) {
        for (ColumnType type : ColumnType.values()) {
            if (ArrowEncoder.typeCode(type) == field.typeType()) {
                return type;
            }
        }
        throw new IllegalArgumentException("unknown Arrow type of " + field.name());
    }

    @Override
    public int rowCount() {
        return rowCount;
    }

    @Override
    public Map<String, ColumnType> columns() {
        return columns;
    }

    /** The narrowest types that hold the batch's values, as a stream's schema has them. */
    public Map<String, ColumnType> schemaColumns() {
        return ImmutableMap.copyOf(Maps.transformEntries(
                columns, (name, type) -> type == ColumnType.BIGINT ? integerType(column(name)) : type));
    }

    private static ColumnType integerType(Block integers) {
        return IntStream.range(0, integers.getPositionCount())
                .filter(row -> !integers.isNull(row))
                .mapToObj(row -> ColumnType.ofInteger(BigintType.BIGINT.getLong(integers, row)))
                .reduce(ColumnType.BIGINT, ColumnType::widen);
    }

    @Override
    public Domain bounds(String column) {
        if (!column.equals(OwnColumns.TIMESTAMP)) {
            return Domain.all(requireNonNull(columns.get(column)).sqlType());
        }
        long[] times = new long[rowCount];
        Blocks.copyBits(column(column), times, 0);
        return Domain.create(
                ValueSet.ofRanges(Range.range(BigintType.BIGINT, Longs.min(times), true, Longs.max(times), true)),
                false);
    }

    @Override
    public Cursor read(String column, int[] selected) {
        return Rows.cursor(column(column), selected);
    }

    /** All rows of a stored column. Text is not copied. */
    public Block column(String name) {
        return decoded.computeIfAbsent(name, this::decode);
    }

    /** Sets consecutive rows from a stored column, with no block in between, and at little cost for a row without a value. */
    public void copyTo(String name, int firstRow, ColumnBuffer column) {
        ColumnType type = requireNonNull(columns.get(name));
        Layout layout = layouts.get(name);
        if (layout == null || type == ColumnType.BOOLEAN || !type.isStoredLike(column.type())) {
            column.setAll(firstRow, Casts.cast(column(name), type, column.type()));
            return;
        }
        Slice validity = buffer(rows, layout.firstBuffer());
        Slice data = buffer(rows, layout.firstBuffer() + 1);
        Body dictionary = layout.dictionary();
        if (type != ColumnType.VARCHAR) {
            copyNumbers(layout, validity, data, dictionary == null ? data : buffer(dictionary, 1), firstRow, column);
        } else if (dictionary == null) {
            copyTexts(validity, data, buffer(rows, layout.firstBuffer() + 2), firstRow, column);
        } else {
            copyIds(layout, validity, data, addEntries(dictionary, column), firstRow, column);
        }
    }

    private void copyNumbers(
            Layout layout, Slice validity, Slice indexes, Slice values, int firstRow, ColumnBuffer column) {
        for (int row = nextValid(validity, 0); row < rowCount; row = nextValid(validity, row + 1)) {
            column.setNumber(firstRow + row, column.type(), values.getLong(entry(layout, indexes, row) * Long.BYTES));
        }
    }

    private void copyTexts(Slice validity, Slice offsets, Slice text, int firstRow, ColumnBuffer column) {
        for (int row = nextValid(validity, 0); row < rowCount; row = nextValid(validity, row + 1)) {
            column.setId(firstRow + row, addText(offsets, text, row, column));
        }
    }

    private void copyIds(Layout layout, Slice validity, Slice indexes, int[] ids, int firstRow, ColumnBuffer column) {
        for (int row = nextValid(validity, 0); row < rowCount; row = nextValid(validity, row + 1)) {
            column.setId(firstRow + row, ids[entry(layout, indexes, row)]);
        }
    }

    private int[] addEntries(Body dictionary, ColumnBuffer column) {
        Slice offsets = buffer(dictionary, 1);
        Slice text = buffer(dictionary, 2);
        int[] ids = new int[(int) dictionary.batch().length()];
        for (int entry = 0; entry < ids.length; entry++) {
            ids[entry] = addText(offsets, text, entry, column);
        }
        return ids;
    }

    /** The size of a column's texts if they are not in a dictionary, and otherwise zero. */
    public int plainTextBytes(String name) {
        Layout layout = layouts.get(name);
        return layout == null || layout.dictionary() != null || columns.get(name) != ColumnType.VARCHAR
                ? 0
                : buffer(rows, layout.firstBuffer() + 2).length();
    }

    private static int addText(Slice offsets, Slice text, int entry, ColumnBuffer column) {
        int start = offsets.getInt(entry * Integer.BYTES);
        return column.texts()
                .add(
                        text.byteArray(),
                        text.byteArrayOffset() + start,
                        offsets.getInt((entry + 1) * Integer.BYTES) - start);
    }

    /** Where a row's value lies among the values or in the dictionary. */
    private static int entry(Layout layout, Slice indexes, int row) {
        return switch (layout.indexBytes()) {
            case 0 -> row;
            case 1 -> indexes.getByte(row);
            default -> indexes.getShort(row * 2);
        };
    }

    /** At least the row count if there is none. An empty bitmap has every row. */
    private int nextValid(Slice validity, int from) {
        if (validity.length() == 0) {
            return from;
        }
        for (int row = from; row < rowCount; row = (row | 7) + 1) {
            int rest = validity.getUnsignedByte(row >> 3) >>> (row & 7);
            if (rest != 0) {
                return row + Integer.numberOfTrailingZeros(rest);
            }
        }
        return rowCount;
    }

    private Block decode(String name) {
        if (name.equals(OwnColumns.SEQUENCE)) {
            return new LongArrayBlock(
                    rowCount,
                    Optional.empty(),
                    LongStream.range(firstSequence, firstSequence + rowCount).toArray());
        }
        ColumnType type = requireNonNull(columns.get(name));
        Layout layout = requireNonNull(layouts.get(name));
        Slice validity = buffer(rows, layout.firstBuffer());
        long[] valid = validity.length() == 0 ? null : words(validity);
        Body dictionary = layout.dictionary();
        if (dictionary == null) {
            return values(type, rows, layout.firstBuffer(), rowCount, valid);
        }
        int nullEntry = (int) dictionary.batch().length();
        Slice indexes = buffer(rows, layout.firstBuffer() + 1);
        int[] ids = new int[rowCount];
        for (int row = 0; row < rowCount; row++) {

            ids[row] = valid == null || Bitmap.isSet(valid, 0, row) ? entry(layout, indexes, row) : nullEntry;
        }
        return DictionaryBlock.create(
                rowCount, values(type, dictionary, 0, nullEntry + 1, Blocks.validUpTo(nullEntry)), ids);
    }

    /** Decodes a plain array. A count beyond the array's length leaves room for a dictionary's null. */
    private ValueBlock values(ColumnType type, Body source, int firstBuffer, int count, long @Nullable [] valid) {
        Slice data = buffer(source, firstBuffer + 1);
        int length = (int) source.batch().length();
        if (type == ColumnType.VARCHAR) {
            int[] offsets = new int[count + 1];
            data.getInts(0, offsets, 0, length + 1);
            offsets[count] = offsets[length];
            return new VariableWidthBlock(count, buffer(source, firstBuffer + 2), offsets, Optional.ofNullable(valid));
        }
        if (type == ColumnType.BOOLEAN) {
            byte[] booleans = new byte[count];
            for (int row = 0; row < length; row++) {
                booleans[row] = (byte) ((data.getByte(row >> 3) >> (row & 7)) & 1);
            }
            return new ByteArrayBlock(count, Optional.ofNullable(valid), booleans);
        }
        long[] numbers = new long[count];
        data.getLongs(0, numbers, 0, length);
        return new LongArrayBlock(count, Optional.ofNullable(valid), numbers);
    }

    private Slice buffer(Body source, int index) {
        Buffer buffer = source.batch().buffers(index);
        return stream.slice(source.body() + (int) buffer.offset(), (int) buffer.length());
    }

    private static long[] words(Slice bitmap) {
        int wordCount = (bitmap.length() + 7) / 8;
        return Slices.wrappedBuffer(Arrays.copyOf(bitmap.getBytes(), wordCount * 8))
                .getLongs(0, wordCount);
    }
}
