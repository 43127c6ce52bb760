package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.google.common.base.Utf8;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Named values that wait to become fields: a record's own, or those that many records share. They point into the body
 * and belong to no stream, so shared ones are read once, before or after the stream is known. It is reused.
 */
final class Attributes {
    // The limit of a JSON key.
    private static final int MAX_NAME_BYTES = StreamReadConstraints.DEFAULT_MAX_NAME_LEN;
    private static final int MAX_ENTRIES = 500_000;

    /** One value, or the name of a group of them. Name and value may be set in either order. */
    static final class Entry {
        @Nullable
        Entry parent;

        int depth;
        Slice name = Slices.EMPTY_SLICE;
        /** Null as long as it has no value. */
        @Nullable
        ColumnType type;
        /** In the form of {@link Casts}. */
        long bits;

        Slice text = Slices.EMPTY_SLICE;
        /** Its key under {@link #keysRoot}. */
        @Nullable
        Key key;

        void setName(Slice name) throws BadRecordException {
            if (name.length() > MAX_NAME_BYTES) {
                throw new BadRecordException("a key is longer than the limit of " + MAX_NAME_BYTES + " bytes");
            }
            this.name = name;
        }

        void setText(Slice text) throws BadRecordException {
            JsonFlattener.checkSize(text.length());
            checkUtf8(text);
            this.type = ColumnType.VARCHAR;
            this.text = text;
        }

        void setInteger(long value) {
            setNumber(ColumnType.ofInteger(value), value);
        }

        void setDouble(double value) {
            setNumber(ColumnType.DOUBLE, Double.doubleToRawLongBits(value));
        }

        void setBoolean(boolean value) {
            setNumber(ColumnType.BOOLEAN, value ? 1 : 0);
        }

        private void setNumber(ColumnType type, long bits) {
            this.type = type;
            this.bits = bits;
        }

        /** Turns a number or boolean into its text. */
        void makeText() throws BadRecordException {
            if (type != null && type != ColumnType.VARCHAR) {
                setText(utf8Slice(Casts.toText(type, bits)));
            }
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private int size;
    private @Nullable BadRecordException fault;

    /** The root under which the entries have their keys, if they have them yet. */
    @Nullable
    Key keysRoot;

    static void checkUtf8(Slice text) throws BadRecordException {
        byte[] bytes = text.byteArray();
        int offset = text.byteArrayOffset();
        if (!SliceUtf8.isAscii(bytes, offset, text.length()) && !Utf8.isWellFormed(bytes, offset, text.length())) {
            throw new BadRecordException("it is not valid UTF-8");
        }
    }

    void clear() {
        size = 0;
        fault = null;
        keysRoot = null;
    }

    Entry add(Slice name) throws BadRecordException {
        Entry entry = addWithin(null);
        entry.setName(name);
        return entry;
    }

    /** Adds an entry with no name or value to a group, or at the top. */
    Entry addWithin(@Nullable Entry parent) throws BadRecordException {
        if (size == MAX_ENTRIES) {
            throw new BadRecordException("it has more than the limit of 500,000 attributes");
        }
        if (size == entries.size()) {
            entries.add(new Entry());
        }
        Entry entry = entries.get(size++);
        entry.parent = parent;
        entry.depth = parent == null ? 1 : parent.depth + 1;
        entry.name = Slices.EMPTY_SLICE;
        entry.type = null;
        entry.text = Slices.EMPTY_SLICE;
        keysRoot = null;
        return entry;
    }

    /** Makes every record that shares these bad, unless {@code reason} is null. */
    void spoil(String what, @Nullable BadRecordException reason) {
        fault = reason == null ? null : new BadRecordException("of its " + what + ": " + reason.getMessage());
    }

    void checkSound() throws BadRecordException {
        if (fault != null) {
            throw fault;
        }
    }

    /** The text of the first top-level entry of a name, or empty text. */
    Slice text(Slice name) {
        for (int index = 0; index < size; index++) {
            Entry entry = entries.get(index);
            if (entry.parent == null && entry.name.equals(name)) {
                return entry.text;
            }
        }
        return Slices.EMPTY_SLICE;
    }

    int size() {
        return size;
    }

    /** A group comes before its members. */
    Entry get(int index) {
        return entries.get(index);
    }
}
