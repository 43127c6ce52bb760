package io.o2lake.connector;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.partition.PartitionKey;
import io.o2lake.format.record.Key;
import io.o2lake.format.record.StreamSettings;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.VarcharType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A stream's settings as the properties of its table, under the names that the API gives them. */
final class TableProperties {
    private static final String PARTITIONS = "partition_keys";
    private static final String FULL_TEXT = "full_text_search_keys";
    private static final String INDEX = "index_fields";
    private static final String BLOOM = "bloom_filter_fields";
    private static final String DEFINED = "defined_schema_fields";
    private static final String PINNED = "pinned_columns";
    private static final String RETENTION = "data_retention";
    private static final Pattern BUCKET =
            Pattern.compile("(?i)\\s*bucket\\s*\\(\\s*(.+?)\\s*,\\s*([1-9]\\d{0,8})\\s*\\)\\s*");

    static final List<PropertyMetadata<?>> ALL = List.of(
            list(PARTITIONS, "Columns, or bucket(column, count), by which files are divided"),
            list(FULL_TEXT, "The columns that match_all searches"),
            list(INDEX, "Columns whose values are indexed"),
            list(BLOOM, "Columns that get a bloom filter"),
            list(DEFINED, "If there are any, all other fields go to _all"),
            list(PINNED, "Columns whose types never widen"),
            PropertyMetadata.integerProperty(RETENTION, "Days to keep rows, or 0 for the lake's default", null, false));

    private TableProperties() {}

    private static PropertyMetadata<?> list(String name, String description) {
        return new PropertyMetadata<>(
                name,
                description,
                new ArrayType(VarcharType.VARCHAR),
                List.class,
                null,
                false,
                value -> (List<?>) value,
                value -> value);
    }

    /** Those that differ from the default. */
    static Map<String, Object> of(StreamSettings settings) {
        Map<String, Object> defaults = all(StreamSettings.DEFAULT);
        return Maps.filterEntries(
                all(settings), property -> !property.getValue().equals(defaults.get(property.getKey())));
    }

    private static Map<String, Object> all(StreamSettings settings) {
        return Map.of(
                PARTITIONS,
                settings.partitionKeys().stream()
                        .map(key -> key.buckets() == 0
                                ? key.field()
                                : "bucket(%s, %s)".formatted(key.field(), key.buckets()))
                        .toList(),
                FULL_TEXT,
                List.copyOf(settings.fullTextFields()),
                INDEX,
                List.copyOf(settings.indexFields()),
                BLOOM,
                List.copyOf(settings.bloomFields()),
                DEFINED,
                List.copyOf(settings.definedFields()),
                PINNED,
                List.copyOf(settings.pinnedTypes().keySet()),
                RETENTION,
                settings.retentionDays());
    }

    /** The stream's next version. An empty value is the default. */
    static StreamSchema apply(StreamSchema stream, Map<String, Optional<Object>> changes) {
        Map<String, Object> defaults = all(StreamSettings.DEFAULT);
        Map<String, Object> values = new HashMap<>(all(stream.settings()));
        changes.forEach((name, value) -> values.put(name, value.orElse(requireNonNull(defaults.get(name)))));
        return LakeErrorCode.refusing(
                StandardErrorCode.INVALID_TABLE_PROPERTY,
                () -> stream.with(new StreamSettings(
                        columns(values, FULL_TEXT),
                        columns(values, INDEX),
                        columns(values, BLOOM),
                        items(values, PARTITIONS)
                                .map(TableProperties::partitionKey)
                                .toList(),
                        Sets.difference(columns(values, DEFINED), OwnColumns.NAMES),
                        Maps.toMap(columns(values, PINNED), column -> pinnedType(stream, column)),
                        (int) requireNonNull(values.get(RETENTION)))));
    }

    private static Stream<String> items(Map<String, Object> values, String property) {
        return ((List<?>) requireNonNull(values.get(property))).stream().map(item -> {
            checkArgument(item instanceof String text && !text.isBlank(), "An item of %s names no column", property);
            return (String) item;
        });
    }

    private static Set<String> columns(Map<String, Object> values, String property) {
        return items(values, property).map(Key::normalize).collect(toImmutableSet());
    }

    private static PartitionKey partitionKey(String text) {
        Matcher bucket = BUCKET.matcher(text);
        if (bucket.matches()) {
            return new PartitionKey(Key.normalize(bucket.group(1)), Integer.parseInt(bucket.group(2)));
        }
        checkArgument(!text.contains("("), "A partition key is a column or bucket(column, count), not %s", text);
        return new PartitionKey(Key.normalize(text), 0);
    }

    private static ColumnType pinnedType(StreamSchema stream, String column) {
        ColumnType type = stream.type(column);
        if (type == null) {
            throw new IllegalArgumentException("There is no column %s to pin".formatted(column));
        }
        return type == ColumnType.WIDE_BIGINT ? ColumnType.BIGINT : type;
    }
}
