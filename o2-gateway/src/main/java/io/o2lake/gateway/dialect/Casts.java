package io.o2lake.gateway.dialect;

import io.o2lake.gateway.sql.Sql;
import java.util.Locale;
import net.sf.jsqlparser.statement.create.table.ColDataType;

/** Casts, by PostgreSQL's names of types. */
final class Casts {
    private Casts() {}

    static Value cast(Value value, ColDataType type, boolean orNull) {
        String name = type.toString().toLowerCase(Locale.ROOT).replaceAll("\\s*\\([\\d, ]*\\)", "");
        return switch (name) {
            case "text", "varchar", "string", "char", "character varying" -> value.asText();
            case "int", "integer", "bigint", "smallint", "tinyint", "int2", "int4", "int8", "bigint unsigned" ->
                // DataFusion cuts a fraction off, where Trino would round.
                to(
                        Kind.INTEGER,
                        Sql.of("bigint"),
                        value.kind() == Kind.FRACTION
                                ? Value.of(Kind.FRACTION, "truncate(?)", value)
                                : value.asNumber(),
                        orNull);
            case "float", "double", "double precision", "real", "float4", "float8", "numeric", "decimal" -> {
                Value number = to(Kind.FRACTION, Sql.of("double"), value.asNumber(), orNull);
                yield type.getScale() == null
                        ? number
                        : Value.of(Kind.FRACTION, "round(?, ?)", number, Value.integer(type.getScale()));
            }
            case "bool", "boolean" -> to(Kind.BOOLEAN, Sql.of("boolean"), value, orNull);
            case "timestamp", "timestamptz", "datetime", "timestamp with time zone", "timestamp without time zone" ->
                orNull ? Value.of(Kind.TIMESTAMP, "try(?)", value.asTime()) : value.asTime();
            case "date" -> to(Kind.UNKNOWN, Sql.of("date"), value.kind() == Kind.TEXT ? value : value.asTime(), orNull);
            case "interval" -> Times.interval(value.constant("An interval"));
            default -> throw Parser.unsupported("a cast to " + type);
        };
    }

    private static Value to(Kind kind, Sql type, Value value, boolean orNull) {
        return Value.of(
                kind,
                orNull ? Sql.of("TRY_CAST(? AS ?)", value.sql(), type) : Sql.of("CAST(? AS ?)", value.sql(), type));
    }
}
