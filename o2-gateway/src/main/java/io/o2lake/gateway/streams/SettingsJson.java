package io.o2lake.gateway.streams;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.partition.PartitionKey;
import io.o2lake.format.record.Key;
import io.o2lake.format.record.StreamSettings;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A stream's settings in OpenObserve's form. Bad input is an {@link IllegalArgumentException} that names it. */
final class SettingsJson {
    private static final String PARTITIONS = "partition_keys";
    private static final String FULL_TEXT = "full_text_search_keys";
    private static final String INDEX = "index_fields";
    private static final String BLOOM = "bloom_filter_fields";
    private static final String DEFINED = "defined_schema_fields";
    private static final String PINNED = "pinned_types";
    private static final String RETENTION = "data_retention";
    private static final List<String> NAMES = List.of(PARTITIONS, FULL_TEXT, INDEX, BLOOM, DEFINED, PINNED, RETENTION);

    private SettingsJson() {}

    static ObjectNode write(StreamSettings settings) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ObjectNode partitions = json.putObject(PARTITIONS);
        for (PartitionKey key : settings.partitionKeys()) {
            ObjectNode level = partitions
                    .putObject("L" + partitions.size())
                    .put("field", key.field())
                    .put("types", "value")
                    .put("disabled", false);
            if (key.buckets() > 0) {
                level.putObject("types").put("hash", key.buckets());
            }
        }
        settings.fullTextFields().forEach(json.putArray(FULL_TEXT)::add);
        settings.indexFields().forEach(json.putArray(INDEX)::add);
        settings.bloomFields().forEach(json.putArray(BLOOM)::add);
        settings.definedFields().forEach(json.putArray(DEFINED)::add);
        json.set(PINNED, writeFields(settings.pinnedTypes()));
        return json.put(RETENTION, settings.retentionDays());
    }

    static ArrayNode writeFields(Map<String, ColumnType> columns) {
        ArrayNode fields = JsonNodeFactory.instance.arrayNode();
        columns.forEach((name, type) -> fields.addObject().put("name", name).put("type", TypeNames.of(type)));
        return fields;
    }

    /**
     * A list is changed by {@code {"add":[],"remove":[]}}, or replaced by a bare one. As in OpenObserve, a bare list of
     * fields to index comes on top of the defaults.
     */
    static StreamSettings apply(JsonNode changes, StreamSettings old) {
        checkArgument(changes.isObject(), "The settings must be a JSON object");
        changes.forEachEntry((name, value) -> checkArgument(
                NAMES.contains(name) || asksNothing(value),
                "The setting %s is not supported; these are: %s",
                name,
                NAMES));
        JsonNode retention = changes.path(RETENTION);
        checkArgument(isAbsent(retention) || retention.isInt(), "%s must be a whole number of days", RETENTION);

        StreamSettings defaults = StreamSettings.DEFAULT;
        Set<String> defined = new HashSet<>(names(changes, DEFINED, old.definedFields(), Set.of()));
        defined.removeAll(OwnColumns.NAMES);
        Map<String, Optional<PartitionKey>> partitions = new LinkedHashMap<>();
        old.partitionKeys().forEach(key -> partitions.put(key.field(), Optional.of(key)));
        return new StreamSettings(
                names(changes, FULL_TEXT, old.fullTextFields(), defaults.fullTextFields()),
                names(changes, INDEX, old.indexFields(), defaults.indexFields()),
                names(changes, BLOOM, old.bloomFields(), defaults.bloomFields()),
                change(changes, PARTITIONS, partitions, SettingsJson::partitionKey).values().stream()
                        .flatMap(Optional::stream)
                        .toList(),
                defined,
                change(changes, PINNED, old.pinnedTypes(), SettingsJson::type),
                retention.asInt(old.retentionDays()));
    }

    static Map<String, ColumnType> readFields(JsonNode request) {
        return change(request, "fields", Map.of(), SettingsJson::type);
    }

    /** Clients send OpenObserve's other settings with their default values. */
    private static boolean asksNothing(JsonNode value) {
        return value.isContainerNode()
                ? value.valueStream().allMatch(SettingsJson::asksNothing)
                : value.asDouble() == 0 && !value.isTextual();
    }

    private static boolean isAbsent(JsonNode value) {
        return value.isMissingNode() || value.isNull();
    }

    private static Set<String> names(JsonNode changes, String setting, Set<String> old, Set<String> defaults) {
        Set<String> names =
                change(changes, setting, Maps.asMap(old, _ -> true), _ -> true).keySet();
        return changes.path(setting).isArray() ? Sets.union(names, defaults) : names;
    }

    /** Applies a change to a list whose items each go by a field's name. */
    private static <T> Map<String, T> change(
            JsonNode changes, String setting, Map<String, T> old, Function<JsonNode, T> read) {
        JsonNode change = changes.path(setting);
        // Partition keys are read back as {"L0":…}, and may be sent so too.
        boolean replaces = change.isArray() || (setting.equals(PARTITIONS) && change.has("L0"));
        checkArgument(
                replaces
                        || isAbsent(change)
                        || (change.isObject()
                                && change.propertyStream()
                                        .allMatch(part -> List.of("add", "remove")
                                                        .contains(part.getKey())
                                                && (part.getValue().isArray()
                                                        || part.getValue().isNull()))),
                "%s must be a list, or {\"add\":[…],\"remove\":[…]}",
                setting);
        Map<String, T> items = new LinkedHashMap<>(replaces ? Map.of() : old);
        change.path("remove").forEach(item -> items.remove(field(item, setting)));
        (replaces ? change : change.path("add")).forEach(item -> items.put(field(item, setting), read.apply(item)));
        return items;
    }

    /** Spelled as in a record or as its column. */
    private static String field(JsonNode item, String setting) {
        JsonNode name = item.isObject() ? item.path(item.has("field") ? "field" : "name") : item;
        checkArgument(name.isTextual() && !name.asText().isEmpty(), "An item of %s names no field: %s", setting, item);
        return Key.normalize(name.asText());
    }

    private static ColumnType type(JsonNode item) {
        return TypeNames.parse(item.path("type").asText());
    }

    private static Optional<PartitionKey> partitionKey(JsonNode item) {
        JsonNode kind = item.path("types");
        JsonNode buckets = kind.path("hash");
        checkArgument(
                isAbsent(kind) || kind.asText().equals("value") || (buckets.isInt() && buckets.asInt() > 0),
                "A partition key's types is \"value\" or {\"hash\":buckets}, not %s",
                kind);
        return item.path("disabled").asBoolean()
                ? Optional.empty()
                : Optional.of(new PartitionKey(field(item, PARTITIONS), buckets.asInt()));
    }
}
