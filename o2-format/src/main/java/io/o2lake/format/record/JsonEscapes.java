package io.o2lake.format.record;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;

/** Undoes the escapes of a JSON string, from UTF-8 to UTF-8. */
final class JsonEscapes {
    private static final int UNICODE_ESCAPE_LENGTH = 6;

    private JsonEscapes() {}

    /** The range is what lies between the quotes. Half a surrogate pair becomes U+FFFD. */
    static Slice undo(byte[] json, int start, int end) throws BadRecordException {
        Slice text = Slices.allocate(end - start);
        int length = 0;
        for (int position = start; ; ) {
            int escape = JsonCursor.indexOfEither(json, position, end, '\\', '\\');
            text.setBytes(length, json, position, escape - position);
            length += escape - position;
            if (escape == end) {
                return text.slice(0, length);
            }
            int codePoint = json[escape + 1] == 'u' ? unit(json, escape, end) : simple(json[escape + 1]);
            position = escape + (json[escape + 1] == 'u' ? UNICODE_ESCAPE_LENGTH : 2);
            if (codePoint < 0) {
                throw new BadRecordException("it has an escape that JSON does not know");
            }
            if (Character.isSurrogate((char) codePoint)) {
                char low = (char) unit(json, position, end);
                boolean paired = Character.isSurrogatePair((char) codePoint, low);
                codePoint = paired ? Character.toCodePoint((char) codePoint, low) : 0xFFFD;
                position += paired ? UNICODE_ESCAPE_LENGTH : 0;
            }
            length += SliceUtf8.setCodePointAt(codePoint, text, length);
        }
    }

    private static int simple(byte letter) {
        return switch (letter) {
            case '"', '\\', '/' -> letter;
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            default -> -1;
        };
    }

    private static int unit(byte[] json, int escape, int end) {
        boolean whole = escape + UNICODE_ESCAPE_LENGTH <= end && json[escape] == '\\' && json[escape + 1] == 'u';
        return whole ? digits(json, escape + 2, 4, 16) : -1;
    }

    /** The number that so many digits give, or a negative one if they are no digits. */
    static int digits(byte[] text, int start, int count, int radix) {
        int value = 0;
        for (int index = start; index < start + count; index++) {
            int digit = text[index] < 0 ? -1 : Character.digit(text[index], radix);
            if (digit < 0) {
                return -1;
            }
            value = value * radix + digit;
        }
        return value;
    }
}
