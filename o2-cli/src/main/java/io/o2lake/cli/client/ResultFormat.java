package io.o2lake.cli.client;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** How {@code o2 sql} prints rows. Neither form lets a value send control characters to the terminal. */
enum ResultFormat {
    TABLE {
        @Override
        void write(ResultSet rows, Writer out) throws SQLException, IOException {
            List<String> names = names(rows.getMetaData());
            List<List<String>> first = new ArrayList<>(List.of(Lists.transform(names, ResultFormat::printable)));
            boolean more = rows.next();
            for (; more && first.size() <= MEASURED_ROWS; more = rows.next()) {
                first.add(cells(rows, names.size()));
            }
            int[] widths = IntStream.range(0, names.size())
                    .map(column -> first.stream()
                            .mapToInt(row -> Math.min(row.get(column).length(), MAX_PADDING))
                            .max()
                            .orElse(0))
                    .toArray();
            first.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
            for (List<String> row : first) {
                writeRow(row, widths, out);
            }
            for (; more; more = rows.next()) {
                writeRow(cells(rows, names.size()), widths, out);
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
                out.append(printable(line.toString())).append('\n');
            }
        }
    };

    private static final JsonFactory JSON_FACTORY = new JsonFactory();
    private static final int MEASURED_ROWS = 1000;
    private static final int MAX_PADDING = 80;
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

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
            cells.add(printable(requireNonNullElse(row.getString(column), "NULL")));
        }
        return cells;
    }

    /** Line breaks and tabs stay, so that stack traces and plans read as they should. */
    static String printable(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> "\n\t".contains(found.group())
                        ? found.group()
                        : "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }

    private static void writeRow(List<String> cells, int[] widths, Writer out) throws IOException {
        for (int column = 0; column < widths.length - 1; column++) {
            out.append(Strings.padEnd(cells.get(column), widths[column], ' ')).append("  ");
        }
        out.append(cells.getLast()).append('\n');
    }
}
