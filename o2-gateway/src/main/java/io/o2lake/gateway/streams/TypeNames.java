package io.o2lake.gateway.streams;

import io.o2lake.format.column.ColumnType;
import java.util.Arrays;

/** Column types under OpenObserve's names, which are Arrow's. SQL's names are read too. */
final class TypeNames {
    private TypeNames() {}

    static String of(ColumnType type) {
        return switch (type) {
            case BOOLEAN -> "Boolean";
            case BIGINT, WIDE_BIGINT -> "Int64";
            case DOUBLE -> "Float64";
            case VARCHAR -> "Utf8";
        };
    }

    static ColumnType parse(String name) {
        return Arrays.stream(ColumnType.values())
                .filter(type -> name.equalsIgnoreCase(of(type))
                        || name.equalsIgnoreCase(type.sqlType().getDisplayName()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no type '%s': use Utf8, Int64, Float64 or Boolean".formatted(name)));
    }
}
