package io.o2lake.lake.publish;

import static java.util.Objects.requireNonNull;

import io.airlift.json.JsonCodec;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.Json;
import io.o2lake.catalog.StreamName;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.record.StreamSettings;
import java.util.Map;
import java.util.OptionalLong;

/**
 * What a data file's footer says about where its rows came from.
 *
 * @param flush the range of a WAL that this file and its siblings hold
 * @param siblings how many files that range was flushed into, this one included
 * @param schemaStarts the first {@code _seq} of each schema version in that range
 */
public record FileOrigin(
        long streamId,
        StreamName stream,
        StreamSettings settings,
        FileList.WalRange flush,
        int siblings,
        Map<Integer, Long> schemaStarts) {
    private static final String KEY = "o2.origin";
    private static final JsonCodec<FileOrigin> CODEC = Json.compact().jsonCodec(FileOrigin.class);

    public static FileOrigin of(DataFile file) {
        return CODEC.fromJson(requireNonNull(file.footerEntries().get(KEY), "the footer has no origin"));
    }

    Map.Entry<String, String> toFooterEntry() {
        return Map.entry(KEY, CODEC.toJson(this));
    }

    /** The first {@code _seq} that was acknowledged under a later schema. */
    public OptionalLong firstSequenceAfter(int schemaVersion) {
        return schemaStarts.entrySet().stream()
                .filter(start -> start.getKey() > schemaVersion)
                .mapToLong(Map.Entry::getValue)
                .min();
    }
}
