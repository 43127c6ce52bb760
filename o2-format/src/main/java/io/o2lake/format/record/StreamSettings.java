package io.o2lake.format.record;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.partition.PartitionKey;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a stream's owner decides about its rows. A change holds for rows that come, or are merged, after it.
 *
 * @param fullTextFields the columns that {@code match_all} searches
 * @param indexFields columns whose values the sidecar places in blocks of rows
 * @param bloomFields columns whose values the sidecar places in row groups
 * @param definedFields if there are any, other fields go to {@code _all}
 * @param pinnedTypes values that do not fit these go to {@code _all}
 * @param retentionDays or 0 for the lake's default
 */
public record StreamSettings(
        Set<String> fullTextFields,
        Set<String> indexFields,
        Set<String> bloomFields,
        List<PartitionKey> partitionKeys,
        Set<String> definedFields,
        Map<String, ColumnType> pinnedTypes,
        int retentionDays) {
    public static final int MAX_RETENTION_DAYS = 36_500;
    public static final int MAX_PARTITION_KEYS = 4;
    public static final int MAX_INDEXED_FIELDS = 64;

    public static final StreamSettings DEFAULT = new StreamSettings(
            Set.of("log", "message", "msg", "content", "data", "body", "json", "error", "llm_input", "llm_output"),
            Set.of("trace_id", "service_name", "operation_name"),
            Set.of("trace_id", "session_id"),
            List.of(),
            Set.of(),
            Map.of(),
            0);

    public StreamSettings {
        fullTextFields = checked(fullTextFields, MAX_INDEXED_FIELDS, "full-text fields");
        indexFields = checked(indexFields, MAX_INDEXED_FIELDS, "index fields");
        bloomFields = checked(bloomFields, MAX_INDEXED_FIELDS, "bloom filter fields");
        definedFields = checked(definedFields, ColumnQuota.MAX_COLUMNS, "defined fields");
        partitionKeys = List.copyOf(partitionKeys);
        pinnedTypes = ImmutableMap.copyOf(pinnedTypes);
        checked(pinnedTypes.keySet(), ColumnQuota.MAX_COLUMNS, "pinned types");
        checkArgument(
                checked(Lists.transform(partitionKeys, PartitionKey::field), MAX_PARTITION_KEYS, "partition keys")
                                .size()
                        == partitionKeys.size(),
                "A field can be a partition key only once");
        checkArgument(
                retentionDays >= 0 && retentionDays <= MAX_RETENTION_DAYS,
                "Retention is 1 to %s days, or 0 for the default",
                MAX_RETENTION_DAYS);
    }

    private static Set<String> checked(Collection<String> fields, int limit, String what) {
        checkArgument(fields.size() <= limit, "A stream has at most %s %s", limit, what);
        fields.forEach(ColumnQuota::checkName);
        return ImmutableSet.copyOf(new TreeSet<>(fields));
    }

    public StreamSettings withRetentionDays(int days) {
        return new StreamSettings(
                fullTextFields, indexFields, bloomFields, partitionKeys, definedFields, pinnedTypes, days);
    }

    /** Settings under which these fields never go to {@code _all} for not being defined. */
    public StreamSettings alsoDefining(Set<String> fields) {
        return new StreamSettings(
                fullTextFields,
                indexFields,
                bloomFields,
                partitionKeys,
                definedFields.isEmpty() ? definedFields : Sets.union(definedFields, fields),
                pinnedTypes,
                retentionDays);
    }

    public int retentionDaysOr(int lakeDefault) {
        return retentionDays == 0 ? lakeDefault : retentionDays;
    }

    public boolean indexesValues(String column) {
        return indexFields.contains(column) || bloomFields.contains(column);
    }

    /** Whether a column may take values of a type. */
    public boolean allows(String column, ColumnType type) {
        ColumnType pinned = pinnedTypes.get(column);
        return pinned == null || pinned.widen(type).isStoredLike(pinned);
    }

    /** Whether a field gets a column however many the stream has, and whichever are defined. */
    boolean alwaysHasColumn(String name) {
        return OwnColumns.NAMES.contains(name)
                || fullTextFields.contains(name)
                || indexesValues(name)
                || pinnedTypes.containsKey(name)
                || partitionKeys.stream().anyMatch(key -> key.field().equals(name));
    }
}
