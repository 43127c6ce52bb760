package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives the attributes of spans their columns' names. A request repeats few lists of keys, so all that follows from a
 * list is worked out once.
 */
final class AttributeLayouts {
    private static final int MAX_KEPT_BYTES = 4 << 20;
    private static final int ENTRY_BYTES = 100;

    /**
     * What follows from one owner's keys, within the layout of the owner around it.
     *
     * @param names the column of each entry
     * @param keys the value of {@link SpanColumns#ATTRIBUTE_KEYS} so far, or empty text
     */
    record Layout(int id, @Nullable Layout outer, List<Slice> names, Set<String> columns, Slice keys, Peers peers) {
        boolean has(String column) {
            return columns.contains(column) || (outer != null && outer.has(column));
        }
    }

    static final Layout NONE = new Layout(0, null, List.of(), Set.of(), Slices.EMPTY_SLICE, new Peers(List.of()));

    private final Destinations destinations;
    private final Map<Slice, Layout> known = new HashMap<>();
    private final DynamicSliceOutput signature = new DynamicSliceOutput(512);
    private int lastId;
    private long keptBytes;

    AttributeLayouts(Destinations destinations) {
        this.destinations = destinations;
    }

    /** Renames the entries from {@code first} on, and takes them out of their groups. If it fails, none has changed. */
    Layout apply(AttributeOwner owner, Attributes attributes, int first, Layout outer) throws BadRecordException {
        signature.reset();
        signature.writeInt(outer.id());
        for (int index = first; index < attributes.size(); index++) {
            Attributes.Entry entry = attributes.get(index);
            signature.writeInt((entry.name.length() << 8) | (entry.depth << 1) | (entry.type == null ? 0 : 1));
            signature.writeBytes(entry.name);
        }
        Layout layout = known.get(signature.slice());
        if (layout == null) {
            layout = create(owner, sentKeys(attributes, first), outer);
            keep(layout);
        }
        for (int index = first; index < attributes.size(); index++) {
            Attributes.Entry entry = attributes.get(index);
            entry.name = layout.names().get(index - first);
            entry.parent = null;
        }
        return layout;
    }

    private void keep(Layout layout) {
        keptBytes += 2L * layout.keys().length()
                + (long) ENTRY_BYTES * (layout.names().size() + 1);
        if (keptBytes > MAX_KEPT_BYTES) {
            known.clear();
            keptBytes = 0;
        }
        known.put(signature.copySlice(), layout);
    }

    /** A map's members follow its key and a dot. An entry without a value has none. */
    private List<Optional<String>> sentKeys(Attributes attributes, int first) throws BadRecordException {
        List<Optional<String>> keys = new ArrayList<>();
        String[] paths = new String[JsonFlattener.FLATTENED_LEVELS + 1];
        long length = 0;
        try {
            for (int index = first; index < attributes.size(); index++) {
                Attributes.Entry entry = attributes.get(index);
                Attributes.checkUtf8(entry.name);
                String key = entry.name.toStringUtf8();
                paths[entry.depth] = entry.depth == 1 ? key : paths[entry.depth - 1] + "." + key;
                length += paths[entry.depth].length();
                JsonFlattener.checkSize(length);
                keys.add(entry.type == null ? Optional.empty() : Optional.of(paths[entry.depth]));
            }
        } finally {
            destinations.count(length);
        }
        return keys;
    }

    private Layout create(AttributeOwner owner, List<Optional<String>> keys, Layout outer) {
        Map<String, String> columns = new LinkedHashMap<>();
        Map<String, Integer> suffixes = new HashMap<>();
        List<Slice> names = new ArrayList<>();
        for (Optional<String> key : keys) {
            if (key.isEmpty()) {
                names.add(Slices.EMPTY_SLICE);
                continue;
            }
            String wanted = owner.column(key.get());
            if (SpanColumns.isFixed(wanted) || outer.has(wanted)) {
                wanted = owner.spareColumn(key.get());
            }
            String column = wanted;
            while (columns.containsKey(column) || outer.has(column)) {
                column = wanted + "_" + suffixes.merge(wanted, 2, (last, _) -> last + 1);
            }
            columns.put(column, key.get());
            names.add(utf8Slice(column));
        }
        return new Layout(
                ++lastId, outer, names, columns.keySet(), extended(outer.keys(), owner, columns), new Peers(keys));
    }

    private static Slice extended(Slice keys, AttributeOwner owner, Map<String, String> columns) {
        if (columns.isEmpty()) {
            return keys;
        }
        SliceOutput json = new DynamicSliceOutput(keys.length() + 256);
        if (keys.length() == 0) {
            json.writeByte('{');
        } else {
            json.appendBytes(keys.slice(0, keys.length() - 1)).writeByte(',');
        }
        return json.appendBytes(JsonSplice.name(owner.toString()))
                .appendBytes(Overflow.encode(columns))
                .appendByte('}')
                .slice();
    }
}
