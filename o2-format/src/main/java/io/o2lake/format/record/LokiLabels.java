package io.o2lake.format.record;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;

/** Reads labels as Loki's protobuf has them: {@code {job="api", path="C:\\logs"}}, with strings quoted as in Go. */
final class LokiLabels {
    private final byte[] bytes;
    private final int end;
    private int position;

    private LokiLabels(Slice text) {
        this.bytes = text.byteArray();
        this.position = text.byteArrayOffset();
        this.end = position + text.length();
    }

    static void read(Slice text, Attributes target) throws BadRecordException {
        JsonFlattener.checkSize(text.length());
        if (text.length() > 0) {
            new LokiLabels(text).readInto(target);
        }
    }

    private void readInto(Attributes target) throws BadRecordException {
        check(skip('{'));
        while (!skip('}')) {
            Attributes.Entry label = target.add(skip('"') ? restOfString() : bareName());
            check(skip('=') && skip('"'));
            label.setText(restOfString());
            check(skip(',') || (position < end && bytes[position] == '}'));
        }
        skipSpace();
        check(position == end);
    }

    private Slice bareName() throws BadRecordException {
        int start = position;
        while (position < end && bytes[position] != '=' && !JsonCursor.isSpace(bytes[position])) {
            position++;
        }
        check(position > start);
        return Slices.wrappedBuffer(bytes, start, position - start);
    }

    private Slice restOfString() throws BadRecordException {
        DynamicSliceOutput unescaped = null;
        while (true) {
            int start = position;
            int stop = JsonCursor.indexOfEither(bytes, start, end, '"', '\\');
            // At the least, the closing brace is still to come.
            check(stop + 1 < end);
            position = stop + 1;
            Slice plain = Slices.wrappedBuffer(bytes, start, stop - start);
            if (bytes[stop] == '"') {
                return unescaped == null ? plain : unescaped.appendBytes(plain).slice();
            }
            unescaped = unescaped == null ? new DynamicSliceOutput(64) : unescaped;
            readEscape(unescaped.appendBytes(plain));
        }
    }

    private void readEscape(SliceOutput out) throws BadRecordException {
        byte letter = bytes[position++];
        int simple = "abfnrtv\\\"'".indexOf(letter);
        if (simple >= 0) {
            out.writeByte("\007\b\f\n\r\t\013\\\"'".charAt(simple));
        } else if (letter == 'x') {
            out.writeByte(digits(2, 16));
        } else if (letter == 'u' || letter == 'U') {
            int codePoint = digits(letter == 'u' ? 4 : 8, 16);
            check(Character.isValidCodePoint(codePoint) && Character.getType(codePoint) != Character.SURROGATE);
            out.writeBytes(SliceUtf8.codePointToUtf8(codePoint));
        } else if (letter >= '0' && letter <= '3') {
            position--;
            out.writeByte(digits(3, 8));
        } else {
            // Some clients escape nothing but quotes.
            out.appendByte('\\').appendByte(letter);
        }
    }

    private int digits(int count, int radix) throws BadRecordException {
        int value = position + count <= end ? JsonEscapes.digits(bytes, position, count, radix) : -1;
        check(value >= 0);
        position += count;
        return value;
    }

    private boolean skip(char expected) {
        skipSpace();
        boolean found = position < end && bytes[position] == expected;
        position += found ? 1 : 0;
        return found;
    }

    private void skipSpace() {
        while (position < end && JsonCursor.isSpace(bytes[position])) {
            position++;
        }
    }

    private static void check(boolean wellFormed) throws BadRecordException {
        if (!wellFormed) {
            throw new BadRecordException("they are not of the form {name=\"value\", ...}");
        }
    }
}
