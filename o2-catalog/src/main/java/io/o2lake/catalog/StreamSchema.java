package io.o2lake.catalog;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.ColumnQuota;
import io.o2lake.format.record.SpanColumns;
import io.o2lake.format.record.StreamSettings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A stream at one schema version.
 *
 * @param id random, and never given to another stream, even one of the same name
 * @param columns in order of first appearance, without {@code _timestamp} and {@code _seq}
 */
public record StreamSchema(
        long id, StreamName name, int version, Map<String, ColumnType> columns, StreamSettings settings) {
    public StreamSchema {
        columns = ImmutableMap.copyOf(columns);
    }

    /** The type of a stored column, or null if there is none of that name. */
    public @Nullable ColumnType type(String column) {
        return column.equals(OwnColumns.TIMESTAMP) || column.equals(OwnColumns.SEQUENCE)
                ? ColumnType.BIGINT
                : columns.get(column);
    }

    /** The columns of a file that has values in the named ones. */
    public Map<String, ColumnType> storedColumns(Set<String> used) {
        return ImmutableMap.<String, ColumnType>builder()
                .put(OwnColumns.TIMESTAMP, ColumnType.BIGINT)
                .putAll(Maps.filterKeys(columns, used::contains))
                .put(OwnColumns.SEQUENCE, ColumnType.BIGINT)
                .buildOrThrow();
    }

    /** Whether rows with these columns need no change of schema. */
    public boolean holds(Map<String, ColumnType> incoming) {
        for (Map.Entry<String, ColumnType> column : incoming.entrySet()) {
            ColumnType type = type(column.getKey());
            if (type == null || type.widen(column.getValue()) != type) {
                return false;
            }
        }
        return true;
    }

    /** The next version, which holds these columns too. It is this one if the settings or the limit forbid one. */
    public StreamSchema admitting(Map<String, ColumnType> incoming) {
        ColumnQuota quota = new ColumnQuota(columns.keySet(), settings);
        boolean allowed = incoming.entrySet().stream()
                .allMatch(
                        column -> quota.admit(column.getKey()) && settings.allows(column.getKey(), column.getValue()));
        return allowed ? widened(incoming) : this;
    }

    /** A version that holds these columns, whatever the settings say: their rows are stored already. */
    public StreamSchema widened(Map<String, ColumnType> incoming) {
        return holds(incoming) ? this : next(incoming, settings);
    }

    /**
     * The next version, with other settings. Each pinned column exists from here on.
     *
     * @throws IllegalArgumentException if a pinned type could not hold what its column has
     */
    public StreamSchema with(StreamSettings changed) {
        StreamSchema next = next(
                changed.pinnedTypes(),
                name.type() == StreamType.TRACES ? changed.alsoDefining(SpanColumns.TYPES.keySet()) : changed);
        changed.pinnedTypes()
                .forEach((column, pinned) -> checkArgument(
                        changed.allows(column, requireNonNull(next.type(column))),
                        "Column %s holds %s, which cannot be pinned to %s: types only widen",
                        column,
                        columns.getOrDefault(column, pinned).sqlType(),
                        pinned.sqlType()));
        checkArgument(
                next.columns.size() <= Math.max(columns.size(), ColumnQuota.MAX_COLUMNS),
                "A stream has at most %s columns",
                ColumnQuota.MAX_COLUMNS);
        return next;
    }

    private StreamSchema next(Map<String, ColumnType> incoming, StreamSettings nextSettings) {
        Map<String, ColumnType> widened = new LinkedHashMap<>(columns);
        incoming.forEach((column, type) -> widened.merge(column, type, ColumnType::widen));
        widened.remove(OwnColumns.TIMESTAMP);
        widened.remove(OwnColumns.SEQUENCE);
        return new StreamSchema(id, name, version + 1, widened, nextSettings);
    }
}
