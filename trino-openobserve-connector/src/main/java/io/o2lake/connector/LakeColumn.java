package io.o2lake.connector;

import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.column.ColumnType;
import io.o2lake.lake.scan.Column;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.List;

public record LakeColumn(Column column) implements ColumnHandle {
    /** The one column of a table whose rows the connector counts. */
    static final LakeColumn COUNT = new LakeColumn(new Column("$count", ColumnType.BIGINT));

    /** A stream's columns, hidden ones included. */
    static List<LakeColumn> of(StreamSchema schema) {
        List<Column> columns = new ArrayList<>(List.of(Column.TIMESTAMP));
        schema.columns().forEach((name, type) -> columns.add(new Column(name, type)));
        columns.addAll(List.of(Column.SEQUENCE, Column.TEXT));
        return columns.stream().map(LakeColumn::new).toList();
    }

    boolean holdsTime() {
        return column.equals(Column.TIMESTAMP);
    }

    ColumnMetadata metadata() {
        Type type = holdsTime() ? Timestamps.TYPE : column.type().sqlType();
        boolean hidden = column.equals(Column.SEQUENCE) || column.equals(Column.TEXT);
        return ColumnMetadata.builder()
                .setName(column.name())
                .setType(type)
                .setHidden(hidden)
                .build();
    }

    @Override
    public String toString() {
        return column.name();
    }
}
