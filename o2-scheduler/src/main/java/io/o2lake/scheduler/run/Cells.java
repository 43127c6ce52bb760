package io.o2lake.scheduler.run;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import io.o2lake.gateway.sql.Sql;
import io.o2lake.promql.series.Floats;
import java.util.Collection;
import java.util.Map;
import java.util.OptionalDouble;

/** The values of a query's rows, whose columns an author may name in another case. */
public final class Cells {
    private static final int MAX_SHOWN_LENGTH = 2000;

    private Cells() {}

    static JsonNode get(ObjectNode row, String column) {
        return row.propertyStream()
                .filter(cell -> cell.getKey().equalsIgnoreCase(column))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Empty for a null. */
    static OptionalDouble number(ObjectNode row, String column) {
        JsonNode cell = get(row, column);
        if (cell.isMissingNode() || cell.isNumber() || cell.isBoolean()) {
            return cell.isMissingNode() ? OptionalDouble.empty() : OptionalDouble.of(cell.asDouble());
        }
        OptionalDouble number = Floats.parse(cell.asText());
        checkArgument(
                number.isPresent(),
                "The column %s holds '%s', which is no number",
                column,
                Ascii.truncate(text(cell), 100, "…"));
        return number;
    }

    public static String text(JsonNode cell) {
        return cell.isContainerNode() ? cell.toString() : cell.asText();
    }

    /** For a notice, which a stack trace would make too large for its destination. */
    static ObjectNode shortened(ObjectNode row) {
        row.properties().stream()
                .filter(cell -> text(cell.getValue()).length() > MAX_SHOWN_LENGTH)
                .forEach(cell ->
                        cell.setValue(TextNode.valueOf(Ascii.truncate(text(cell.getValue()), MAX_SHOWN_LENGTH, "…"))));
        return row;
    }

    /** A row leaves out its nulls, so a misspelled column would look like one without values. */
    static Sql requiring(Sql query, Collection<String> columns) {
        return Sql.of(
                "SELECT * FROM (?) WHERE ?",
                query,
                Sql.allOf(columns.stream()
                        .map(Sql::name)
                        .map(column -> Sql.of("true OR ? IS NULL", column))
                        .toList()));
    }
}
