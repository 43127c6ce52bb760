package io.o2lake.format.record;

/**
 * Finds where records begin in a body of JSON: an array, one object, lines, or objects end to end. Its real work is to
 * find the record after a broken one, without mistaking an object nested in the broken one for a record.
 */
final class JsonFraming {
    private final byte[] body;
    private final int end;
    private int position;
    private boolean inArray;
    private boolean started;
    private int countedTo;
    private int line = 1;
    private int lineStart;
    private int indent;

    JsonFraming(byte[] body, int end) {
        this.body = body;
        this.end = end;
    }

    /** Moves to the next record, good or bad. */
    boolean next() {
        while (position < end) {
            byte next = body[position];
            if (isSpace(next) || next == ',') {
                position++;
            } else if (isByteOrderMark()) {
                position += 3;
            } else if (inArray ? next == ']' : next == '[' && opensArray()) {
                inArray = !inArray;
                position++;
            } else {
                started = true;
                return true;
            }
        }
        return false;
    }

    private boolean isByteOrderMark() {
        return end - position >= 3
                && body[position] == (byte) 0xEF
                && body[position + 1] == (byte) 0xBB
                && body[position + 2] == (byte) 0xBF;
    }

    // A text line such as "[INFO] ready" is no array.
    private boolean opensArray() {
        int first = skipSpace(position + 1);
        if (first == end || body[first] == '{' || body[first] == ']') {
            return true;
        }
        int last = end - 1;
        while (!started && isSpace(body[last])) {
            last--;
        }
        return !started && body[last] == ']';
    }

    boolean hasMore() {
        return skipSpace(position) < end;
    }

    int position() {
        return position;
    }

    boolean atObject() {
        return body[position] == '{';
    }

    boolean isArrayOpen() {
        return inArray;
    }

    /** Whether only white space lies between an earlier offset and the current record. */
    boolean directlyFollows(int offset) {
        return skipSpace(offset) == position;
    }

    void moveTo(int offset) {
        position = offset;
    }

    /** The line of the current record, counted from 1. */
    int line() {
        for (; countedTo < position; countedTo++) {
            if (body[countedTo] == '\n') {
                line++;
                lineStart = countedTo + 1;
                indent = 0;
            } else if (countedTo == lineStart + indent && isSpace(body[countedTo])) {
                indent++;
            }
        }
        return line;
    }

    /** Moves past a bad record: to where its brackets balance, or else to the next line that is no part of it. */
    void skipBadRecord() {
        line();
        boolean bracketed = inArray || atObject();
        boolean spansLines = inArray;
        boolean inString = false;
        int depth = 0;
        for (int start = position; position < end; position++) {
            byte next = body[position];
            if (next == '\n') {
                int first = skipSpace(position);
                if (!bracketed || !continuesRecord(first, spansLines)) {
                    return;
                }
                position = first - 1;
                spansLines = true;
                inString = false;
            } else if (inString) {
                inString = next != '"';
                if (next == '\\' && position + 1 < end && body[position + 1] != '\n') {
                    position++;
                }
            } else if (next == '"') {
                inString = true;
            } else if (inArray && depth == 0 && position > start && (next == ',' || next == ']')) {
                return;
            } else if (next == '{' || next == '[') {
                depth++;
            } else if ((next == '}' || next == ']') && --depth == 0 && bracketed && isFollowedByRecord(position + 1)) {
                position++;
                return;
            } else if (depth <= 0 && (next == '}' || next == ']')) {
                // The brackets balanced in mid-record, so they cannot be trusted.
                depth = Integer.MAX_VALUE / 2;
            }
        }
    }

    private boolean isFollowedByRecord(int offset) {
        int next = skipSpace(offset);
        if (next < end && body[next] == ',') {
            next = skipSpace(next + 1);
            return next < end && body[next] != '"';
        }
        return next == end || body[next] == '{' || body[next] == ']';
    }

    /** Whether the line whose text starts at {@code first} belongs to the bad record before it. */
    private boolean continuesRecord(int first, boolean spansLines) {
        if (first == end) {
            return false;
        }
        int column = 0;
        while (body[first - column - 1] != '\n') {
            column++;
        }
        // Where records span lines, text at the margin is the rest of a string with a raw line break.
        return column > indent
                || body[first] == '}'
                || body[first] == '"'
                || (spansLines && "{[],".indexOf(body[first]) < 0);
    }

    private int skipSpace(int offset) {
        int next = offset;
        while (next < end && isSpace(body[next])) {
            next++;
        }
        return next;
    }

    private static boolean isSpace(byte value) {
        return value == ' ' || value == '\n' || value == '\r' || value == '\t';
    }
}
