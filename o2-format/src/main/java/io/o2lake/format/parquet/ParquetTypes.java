package io.o2lake.format.parquet;

import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

final class ParquetTypes {
    private ParquetTypes() {}

    static PrimitiveType toParquet(String name, ColumnType type) {
        boolean required = name.equals(OwnColumns.TIMESTAMP) || name.equals(OwnColumns.SEQUENCE);
        PrimitiveTypeName primitive = switch (type) {
            case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
            case BIGINT, WIDE_BIGINT -> PrimitiveTypeName.INT64;
            case DOUBLE -> PrimitiveTypeName.DOUBLE;
            case VARCHAR -> PrimitiveTypeName.BINARY;
        };
        return Types.primitive(primitive, required ? Repetition.REQUIRED : Repetition.OPTIONAL)
                .as(type == ColumnType.VARCHAR ? LogicalTypeAnnotation.stringType() : null)
                .named(name);
    }

    static ColumnType fromParquet(PrimitiveType type) {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> ColumnType.BOOLEAN;
            case INT64 -> ColumnType.BIGINT;
            case DOUBLE -> ColumnType.DOUBLE;
            case BINARY -> ColumnType.VARCHAR;
            default -> throw new IllegalArgumentException("a data file has no column such as " + type);
        };
    }
}
