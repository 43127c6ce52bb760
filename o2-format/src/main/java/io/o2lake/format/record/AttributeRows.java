package io.o2lake.format.record;

import static io.o2lake.format.column.ColumnType.BIGINT;
import static io.o2lake.format.column.ColumnType.DOUBLE;
import static io.o2lake.format.column.ColumnType.VARCHAR;
import static java.util.Objects.requireNonNull;

import io.airlift.slice.Slice;
import io.o2lake.format.column.ColumnType;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes records of {@link Attributes}. */
final class AttributeRows {
    // About what a field takes in JSON besides its name and text, so that a record's size is much the same in any
    // protocol.
    static final int FIELD_BYTES = 16;
    private static final char[] NO_DIGITS = {};

    /** Fields of a record that are known by their place in the protocol, and so need no lookup by name. */
    interface Own {
        /** Returns their size. */
        long addTo(Fields fields, Key root);
    }

    private final Destinations destinations;
    private final Fields fields = new Fields();
    private final Map<Slice, Key> topKeys = new HashMap<>();
    private @Nullable Key topKeysRoot;
    private long bytes;

    AttributeRows(Destinations destinations) {
        this.destinations = destinations;
    }

    /** Adds one record. Of two namesakes, the one in the earlier part keeps the name. */
    void add(String stream, Attributes... parts) throws BadRecordException {
        add(stream, (_, _) -> 0, parts);
    }

    void add(String stream, Own own, Attributes... parts) throws BadRecordException {
        for (Attributes part : parts) {
            part.checkSound();
        }
        BatchBuilder builder = destinations.builder(stream);
        fields.clear();
        bytes = own.addTo(fields, builder.root());
        try {
            JsonFlattener.checkSize(bytes);
            for (Attributes part : parts) {
                addFields(part, builder.root());
            }
        } catch (BadRecordException e) {
            destinations.count(bytes);
            throw e;
        }
        destinations.add(builder, fields, (int) bytes);
    }

    private void addFields(Attributes part, Key root) throws BadRecordException {
        boolean hasKeys = root.equals(part.keysRoot);
        part.keysRoot = null;
        for (int index = 0; index < part.size(); index++) {
            Attributes.Entry entry = part.get(index);
            Key parent = entry.parent == null ? root : requireNonNull(entry.parent.key);
            // Nested keys repeat their parents' names.
            bytes += FIELD_BYTES + parent.name().length() + entry.name.length() + entry.text.length();
            JsonFlattener.checkSize(bytes);
            Key key = hasKeys
                    ? requireNonNull(entry.key)
                    : parent.equals(root) ? topKey(root, entry.name) : child(parent, entry.name);
            entry.key = key;
            if (entry.type != null) {
                addField(key, entry.type, entry);
            }
        }
        part.keysRoot = root;
    }

    private void addField(Key key, ColumnType type, Attributes.Entry entry) {
        switch (type) {
            case VARCHAR -> fields.addText(key, entry.text);
            case BOOLEAN -> fields.addBoolean(key, entry.bits != 0);
            case BIGINT, WIDE_BIGINT -> fields.addInteger(key, entry.bits);
            case DOUBLE -> {
                double value = Double.longBitsToDouble(entry.bits);
                char[] digits = key.timeRank() == Key.NOT_TIME
                        ? NO_DIGITS
                        : Double.toString(value).toCharArray();
                fields.addDouble(key, value, digits, 0, digits.length);
            }
        }
    }

    private Key topKey(Key root, Slice name) throws BadRecordException {
        if (!root.equals(topKeysRoot)) {
            topKeysRoot = root;
            topKeys.clear();
        }
        Key key = topKeys.get(name);
        if (key == null) {
            key = child(root, name);
            topKeys.put(name, key);
        }
        return key;
    }

    private static Key child(Key parent, Slice name) throws BadRecordException {
        Attributes.checkUtf8(name);
        return parent.child(name.toStringUtf8(), null);
    }
}
