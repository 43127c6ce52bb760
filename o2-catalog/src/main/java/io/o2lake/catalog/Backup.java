package io.o2lake.catalog;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.google.common.base.Throwables;
import io.o2lake.format.UnreadableDataException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jdbi.v3.core.Handle;

/**
 * The whole catalog as gzipped lines of JSON, which either database can load: a header, for each table its
 * name and its rows, and an end mark.
 */
public final class Backup {
    private static final int VERSION = 1;
    private static final String FORMAT = "o2-catalog-backup";
    private static final String END = "end of backup";
    private static final int BATCH_ROWS = 1000;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Every table, each after those that it refers to. */
    static final List<String> TABLES = List.of(
            "lake",
            "organizations",
            "access_version",
            "accounts",
            "memberships",
            "streams",
            "metric_families",
            "metric_replicas",
            "views",
            "statements",
            "erasures",
            "file_list",
            "trace_indexes",
            "staged_files",
            "merge_jobs",
            "wals",
            "watermarks",
            "nodes",
            "node_certificates",
            "rules",
            "notice_settings",
            "deliveries",
            "rule_history");

    private final Database database;

    Backup(Database database) {
        this.database = database;
    }

    /** Writes one moment's state while the catalog is in use. */
    public void write(OutputStream out) throws IOException {
        try (SequenceWriter lines = JSON.writer().withRootValueSeparator("\n").writeValues(new GZIPOutputStream(out))) {
            lines.write(JSON.createObjectNode().put("format", FORMAT).put("version", VERSION));
            database.inSnapshot(handle -> {
                TABLES.forEach(table -> writeTable(handle, table, lines));
                return true;
            });
            // Closing finishes the gzip stream after a failure too, so its checksum cannot show that all tables are
            // there.
            lines.write(END);
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private static void writeTable(Handle handle, String table, SequenceWriter lines) {
        handle.select("SELECT * FROM " + table).setFetchSize(BATCH_ROWS).scanResultSet((results, _) -> {
            ResultSet rows = results.get();
            ResultSetMetaData columns = rows.getMetaData();

            try {
                lines.write(table);
                while (rows.next()) {
                    Map<String, Object> row = new LinkedHashMap<>();
                    for (int column = 1; column <= columns.getColumnCount(); column++) {
                        // SQLite gives booleans as numbers, which PostgreSQL would not take back.
                        boolean isFlag = columns.getColumnTypeName(column)
                                .toLowerCase(Locale.ROOT)
                                .startsWith("bool");
                        Object value = isFlag ? Boolean.valueOf(rows.getBoolean(column)) : rows.getObject(column);
                        if (value != null) {
                            row.put(columns.getColumnName(column), value);
                        }
                    }
                    lines.write(row);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return true;
        });
    }

    /** Loads a backup into an unattached catalog, whole or not at all. It stays unattached until it is rebuilt. */
    public void load(InputStream in, String name) throws IOException {
        try (MappingIterator<JsonNode> lines = JSON.readerFor(JsonNode.class).readValues(new GZIPInputStream(in))) {
            JsonNode header = lines.hasNextValue() ? lines.nextValue() : JSON.missingNode();
            if (!header.path("format").asText().equals(FORMAT)) {
                throw new UnreadableDataException(name + " is not a backup of a catalog");
            }
            UnreadableDataException.checkVersion(name, header.path("version").asInt(), VERSION);
            database.inTransaction(handle -> {
                TABLES.reversed().forEach(table -> handle.execute("DELETE FROM " + table));
                try {
                    loadRows(handle, lines);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return handle.execute("UPDATE lake SET described_version = ?", LakeRow.RESTORING_VERSION);
            });
        } catch (UnreadableDataException e) {
            throw e;
        } catch (IOException | UncheckedIOException e) {
            throw new UnreadableDataException(
                    "%s is damaged, or not a backup of a catalog: %s"
                            .formatted(name, Throwables.getRootCause(e).getMessage()),
                    e);
        }
    }

    private static void loadRows(Handle handle, MappingIterator<JsonNode> lines) throws IOException {
        String table = "";
        while (lines.hasNextValue()) {
            JsonNode line = lines.nextValue();
            if (line.isTextual()) {
                table = line.asText();
                continue;
            }
            Map<String, Object> row = new LinkedHashMap<>();
            line.forEachEntry((column, value) -> row.put(
                    column,
                    value.isTextual()
                            ? value.asText()
                            : value.isBoolean() ? value.asBoolean() : (Object) value.asLong()));
            if (!TABLES.contains(table) || !row.keySet().stream().allMatch(column -> column.matches("[a-z_]+"))) {
                throw new IOException("it has a table or column that no catalog has");
            }
            if (table.equals("file_list")) {
                // The database numbers these rows itself.
                row.remove("id");
            }
            handle.execute(
                    "INSERT INTO %s (%s) VALUES (%s)"
                            .formatted(
                                    table,
                                    String.join(", ", row.keySet()),
                                    String.join(", ", Collections.nCopies(row.size(), "?"))),
                    row.values().toArray());
        }
        if (!table.equals(END)) {
            throw new IOException("it is cut off");
        }
    }
}
