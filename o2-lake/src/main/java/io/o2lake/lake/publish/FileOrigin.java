package io.o2lake.lake.publish;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import io.airlift.json.JsonCodec;
import io.o2lake.catalog.Json;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.record.StreamSettings;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * What a data file's footer says about where its rows came from, which is enough to rebuild the catalog.
 *
 * @param ordinal given when the file was staged
 * @param flushes the file holds all rows of these that belong in its hour and partition
 * @param replaces for a merged file, the names of its inputs
 * @param endsFlush whether the file was written last in its flush, after all the others were durable
 * @param schemaStarts for a flushed file, the first {@code _seq} of each schema version in its flush
 */
public record FileOrigin(
        long streamId,
        StreamName stream,
        int schemaVersion,
        StreamSettings settings,
        long ordinal,
        List<Flush> flushes,
        List<String> replaces,
        boolean endsFlush,
        Map<Integer, Long> schemaStarts) {
    private static final String KEY = "o2.origin";
    private static final JsonCodec<FileOrigin> CODEC = Json.compact().jsonCodec(FileOrigin.class);

    /** One attempt to publish the rows of a WAL above {@code after} and up to {@code through}. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    @JsonPropertyOrder({"ordinal", "walId", "after", "through"})
    public record Flush(long ordinal, String walId, long after, long through) {}

    static FileOrigin flushed(StreamSchema stream, Flush flush, boolean endsFlush, Map<Integer, Long> schemaStarts) {
        return new FileOrigin(
                stream.id(),
                stream.name(),
                stream.version(),
                stream.settings(),
                flush.ordinal(),
                List.of(flush),
                List.of(),
                endsFlush,
                schemaStarts);
    }

    public static FileOrigin merged(StreamSchema stream, long ordinal, List<Flush> flushes, List<String> replaces) {
        return new FileOrigin(
                stream.id(),
                stream.name(),
                stream.version(),
                stream.settings(),
                ordinal,
                flushes,
                replaces,
                false,
                Map.of());
    }

    public static FileOrigin of(DataFile file) {
        return CODEC.fromJson(requireNonNull(file.footerEntries().get(KEY), "the footer has no origin"));
    }

    Map.Entry<String, String> toFooterEntry() {
        return Map.entry(KEY, CODEC.toJson(this));
    }

    /** The first {@code _seq} that was acknowledged under a later schema. */
    public OptionalLong firstSequenceAfter(int version) {
        return schemaStarts.entrySet().stream()
                .filter(start -> start.getKey() > version)
                .mapToLong(Map.Entry::getValue)
                .min();
    }
}
