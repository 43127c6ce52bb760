package io.o2lake.format.record;

import io.airlift.slice.Slice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads JSON objects that a protocol has found or put together, one at a time, by the rules of plain JSON records. */
final class JsonRows {
    private final JsonFlattener flattener = new JsonFlattener();
    private final Map<String, Key> extraKeys = new HashMap<>();
    private @Nullable Key extraKeysRoot;
    private int length;

    /** Reads the object that {@code json} starts with. The result is valid until the next call. */
    Fields read(Slice json, BatchBuilder builder) throws BadRecordException {
        if (json.length() == 0 || json.getByte(0) != '{') {
            throw notAnObject();
        }
        int start = json.byteArrayOffset();
        try (RecordParser parser = JsonFlattener.parser(json.byteArray(), start, start + json.length())) {
            Fields fields = flattener.read(parser, builder.root());
            length = (int) parser.currentLocation().getByteOffset();
            JsonFlattener.checkSize(length);
            Attributes.checkUtf8(json.slice(0, length));
            return fields;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static BadRecordException notAnObject() {
        return new BadRecordException("it is not a JSON object in UTF-8");
    }

    /** The size of the object that was read last. */
    int length() {
        return length;
    }

    /** Adds a field of the protocol's own to an object that was read. */
    void addText(Fields fields, BatchBuilder builder, String name, Slice text) throws BadRecordException {
        JsonFlattener.checkSize(text.length());
        Attributes.checkUtf8(text);
        if (!builder.root().equals(extraKeysRoot)) {
            extraKeysRoot = builder.root();
            extraKeys.clear();
        }
        Key key = extraKeys.computeIfAbsent(name, _ -> builder.root().child(name, null));
        fields.addText(key, text.byteArray(), text.byteArrayOffset(), text.length());
    }
}
