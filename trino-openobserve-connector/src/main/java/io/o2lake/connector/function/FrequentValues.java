package io.o2lake.connector.function;

import com.google.common.collect.ImmutableMap;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceInput;
import io.airlift.slice.SliceOutput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts values in bounded memory. The counts are exact up to twice its capacity in different values; past that the
 * rarest are forgotten, so a count can be too low and never too high.
 */
public final class FrequentValues {
    private static final int ENTRY_BYTES = 120;

    private final Map<Slice, Long> counts = new HashMap<>();
    private final int wanted;
    private final int capacity;
    private long bytes;

    FrequentValues(int wanted, int capacity) {
        this.wanted = wanted;
        this.capacity = capacity;
    }

    void add(Slice value, long count) {
        if (counts.computeIfPresent(value, (_, known) -> known + count) == null) {
            if (counts.size() >= 2 * capacity) {
                Map<Slice, Long> kept = ImmutableMap.copyOf(mostFrequent(capacity));
                counts.clear();
                bytes = 0;
                kept.forEach(this::add);
            }
            counts.put(value.copy(), count);
            bytes += ENTRY_BYTES + value.length();
        }
    }

    FrequentValues emptyCopy() {
        return new FrequentValues(wanted, capacity);
    }

    void addAll(FrequentValues other) {
        other.counts.forEach(this::add);
    }

    List<Map.Entry<Slice, Long>> result() {
        return mostFrequent(wanted);
    }

    private List<Map.Entry<Slice, Long>> mostFrequent(int limit) {
        return counts.entrySet().stream()
                .sorted(Map.Entry.<Slice, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .limit(limit)
                .toList();
    }

    long bytes() {
        return bytes;
    }

    Slice serialize() {
        SliceOutput out = new DynamicSliceOutput(256).appendInt(wanted).appendInt(capacity);
        counts.forEach((value, count) ->
                out.appendInt(value.length()).appendBytes(value).appendLong(count));
        return out.slice();
    }

    static FrequentValues deserialize(Slice serialized) {
        SliceInput in = serialized.getInput();
        FrequentValues values = new FrequentValues(in.readInt(), in.readInt());
        while (in.isReadable()) {
            values.add(in.readSlice(in.readInt()), in.readLong());
        }
        return values;
    }
}
