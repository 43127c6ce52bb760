package io.o2lake.gateway.streams;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import com.linecorp.armeria.common.QueryParams;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.lake.Lake;
import io.o2lake.lake.store.LocalStore;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Describes streams, with the statistics of their published files. */
record StreamListing(Lake lake) {
    private static final double MEGABYTE = 1 << 20;
    private static final List<String> SORT_KEYS =
            List.of("name", "doc_num", "file_num", "storage_size", "compressed_size", "index_size");

    ObjectNode list(List<StreamSchema> streams, QueryParams query) {
        String keyword = query.get("keyword", "").toLowerCase(Locale.ROOT);
        String sort = query.get("sort", "name");
        checkArgument(SORT_KEYS.contains(sort), "sort is one of %s", SORT_KEYS);
        long offset = number(query, "offset");
        long limit = number(query, "limit");
        boolean withSchema = Boolean.parseBoolean(query.get("fetchSchema", "false"));

        List<StreamSchema> matching = streams.stream()
                .filter(stream -> stream.name().name().contains(keyword))
                .toList();
        Map<Long, ObjectNode> stats = new HashMap<>();
        Function<StreamSchema, ObjectNode> statsOf = stream -> stats.computeIfAbsent(stream.id(), _ -> stats(stream));
        Comparator<StreamSchema> order = sort.equals("name")
                ? Comparator.comparing(stream -> stream.name().name())
                : Comparator.comparingDouble(
                        stream -> statsOf.apply(stream).path(sort).asDouble());

        ObjectNode reply = JsonNodeFactory.instance.objectNode();
        ArrayNode list = reply.putArray("list");
        matching.stream()
                .sorted(Boolean.parseBoolean(query.get("asc", "true")) ? order : order.reversed())
                .skip(offset)
                .limit(limit == 0 ? Long.MAX_VALUE : limit)
                .forEachOrdered(stream -> list.add(describe(stream, statsOf.apply(stream), withSchema)));
        return reply.put("total", matching.size());
    }

    private static long number(QueryParams query, String name) {
        Long value = Longs.tryParse(query.get(name, "0"));
        if (value == null || value < 0) {
            throw new IllegalArgumentException(name + " must be a whole number, and not negative");
        }
        return value;
    }

    ObjectNode describe(StreamSchema stream) {
        return describe(stream, stats(stream), true);
    }

    private ObjectNode describe(StreamSchema stream, ObjectNode stats, boolean withSchema) {
        Map<String, ColumnType> columns = ImmutableMap.<String, ColumnType>builder()
                .put(OwnColumns.TIMESTAMP, ColumnType.BIGINT)
                .putAll(stream.columns())
                .buildOrThrow();
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("name", stream.name().name())
                .put("stream_type", stream.name().type().toString())
                .put("storage_type", lake.store() instanceof LocalStore ? "disk" : "s3")
                .put("total_fields", columns.size());
        if (withSchema) {
            json.set("schema", SettingsJson.writeFields(columns));
            json.set(
                    "uds_schema",
                    SettingsJson.writeFields(
                            Maps.filterKeys(columns, stream.settings().definedFields()::contains)));
        }
        json.set("settings", SettingsJson.write(stream.settings()));
        return json.set("stats", stats);
    }

    private ObjectNode stats(StreamSchema stream) {
        FileList.Totals totals = lake.catalog().files().totals(stream.id(), Long.MAX_VALUE);
        return JsonNodeFactory.instance
                .objectNode()
                .put("doc_time_min", totals.minMicros())
                .put("doc_time_max", totals.maxMicros())
                .put("doc_num", totals.records())
                .put("file_num", totals.files())
                .put("storage_size", totals.originalBytes() / MEGABYTE)
                .put("compressed_size", totals.dataBytes() / MEGABYTE)
                .put("index_size", totals.sidecarBytes() / MEGABYTE);
    }
}
