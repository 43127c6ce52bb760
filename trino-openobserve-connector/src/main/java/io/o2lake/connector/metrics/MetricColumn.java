package io.o2lake.connector.metrics;

import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.Key;
import io.o2lake.promql.series.Labels;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trino.spi.type.VarcharType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A column of samples.
 *
 * @param label as it was sent, for a column of {@link Role#LABEL}
 */
public record MetricColumn(String name, Role role, String label, boolean hidden) implements ColumnHandle {
    static final MapType LABELS_TYPE = new MapType(VarcharType.VARCHAR, VarcharType.VARCHAR, new TypeOperators());
    static final MetricColumn TIME = new MetricColumn(OwnColumns.TIMESTAMP, Role.TIME, "", false);
    private static final MetricColumn VALUE = new MetricColumn("value", Role.VALUE, "", false);

    /** Those of {@code promql}. */
    static final List<MetricColumn> OF_RESULTS = List.of(
            TIME,
            VALUE,
            new MetricColumn("labels", Role.LABELS, "", false),
            new MetricColumn("histogram", Role.HISTOGRAM, "", false));

    public enum Role {
        TIME,
        VALUE,
        HASH,
        LABEL,
        LABELS,
        HISTOGRAM
    }

    /** Labels are named as the keys of records are. A table only gains labels, so no column's name ever changes. */
    static List<MetricColumn> of(StreamSchema table) {
        Map<String, MetricColumn> columns = new LinkedHashMap<>();
        Stream.of(
                        TIME,
                        VALUE,
                        new MetricColumn("__hash__", Role.HASH, "", false),
                        new MetricColumn(Labels.NAME, Role.LABEL, Labels.NAME, false),
                        new MetricColumn("__labels__", Role.LABELS, "", true),
                        new MetricColumn("__histogram__", Role.HISTOGRAM, "", true))
                .forEach(own -> columns.put(own.name(), own));
        for (String label : table.columns().keySet()) {
            String name = Key.normalize(label);
            for (int number = 2; columns.containsKey(name); number++) {
                name = Key.normalize(label) + "_" + number;
            }
            columns.put(name, new MetricColumn(name, Role.LABEL, label, false));
        }
        return List.copyOf(columns.values());
    }

    Type type() {
        return switch (role) {
            case TIME -> TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
            case VALUE -> DoubleType.DOUBLE;
            case HASH -> BigintType.BIGINT;
            case LABEL, HISTOGRAM -> VarcharType.VARCHAR;
            case LABELS -> LABELS_TYPE;
        };
    }

    public ColumnMetadata metadata() {
        return ColumnMetadata.builder()
                .setName(name)
                .setType(type())
                .setHidden(hidden)
                .build();
    }

    @Override
    public String toString() {
        return name;
    }
}
