package io.o2lake.format.record;

import io.airlift.slice.Slice;
import org.jspecify.annotations.Nullable;

/** The lines of a body that are not blank, without their LF or CRLF. */
final class Lines {
    private final Slice body;
    private int position;
    private int number;

    Lines(Slice body) {
        this.body = body;
        this.position = JsonCursor.byteOrderMarkLength(body);
    }

    /** Null after the last. */
    @Nullable
    Slice next() {
        int offset = body.byteArrayOffset();
        while (position < body.length()) {
            int start = position;
            int end = JsonCursor.indexOfEither(body.byteArray(), offset + start, offset + body.length(), '\n', '\n')
                    - offset;
            position = end + 1;
            number++;
            Slice line =
                    body.slice(start, end > start && body.getByte(end - 1) == '\r' ? end - 1 - start : end - start);
            if (indent(line) < line.length()) {
                return line;
            }
        }
        return null;
    }

    /** That of the line last given, counted from 1. */
    int number() {
        return number;
    }

    static int indent(Slice line) {
        int indent = 0;
        while (indent < line.length() && JsonCursor.isSpace(line.getByte(indent))) {
            indent++;
        }
        return indent;
    }
}
