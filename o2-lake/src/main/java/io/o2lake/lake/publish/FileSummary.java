package io.o2lake.lake.publish;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.format.parquet.DataFile;
import java.util.List;
import java.util.Map;

/** What the catalog and a footer both say about a file's rows. The footer has it under OpenObserve's keys. */
public record FileSummary(long minMicros, long maxMicros, long records, long originalBytes) {
    private static final List<String> KEYS = List.of("min_ts", "max_ts", "records", "original_size");

    public static FileSummary of(LakeFile file) {
        return new FileSummary(file.minMicros(), file.maxMicros(), file.records(), file.originalBytes());
    }

    public static FileSummary of(DataFile file) {
        long[] values = KEYS.stream()
                .mapToLong(key ->
                        Long.parseLong(requireNonNull(file.footerEntries().get(key), key)))
                .toArray();
        return new FileSummary(values[0], values[1], values[2], values[3]);
    }

    /** The catalog's row for a file with this footer. */
    public static LakeFile describe(FileKey key, DataFile file, long dataBytes, long sidecarBytes) {
        FileSummary rows = of(file);
        return new LakeFile(
                key,
                rows.minMicros,
                rows.maxMicros,
                rows.records,
                rows.originalBytes,
                dataBytes,
                sidecarBytes,
                LakeFile.encode(file.bounds()));
    }

    public FileSummary plus(FileSummary other) {
        return new FileSummary(
                Math.min(minMicros, other.minMicros),
                Math.max(maxMicros, other.maxMicros),
                records + other.records,
                originalBytes + other.originalBytes);
    }

    Map<String, String> toFooterEntries() {
        List<Long> values = List.of(minMicros, maxMicros, records, originalBytes);
        return Maps.toMap(KEYS, key -> values.get(KEYS.indexOf(key)).toString());
    }
}
