package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.util.Arrays;
import org.apache.lucene.util.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * Walks the JSON that a protocol wraps around its records. Unlike Jackson it can go back, and go on after a bad record,
 * and it gives strings as the bytes that they are. Whether those are valid UTF-8 is for the caller to check.
 */
final class JsonCursor {
    private static final long ONES = 0x0101010101010101L;
    private static final Slice BYTE_ORDER_MARK = utf8Slice("\uFEFF");
    private static final Slice NULL = utf8Slice("null");

    private final byte[] bytes;
    private final int end;
    private int position;
    private boolean justEntered;

    JsonCursor(Slice json) {
        this.bytes = json.byteArray();
        this.position = json.byteArrayOffset() + byteOrderMarkLength(json);
        this.end = json.byteArrayOffset() + json.length();
    }

    static int byteOrderMarkLength(Slice text) {
        int length = BYTE_ORDER_MARK.length();
        return text.length() >= length && text.equals(0, length, BYTE_ORDER_MARK, 0, length) ? length : 0;
    }

    /** An index of the underlying array. */
    int position() {
        return position;
    }

    /** Moves to where a value starts or ends. */
    void moveTo(int index) {
        position = index;
        justEntered = false;
    }

    /** Passes white space, and tells whether anything is left. */
    boolean hasMore() {
        while (position < end && isSpace(bytes[position])) {
            position++;
        }
        return position < end;
    }

    static boolean isSpace(byte value) {
        return value <= ' ' && (value == ' ' || value == '\n' || value == '\r' || value == '\t');
    }

    byte peek() throws BadRecordException {
        if (!hasMore()) {
            throw cutOff();
        }
        return bytes[position];
    }

    private void expect(char expected) throws BadRecordException {
        if (peek() != expected) {
            throw unexpected("'" + expected + "'");
        }
        position++;
    }

    void enterObject() throws BadRecordException {
        expect('{');
        justEntered = true;
    }

    /** Moves to the next member's value and returns its name, or leaves the object and returns null. */
    @Nullable
    Slice nextMember() throws BadRecordException {
        return hasMember() ? name() : null;
    }

    /** Moves to the next member's name, or leaves the object. */
    boolean hasMember() throws BadRecordException {
        return nextBefore('}');
    }

    Slice name() throws BadRecordException {
        Slice name = string();
        expect(':');
        return name;
    }

    /** Passes a name with its quotes and colon, if that is exactly what comes next. */
    boolean skipName(byte[] written) {
        int after = position + written.length;
        boolean found = after <= end
                && bytes[position + 1] == written[1]
                && bytes[after - 1] == ':'
                && Arrays.equals(bytes, position, after, written, 0, written.length);
        if (found) {
            position = after;
        }
        return found;
    }

    void enterArray() throws BadRecordException {
        expect('[');
        justEntered = true;
    }

    /** Moves to the next element, or leaves the array. */
    boolean nextElement() throws BadRecordException {
        return nextBefore(']');
    }

    private boolean nextBefore(char closer) throws BadRecordException {
        boolean first = justEntered;
        justEntered = false;
        if (peek() == closer) {
            position++;
            return false;
        }
        if (!first) {
            expect(',');
        }
        return true;
    }

    /** Passes the value if it is null. */
    boolean skipNull() throws BadRecordException {
        if (peek() != 'n') {
            return false;
        }
        int start = position;
        if (!asWritten().equals(NULL)) {
            position = start;
            throw unexpected("a value");
        }
        return true;
    }

    Slice string() throws BadRecordException {
        expect('"');
        int start = position;
        boolean escaped = passString();
        return escaped
                ? JsonEscapes.undo(bytes, start, position - 1)
                : Slices.wrappedBuffer(bytes, start, position - 1 - start);
    }

    /** A string's content, or any other value as it is written. */
    Slice text() throws BadRecordException {
        return peek() == '"' ? string() : asWritten();
    }

    Slice asWritten() throws BadRecordException {
        peek();
        int start = position;
        skip(JsonFlattener.MAX_NESTING);
        return Slices.wrappedBuffer(bytes, start, position - start);
    }

    /**
     * Passes a value. It checks only that brackets balance and that values and separators take turns, which is enough
     * to notice a lost quote or bracket before that takes the next record with it.
     */
    void skip(int maxNesting) throws BadRecordException {
        int depth = 0;
        boolean afterValue = false;
        do {
            byte next = peek();
            boolean closes = next == '}' || next == ']';
            boolean separates = next == ',' || next == ':';
            if (closes ? depth == 0 : separates != afterValue) {
                throw unexpected(afterValue ? "a separator" : "a value");
            }
            position++;
            afterValue = !separates;
            if (next == '"') {
                passString();
            } else if (closes) {
                depth--;
            } else if (next == '{' || next == '[') {
                afterValue = false;
                if (++depth > maxNesting) {
                    throw tooDeep();
                }
            } else if (!separates) {
                passBareValue();
            }
        } while (depth > 0);
    }

    private void passBareValue() {
        while (position < end && isBare(bytes[position])) {
            position++;
        }
    }

    private static boolean isBare(byte value) {
        return switch (value) {
            case ',', ':', '"', '{', '}', '[', ']' -> false;
            default -> !isSpace(value);
        };
    }

    /** Passes the rest of a string, and tells whether it has escapes. */
    private boolean passString() throws BadRecordException {
        for (boolean escaped = false; ; escaped = true) {
            int stop = indexOfEither(bytes, position, end, '"', '\\');
            if (stop >= end) {
                position = end;
                throw cutOff();
            }
            if (bytes[stop] == '"') {
                position = stop + 1;
                return escaped;
            }
            position = stop + 2;
        }
    }

    /** Looks at eight bytes at a time. The result is {@code end} or beyond if neither is there. */
    static int indexOfEither(byte[] bytes, int start, int end, char one, char other) {
        int index = start;
        for (; index + Long.BYTES <= end; index += Long.BYTES) {
            long word = (long) BitUtil.VH_LE_LONG.get(bytes, index);
            long found = zeroBytes(word ^ (one * ONES)) | zeroBytes(word ^ (other * ONES));
            if (found != 0) {
                return index + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (index < end && bytes[index] != one && bytes[index] != other) {
            index++;
        }
        return index;
    }

    /** The lowest bit that is set marks the first zero byte. */
    private static long zeroBytes(long word) {
        return (word - ONES) & ~word & (ONES << 7);
    }

    static BadRecordException tooDeep() {
        return new BadRecordException(JsonFlattener.TOO_DEEP);
    }

    static BadRecordException cutOff() {
        return new BadRecordException("it is cut off before its end");
    }

    private BadRecordException unexpected(String expected) {
        byte found = bytes[position];
        return new BadRecordException("it has %s where JSON of this protocol has %s"
                .formatted(found > ' ' ? "'" + (char) found + "'" : "the byte 0x%02x".formatted(found), expected));
    }
}
