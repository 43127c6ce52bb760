package io.o2lake.format.sidecar;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;

/**
 * One row group's part of a sidecar. From {@code position} on lie its compressed patterns, the buckets of its text's
 * ids, and then those of each column in {@code values}.
 */
record Section(
        long position,
        int rowCount,
        int compressedLength,
        int patternsLength,
        SecondCounts times,
        IdIndex ids,
        Map<String, IdIndex> values) {
    long idsPosition() {
        return position + compressedLength;
    }

    long valuesPosition(String column) {
        return idsPosition()
                + ids.length()
                + values.entrySet().stream()
                        .takeWhile(index -> !index.getKey().equals(column))
                        .mapToLong(index -> index.getValue().length())
                        .sum();
    }

    long end() {
        return idsPosition()
                + ids.length()
                + values.values().stream().mapToLong(IdIndex::length).sum();
    }

    static Section read(long position, ByteArrayDataInput in) throws IOException {
        Section section = new Section(
                position,
                in.readVInt(),
                in.readVInt(),
                in.readVInt(),
                SecondCounts.read(in),
                IdIndex.read(in),
                new LinkedHashMap<>());
        for (int count = in.readVInt(); count > 0; count--) {
            section.values.put(in.readString(), IdIndex.read(in));
        }
        return section;
    }

    void describe(ByteBuffersDataOutput out) throws IOException {
        out.writeVInt(rowCount);
        out.writeVInt(compressedLength);
        out.writeVInt(patternsLength);
        times.describe(out);
        ids.describe(out);
        out.writeVInt(values.size());
        for (Map.Entry<String, IdIndex> index : values.entrySet()) {
            out.writeString(index.getKey());
            index.getValue().describe(out);
        }
    }
}
