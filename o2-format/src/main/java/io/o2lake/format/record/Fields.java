package io.o2lake.format.record;

import static io.o2lake.format.column.ColumnType.BIGINT;
import static io.o2lake.format.column.ColumnType.DOUBLE;
import static io.o2lake.format.column.ColumnType.VARCHAR;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.SharedText;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** The values of one record, held back until all of it is known to be good. It is reused from record to record. */
public final class Fields {
    /** A field that can be added to many records. */
    record Kept(
            Key key, ColumnType type, long bits, @Nullable SharedText text) {}

    private Key[] keys = new Key[32];
    private ColumnType[] types = new ColumnType[32];
    private long[] numbers = new long[32];
    private int[] textEnds = new int[33];
    // Text that was not copied.
    private @Nullable Slice[] borrowed = new Slice[32];
    private @Nullable SharedText[] shared = new SharedText[32];
    private byte[] text = new byte[1024];
    private int size;

    public void clear() {
        size = 0;
    }

    public void addBoolean(Key key, boolean value) {
        add(key, ColumnType.BOOLEAN, value ? 1 : 0, textEnds[size]);
    }

    public void addInteger(Key key, long value) {
        add(key, ColumnType.ofInteger(value), value, textEnds[size]);
    }

    /** Adds a double with its digits as sent, which are more exact when it turns out to be the event time. */
    public void addDouble(Key key, double value, char[] digits, int offset, int length) {
        add(key, ColumnType.DOUBLE, Double.doubleToRawLongBits(value), encode(digits, offset, length));
    }

    /** Adds text. Half a surrogate pair, which UTF-8 cannot hold, becomes U+FFFD. */
    public void addText(Key key, char[] characters, int offset, int length) {
        add(key, ColumnType.VARCHAR, 0, encode(characters, offset, length));
    }

    /** Adds text that is UTF-8 already. */
    public void addText(Key key, byte[] utf8, int offset, int length) {
        int start = textEnds[size];
        text = ArrayUtil.grow(text, start + length);
        System.arraycopy(utf8, offset, text, start, length);
        add(key, ColumnType.VARCHAR, 0, start + length);
    }

    /** Adds UTF-8 that never changes, without a copy. */
    void addText(Key key, Slice utf8) {
        add(key, ColumnType.VARCHAR, 0, textEnds[size]);
        borrowed[size - 1] = utf8;
    }

    /** Copies the fields from {@code first} on. None of them can give the event time, so a double needs no digits. */
    Kept[] keep(int first, UnaryOperator<Kept> interner) {
        Kept[] kept = new Kept[size - first];
        for (int field = first; field < size; field++) {
            SharedText copy = types[field] == ColumnType.VARCHAR
                    ? new SharedText(written(field).copy())
                    : null;
            kept[field - first] = interner.apply(new Kept(keys[field], types[field], numbers[field], copy));
        }
        return kept;
    }

    void addAll(Kept[] fields) {
        for (Kept field : fields) {
            add(field.key(), field.type(), field.bits(), textEnds[size]);
            shared[size - 1] = field.text();
        }
    }

    private int encode(char[] characters, int offset, int length) {
        int start = textEnds[size];
        text = ArrayUtil.grow(text, start + length);
        byte[] target = text;
        int all = 0;
        for (int index = 0; index < length; index++) {
            char character = characters[offset + index];
            all |= character;
            target[start + index] = (byte) character;
        }
        if (all < 0x80) {
            return start + length;
        }
        byte[] utf8 = new byte[UnicodeUtil.maxUTF8Length(length)];
        int encoded = UnicodeUtil.UTF16toUTF8(characters, offset, length, utf8);
        text = ArrayUtil.grow(text, start + encoded);
        System.arraycopy(utf8, 0, text, start, encoded);
        return start + encoded;
    }

    private void add(Key key, ColumnType type, long bits, int textEnd) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, size * 2);
            types = Arrays.copyOf(types, size * 2);
            numbers = Arrays.copyOf(numbers, size * 2);
            borrowed = Arrays.copyOf(borrowed, size * 2);
            shared = Arrays.copyOf(shared, size * 2);
            textEnds = Arrays.copyOf(textEnds, size * 2 + 1);
        }
        keys[size] = key;
        types[size] = type;
        numbers[size] = bits;
        borrowed[size] = null;
        shared[size] = null;
        textEnds[++size] = textEnd;
    }

    int size() {
        return size;
    }

    int textBytes() {
        return textEnds[size];
    }

    Key key(int field) {
        return keys[field];
    }

    ColumnType type(int field) {
        return types[field];
    }

    /** The field as epoch microseconds, or {@link EventTime#UNREADABLE}. */
    long asTime(int field) {
        return switch (types[field]) {
            case BOOLEAN -> EventTime.UNREADABLE;
            case BIGINT, WIDE_BIGINT -> EventTime.fromEpoch(numbers[field]);
            case DOUBLE, VARCHAR -> {
                Slice written = written(field);
                yield EventTime.parse(
                        written.byteArray(), written.byteArrayOffset(), written.byteArrayOffset() + written.length());
            }
        };
    }

    private Slice written(int field) {
        SharedText common = shared[field];
        Slice slice = common == null ? borrowed[field] : common.text();
        return slice != null
                ? slice
                : Slices.wrappedBuffer(text, textEnds[field], textEnds[field + 1] - textEnds[field]);
    }

    String asText(int field) {
        return types[field] == ColumnType.VARCHAR
                ? written(field).toStringUtf8()
                : Casts.toText(types[field], numbers[field]);
    }

    /** Makes a field fit a column of the type, as "404" fits bigint, unless that would change its text. */
    boolean convert(int field, ColumnType type) {
        if (type.widen(types[field]).isStoredLike(type)) {
            return true;
        }
        String written = asText(field);
        try {
            long bits = Casts.fromText(type, written);
            if (!Casts.toText(type, bits).equals(written)) {
                return false;
            }
            numbers[field] = bits;
            types[field] = type == ColumnType.BIGINT ? ColumnType.ofInteger(bits) : type;
            return true;
        } catch (NumberFormatException _) {
            return false;
        }
    }

    void copyTo(ColumnBuffer column, int row, int field) {
        Slice slice = borrowed[field];
        SharedText common = shared[field];
        if (types[field] != ColumnType.VARCHAR) {
            column.setNumber(row, types[field], numbers[field]);
        } else if (common != null) {
            column.setText(row, common);
        } else if (slice != null) {
            column.setText(row, slice);
        } else {
            column.setText(row, text, textEnds[field], textEnds[field + 1] - textEnds[field]);
        }
    }
}
