package io.o2lake.connector;

import static com.google.common.base.Preconditions.checkArgument;
import static io.o2lake.connector.LakeErrorCode.coded;

import com.google.common.collect.Maps;
import io.airlift.log.Logger;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.Streams;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.ColumnQuota;
import io.o2lake.format.record.Key;
import io.o2lake.lake.recovery.Descriptions;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnPosition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.CharType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Creates, changes and drops streams. */
interface StreamMetadata extends MetadataPart {
    @Override
    default Optional<Type> getSupportedType(ConnectorSession session, Map<String, Object> properties, Type type) {
        return Optional.ofNullable(
                switch (type) {
                    case TinyintType _, SmallintType _, IntegerType _ -> BigintType.BIGINT;
                    case RealType _ -> DoubleType.DOUBLE;
                    case VarcharType _, CharType _ -> VarcharType.VARCHAR;
                    case TimestampType _, TimestampWithTimeZoneType _, DateType _ -> LakeColumn.Time.TIMESTAMP.type();
                    default -> null;
                });
    }

    @Override
    default void createTable(ConnectorSession session, ConnectorTableMetadata table, SaveMode mode) {
        StreamSchema wanted = newStream(session, table, mode == SaveMode.REPLACE);
        if (coded(() -> lake().catalog().streams().findOrCreate(wanted)).id() == wanted.id()) {
            describe(wanted);
        } else if (mode == SaveMode.FAIL) {
            throw new TrinoException(
                    StandardErrorCode.ALREADY_EXISTS, "The stream %s exists already".formatted(wanted.name()));
        }
    }

    /** The stream that a statement asks for, which is not in the catalog yet. */
    default StreamSchema newStream(ConnectorSession session, ConnectorTableMetadata table, boolean replace) {
        StreamName name = creatable(session, table.getTable());
        if (replace) {
            throw new TrinoException(
                    StandardErrorCode.NOT_SUPPORTED, "This connector does not support replacing tables");
        }
        if (table.getComment().isPresent()) {
            throw new TrinoException(
                    StandardErrorCode.NOT_SUPPORTED,
                    "This connector does not support creating tables with table comment");
        }
        return TableProperties.apply(
                withColumns(Streams.newStream(name), table.getColumns()),
                Maps.transformValues(table.getProperties(), Optional::of));
    }

    @Override
    default void addColumn(
            ConnectorSession session, ConnectorTableHandle table, ColumnMetadata column, ColumnPosition position) {
        if (!(position instanceof ColumnPosition.Last)) {
            throw new TrinoException(StandardErrorCode.NOT_SUPPORTED, "A stream's new column comes last");
        }
        change(session, table, stream -> withColumns(stream, List.of(column)));
    }

    @Override
    default void setTableProperties(
            ConnectorSession session, ConnectorTableHandle table, Map<String, Optional<Object>> properties) {
        change(session, table, stream -> TableProperties.apply(stream, properties));
    }

    @Override
    default void dropTable(ConnectorSession session, ConnectorTableHandle table) {
        StreamSchema stream = permitted(session, Right.EDIT, table);
        LakeErrorCode.run(() -> lake().catalog().streams().delete(stream.id()));
        describe(stream);
    }

    private void change(ConnectorSession session, ConnectorTableHandle table, UnaryOperator<StreamSchema> change) {
        long id = permitted(session, Right.EDIT, table).id();
        describe(coded(() -> lake().catalog().streams().update(id, change)));
    }

    default void describe(StreamSchema stream) {
        new Descriptions(lake())
                .tryDescribe(stream.id())
                .ifPresent(failure -> Logger.get(StreamMetadata.class)
                        .warn("The store will record a change to %s later: %s", stream.name(), failure));
    }

    private static StreamSchema withColumns(StreamSchema stream, List<ColumnMetadata> columns) {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        columns.forEach(column -> types.put(
                column.getName(), LakeErrorCode.refusing(StandardErrorCode.NOT_SUPPORTED, () -> storedType(column))));
        StreamSchema wider = stream.admitting(types);
        if (!wider.holds(types)) {
            throw new TrinoException(
                    StandardErrorCode.NOT_SUPPORTED,
                    "A stream has at most %s columns, and only its defined_schema_fields if it has any"
                            .formatted(ColumnQuota.MAX_COLUMNS));
        }
        return wider;
    }

    private static ColumnType storedType(ColumnMetadata column) {
        String name = column.getName();
        Type type = column.getType();
        checkArgument(column.getComment().isEmpty(), "This connector does not support columns with comments");
        checkArgument(
                name.equals(Key.normalize(name)),
                "A column's name has only letters, digits and underscores: write %s",
                Key.normalize(name));
        if (name.equals(OwnColumns.TIMESTAMP)) {
            checkArgument(
                    type.equals(LakeColumn.Time.TIMESTAMP.type()),
                    "Column _timestamp must be a timestamp, not %s",
                    type);
            return ColumnType.BIGINT;
        }
        if (name.equals(OwnColumns.OVERFLOW) || name.equals(OwnColumns.TIMESTAMP_RAW)) {
            checkArgument(type.equals(VarcharType.VARCHAR), "Column %s must be varchar", name);
        } else {
            ColumnQuota.checkName(name);
        }
        return Stream.of(ColumnType.values())
                .filter(stored -> stored.sqlType().equals(type))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "Column %s cannot be %s: cast it to varchar, bigint, double or boolean. Only _timestamp is a timestamp"
                                .formatted(name, type)));
    }
}
