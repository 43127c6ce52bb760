package io.o2lake.cli.client;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.o2lake.cli.Printable;
import io.o2lake.cli.TablePrinter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** How {@code o2 sql} prints rows. Neither form lets a value send control characters to the terminal. */
enum ResultFormat {
    TABLE {
        @Override
        void write(ResultSet rows, Writer out) throws SQLException, IOException {
            List<String> names = names(rows.getMetaData());
            List<List<String>> first = new ArrayList<>();
            boolean more = rows.next();
            for (; more && first.size() < MEASURED_ROWS; more = rows.next()) {
                first.add(cells(rows, names.size()));
            }
            TablePrinter table = TablePrinter.print(names, first, out);
            for (; more; more = rows.next()) {
                table.add(cells(rows, names.size()));
            }
        }
    },
    JSON {
        @Override
        void write(ResultSet rows, Writer out) throws SQLException, IOException {
            List<String> names = names(rows.getMetaData());
            while (rows.next()) {
                StringWriter line = new StringWriter();
                try (JsonGenerator json = JSON_FACTORY.createGenerator(line)) {
                    json.writeStartObject();
                    for (int column = 1; column <= names.size(); column++) {
                        json.writeFieldName(names.get(column - 1));
                        Object value = rows.getObject(column);
                        json.writeObject(
                                value instanceof Number || value instanceof Boolean ? value : rows.getString(column));
                    }
                    json.writeEndObject();
                }
                // JSON itself escapes only the control characters below the space.
                out.append(Printable.of(line.toString())).append('\n');
            }
        }
    };

    private static final JsonFactory JSON_FACTORY = new JsonFactory();
    private static final int MEASURED_ROWS = 1000;

    abstract void write(ResultSet rows, Writer out) throws SQLException, IOException;

    private static List<String> names(ResultSetMetaData columns) throws SQLException {
        List<String> names = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            names.add(columns.getColumnLabel(column));
        }
        return names;
    }

    private static List<String> cells(ResultSet row, int count) throws SQLException {
        List<String> cells = new ArrayList<>();
        for (int column = 1; column <= count; column++) {
            cells.add(requireNonNullElse(row.getString(column), "NULL"));
        }
        return cells;
    }
}
