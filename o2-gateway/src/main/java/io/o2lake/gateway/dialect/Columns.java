package io.o2lake.gateway.dialect;

import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.gateway.sql.Sql;
import java.util.LinkedHashMap;
import java.util.Map;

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
}
