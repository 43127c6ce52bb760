package io.o2lake.format.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One column of rows being collected: a list of values, and for each row the id of its value. Rows are set in
 * ascending order, and those passed over are null. A value of another type widens the whole column.
 */
public final class ColumnBuffer {
    public static final int NULL = -1;

    private static final int RECENT = 8;
    private static final int[] NO_IDS = new int[1024];
    private static final AtomicLong CREATED = new AtomicLong();

    private final long number = CREATED.incrementAndGet();

    private final Slice[] recentTexts = new Slice[RECENT];
    private final int[] recentIds = new int[RECENT];
    private final TextTable texts;
    private final LongArrayList numbers = new LongArrayList();
    private ColumnType type;
    // Value id + 1, so that rows never set are null.
    private int[] ids;
    private int presentCount;

    /** Equal texts are stored once while there are at most {@code maxDistinct} different ones. */
    public ColumnBuffer(ColumnType type, int maxDistinct) {
        this(type, maxDistinct, 16);
    }

    public ColumnBuffer(ColumnType type, int maxDistinct, int expectedRows) {
        this.type = type;
        this.texts = new TextTable(maxDistinct);
        this.ids = new int[expectedRows];
    }

    public void setText(int row, byte[] source, int offset, int length) {
        if (type != ColumnType.VARCHAR) {
            widen(ColumnType.VARCHAR);
        }
        setId(row, texts.add(source, offset, length));
    }

    /** For text that never changes. The same object again, as of a label that rows share, is not even read. */
    @SuppressWarnings("ReferenceEquality")
    public void setText(int row, Slice text) {
        int place = text.length() % RECENT;
        if (recentTexts[place] == text && texts.isDistinct()) {
            setId(row, recentIds[place]);
        } else {
            setText(row, text.byteArray(), text.byteArrayOffset(), text.length());
            recentTexts[place] = text;
            recentIds[place] = id(row);
        }
    }

    public void setText(int row, SharedText shared) {
        if (shared.columnNumber == number && texts.isDistinct()) {
            setId(row, shared.id);
        } else {
            setText(row, shared.text.byteArray(), shared.text.byteArrayOffset(), shared.text.length());
            shared.columnNumber = number;
            shared.id = id(row);
        }
    }

    /** Sets a boolean, integer or double, given in the 64-bit form of {@link Casts}. */
    public void setNumber(int row, ColumnType valueType, long bits) {
        if (valueType != type) {
            widen(type.widen(valueType));
        }
        if (type == ColumnType.VARCHAR) {
            setId(row, addAsText(valueType, bits));
        } else {
            numbers.add(Casts.toNumber(valueType, type, bits));
            setId(row, numbers.size() - 1);
        }
    }

    /** Sets consecutive rows from a block that has this column's SQL type. */
    public void setAll(int firstRow, Block block) {
        ValueBlock values = block.getUnderlyingValueBlock();
        int count = block.getPositionCount();
        if (!(values instanceof VariableWidthBlock source)) {
            for (int row = 0; row < count; row++) {
                int position = block.getUnderlyingValuePosition(row);
                if (!values.isNull(position)) {
                    setNumber(firstRow + row, type, Blocks.bits(values, position));
                }
            }
        } else if (block instanceof DictionaryBlock dictionary && source.getPositionCount() < 2 * count) {
            setAllTranslated(firstRow, dictionary, source);
        } else {
            for (int row = 0; row < count; row++) {
                int position = block.getUnderlyingValuePosition(row);
                if (!source.isNull(position)) {
                    setId(firstRow + row, add(source, position));
                }
            }
        }
    }

    // Looks each dictionary entry up once, however many rows use it.
    private void setAllTranslated(int firstRow, DictionaryBlock block, VariableWidthBlock dictionary) {
        int[] translated = new int[dictionary.getPositionCount()];
        for (int row = 0; row < block.getPositionCount(); row++) {
            int entry = block.getId(row);
            if (translated[entry] == 0) {
                if (dictionary.isNull(entry)) {
                    continue;
                }
                translated[entry] = add(dictionary, entry) + 1;
            }
            setId(firstRow + row, translated[entry] - 1);
        }
    }

    private int add(VariableWidthBlock source, int position) {
        Slice raw = source.getRawSlice();
        return texts.add(
                raw.byteArray(),
                raw.byteArrayOffset() + source.getRawSliceOffset(position),
                source.getSliceLength(position));
    }

    private int addAsText(ColumnType valueType, long bits) {
        byte[] text = Casts.toText(valueType, bits).getBytes(UTF_8);
        return texts.add(text, 0, text.length);
    }

    /** Gives a row one of the {@link #texts}. */
    public void setId(int row, int id) {
        if (row >= ids.length) {
            ids = Arrays.copyOf(ids, Math.max(row + 1, ids.length * 4));
        }
        ids[row] = id + 1;
        presentCount++;
    }

    private void widen(ColumnType wider) {
        ColumnType narrower = type;
        type = wider;
        if (wider.isStoredLike(narrower)) {
            return;
        }
        if (wider != ColumnType.VARCHAR) {
            numbers.replaceAll(bits -> Casts.toNumber(narrower, wider, bits));
            return;
        }
        for (int row = 0; row < ids.length; row++) {
            if (ids[row] != 0) {
                ids[row] = addAsText(narrower, numbers.getLong(ids[row] - 1)) + 1;
            }
        }
        numbers.clear();
    }

    public ColumnType type() {
        return type;
    }

    /** The id of a row's value, or {@link #NULL}. */
    public int id(int row) {
        return row < ids.length ? ids[row] - 1 : NULL;
    }

    /** The first row from {@code from} on that has a value, or {@link Integer#MAX_VALUE}. */
    public int nextPresent(int from) {
        if (from < ids.length && ids[from] != 0) {
            return from;
        }
        for (int row = from; row < ids.length; row += NO_IDS.length) {
            int count = Math.min(NO_IDS.length, ids.length - row);
            int offset = Arrays.mismatch(ids, row, row + count, NO_IDS, 0, count);
            if (offset >= 0) {
                return row + offset;
            }
        }
        return Integer.MAX_VALUE;
    }

    /** The value ids of the first rows, as a new array. */
    public int[] ids(int rowCount) {
        int[] result = Arrays.copyOf(ids, rowCount);
        for (int row = 0; row < rowCount; row++) {
            result[row]--;
        }
        return result;
    }

    public long number(int id) {
        return numbers.getLong(id);
    }

    public TextTable texts() {
        return texts;
    }

    public int valueCount() {
        return type == ColumnType.VARCHAR ? texts.size() : numbers.size();
    }

    /** How many rows are not null. */
    public int presentCount() {
        return presentCount;
    }

    public Block toBlock(int rowCount) {
        int nullEntry = valueCount();
        int[] entries = new int[rowCount];
        Arrays.setAll(entries, row -> id(row) == NULL ? nullEntry : id(row));
        return DictionaryBlock.create(rowCount, dictionary(nullEntry), entries);
    }

    private ValueBlock dictionary(int nullEntry) {
        if (type == ColumnType.VARCHAR) {
            return texts.toDictionary();
        }
        Optional<long[]> valid = Optional.of(Blocks.validUpTo(nullEntry));
        if (type != ColumnType.BOOLEAN) {
            return new LongArrayBlock(nullEntry + 1, valid, numbers.toArray(new long[nullEntry + 1]));
        }
        byte[] booleans = new byte[nullEntry + 1];
        for (int id = 0; id < nullEntry; id++) {
            booleans[id] = (byte) number(id);
        }
        return new ByteArrayBlock(nullEntry + 1, valid, booleans);
    }
}
