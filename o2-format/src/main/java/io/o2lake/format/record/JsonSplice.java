package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import org.apache.lucene.util.ArrayUtil;

/** Puts one JSON object together from pieces of others, as they are written. It is reused from record to record. */
final class JsonSplice {
    private byte[] bytes = new byte[1024];
    private int length;

    void clear() {
        length = 0;
    }

    int length() {
        return length;
    }

    /** {@code name} has its quotes and colon, as from {@link #name}. */
    void addMember(Slice name, Slice value) throws BadRecordException {
        addMembers(name);
        append(value);
    }

    static Slice name(String plainName) {
        return utf8Slice('"' + plainName + "\":");
    }

    static Slice string(String text) {
        return utf8Slice('"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"');
    }

    void addMembersOf(Slice object) throws BadRecordException {
        if (object.getByte(0) != '{' || object.getByte(object.length() - 1) != '}') {
            throw JsonRows.notAnObject();
        }
        Slice members = object.slice(1, object.length() - 2);
        if (new JsonCursor(members).hasMore()) {
            addMembers(members);
        }
    }

    void addAll(JsonSplice other) throws BadRecordException {
        if (other.length > 0) {
            addMembers(Slices.wrappedBuffer(other.bytes, 1, other.length - 1));
        }
    }

    /** Takes over the member whose value the cursor has just passed; {@code start} is where it was before its name. */
    void copyMember(JsonCursor json, Slice source, int start) throws BadRecordException {
        int quote = JsonCursor.indexOfEither(source.byteArray(), start, json.position(), '"', '"');
        addMembers(Slices.wrappedBuffer(source.byteArray(), quote, json.position() - quote));
    }

    private void addMembers(Slice members) throws BadRecordException {
        bytes[length] = (byte) (length == 0 ? '{' : ',');
        length++;
        append(members);
    }

    private void append(Slice piece) throws BadRecordException {
        JsonFlattener.checkSize((long) length + piece.length());
        // With room for the separator or bracket that follows.
        bytes = ArrayUtil.grow(bytes, length + piece.length() + 1);
        piece.getBytes(0, bytes, length, piece.length());
        length += piece.length();
    }

    /** Valid until the next change. */
    Slice toObject() {
        bytes[0] = '{';
        int last = Math.max(length, 1);
        bytes[last] = '}';
        return Slices.wrappedBuffer(bytes, 0, last + 1);
    }
}
