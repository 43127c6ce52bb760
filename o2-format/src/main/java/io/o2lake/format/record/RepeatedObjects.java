package io.o2lake.format.record;

import io.o2lake.format.column.TextTable;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The nested objects of one key, with their fields. Shippers add the same bytes about a pod or a host to each of its
 * records, and comparing those costs far less than reading them. For one thread at a time.
 */
final class RepeatedObjects {
    private static final int MIN_BYTES = 48;
    private static final int MAX_BYTES = 8 << 10;
    private static final int FIELD_OVERHEAD_BYTES = 128;
    // Once so many more were new than known, it takes a rest of so many objects.
    private static final int PATIENCE = 1024;
    private static final int REST = 256 * PATIENCE;

    /**
     * @param json what lies between the braces, and the closing one
     * @param keyBytes what its keys count towards the limit of a record
     */
    record Known(byte[] json, Fields.Kept[] fields, long keyBytes) {}

    private final KeyTree tree;
    // Where an object ends is not known before it is read, so the hash covers as many bytes as the shortest had.
    private final Int2ObjectMap<Known> byHash = new Int2ObjectOpenHashMap<>(2);
    // Pods share their namespace and image, which a column then looks up once.
    private final Map<Fields.Kept, Fields.Kept> knownFields = new HashMap<>();
    private int hashedBytes = MAX_BYTES;
    private int credit = PATIENCE;
    private int resting;

    RepeatedObjects(KeyTree tree) {
        this.tree = tree;
    }

    /** The object whose opening brace lies just before {@code start}, if it is known. */
    @Nullable
    Known find(byte[] body, int start, int limit) {
        if (byHash.isEmpty() || hashedBytes > limit - start) {
            return null;
        }
        Known known = byHash.get(TextTable.hash(body, start, hashedBytes));
        if (known == null
                || !Arrays.equals(
                        known.json(),
                        0,
                        known.json().length,
                        body,
                        start,
                        Math.min(limit, start + known.json().length))) {
            return null;
        }
        credit = Math.min(PATIENCE, credit + 1);
        return known;
    }

    /** For an object that was not found, and has given the fields from {@code firstField} on. */
    void add(byte[] body, int start, int end, Fields fields, int firstField, long keyBytes) {
        if (resting > 0) {
            resting--;
        } else if (--credit == 0) {
            byHash.clear();
            credit = PATIENCE;
            resting = REST;
        } else if (end - start >= MIN_BYTES && end - start <= MAX_BYTES) {
            if (end - start < hashedBytes) {
                hashedBytes = end - start;
                byHash.clear();
            }
            Known known = new Known(
                    Arrays.copyOfRange(body, start, end),
                    fields.keep(firstField, field -> knownFields.computeIfAbsent(field, _ -> field)),
                    keyBytes);
            byHash.put(TextTable.hash(body, start, hashedBytes), known);
            tree.grow(2 * known.json().length + (known.fields().length + 1) * FIELD_OVERHEAD_BYTES);
        }
    }
}
