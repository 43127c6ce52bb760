package io.o2lake.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Maps;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.Streams;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.gateway.sql.Sql;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What is known of a relation's columns.
 *
 * @param all by name; only their kinds and buckets count
 */
public record Columns(Map<String, Value> all) {
    /** Of a view or a metric, which is known to Trino alone. */
    static final Columns OPAQUE = of(Map.of());

    public static Columns of(Map<String, ColumnType> stored) {
        Map<String, Value> all = new LinkedHashMap<>();
        all.put(OwnColumns.TIMESTAMP, Value.of(Kind.MICROS, Sql.name(OwnColumns.TIMESTAMP)));
        stored.forEach((name, type) -> all.put(name, Value.of(Kind.of(type), Sql.name(name))));
        return new Columns(all);
    }

    /** A stream that the reader may not read is like one that does not exist, also in the errors that its types would give. */
    public static Optional<Columns> readBy(Principal reader, Streams streams, StreamName name) {
        return Optional.of(name)
                .filter(_ -> name.type() != StreamType.METRICS && reader.may(Right.READ, name))
                .flatMap(streams::find)
                .map(stream -> of(stream.columns()));
    }

    /** Changes a row with these columns so that only a stream's own time stays a number. A bucket shows its zone's time. */
    public UnaryOperator<ObjectNode> timesAsText() {
        Map<String, Value> times = Map.copyOf(Maps.filterValues(all, column -> column.kind() == Kind.TIMESTAMP));
        return times.isEmpty() ? UnaryOperator.identity() : row -> withTimesAsText(row, times);
    }

    private static ObjectNode withTimesAsText(ObjectNode row, Map<String, Value> times) {
        for (Map.Entry<String, JsonNode> field : row.properties()) {
            Value column = times.get(field.getKey().toLowerCase(Locale.ROOT));
            if (column != null && field.getValue().isLong()) {
                field.setValue(TextNode.valueOf(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(Instant.EPOCH
                        .plus(field.getValue().longValue(), ChronoUnit.MICROS)
                        .atOffset(column.buckets().map(Buckets::offset).orElse(ZoneOffset.UTC)))));
            }
        }
        return row;
    }
}
