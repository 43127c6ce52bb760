package io.o2lake.catalog;

import com.google.common.collect.ImmutableList;
import io.airlift.json.JsonCodec;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.record.SpanColumns;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.format.samples.MetricId;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;

/** Organizations, their streams and those streams' schemas and settings. */
public final class Streams {
    public static final int MAX_STREAMS = 10_000;

    private static final JsonCodec<Map<String, ColumnType>> COLUMNS =
            Json.compact().mapJsonCodec(String.class, ColumnType.class);
    private static final JsonCodec<StreamSettings> SETTINGS = Json.compact().jsonCodec(StreamSettings.class);
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final String NAMED = "s.org = ? AND s.type = ? AND s.name = ? AND NOT s.deleted";

    private final Database database;

    Streams(Database database) {
        this.database = database;
    }

    public List<String> organizations() {
        return database.list(row -> row.getString(1), "SELECT name FROM organizations ORDER BY name");
    }

    /** The streams of an SQL schema, which for logs is the organization's name. */
    public List<StreamName> names(String schema) {
        return inSchema(Streams::name, "org, type, name", schema);
    }

    public List<StreamSchema> list(String schema) {
        return inSchema(Streams::schema, "*", schema);
    }

    private <T> List<T> inSchema(Database.RowReader<T> reader, String columns, String schema) {
        return database.list(
                reader,
                "SELECT " + columns + " FROM streams WHERE org = ? AND type = ? AND NOT deleted ORDER BY name",
                StreamType.organizationOf(schema),
                StreamType.ofSchema(schema).toString());
    }

    /** Of all organizations, deleted ones included. */
    public List<StreamRecord> records() {
        return database.list(Streams::record, "SELECT * FROM streams ORDER BY org, name");
    }

    public Optional<StreamSchema> find(StreamName name) {
        return database.call(handle -> find(handle, name));
    }

    public Optional<StreamRecord> find(long id) {
        return database.find(Streams::record, "SELECT * FROM streams WHERE id = ?", id);
    }

    static Optional<StreamSchema> find(Handle handle, StreamName name) {
        return handle.select(
                        "SELECT * FROM streams s WHERE " + NAMED,
                        name.org(),
                        name.type().toString(),
                        name.name())
                .map((row, _) -> schema(row))
                .findOne();
    }

    public StreamHead head(StreamName name, String walId) {
        return database.findOften(
                        row -> new StreamHead(row.getLong(1), row.getInt(2), row.getInt(3), row.getBoolean(4)),
                        "SELECT s.id, s.schema_version, l.retention_days, m.registered FROM lake l LEFT JOIN streams s ON "
                                + NAMED + " LEFT JOIN watermarks m ON m.stream_id = s.id AND m.wal_id = ?",
                        name.org(),
                        name.type().toString(),
                        name.name(),
                        walId)
                .orElseThrow();
    }

    /** Creates the stream and its organization, unless they exist. */
    public StreamSchema findOrCreate(StreamName name) {
        return findOrCreate(newStream(name));
    }

    /** A stream that is in no catalog yet. */
    public static StreamSchema newStream(StreamName name) {
        Map<String, ColumnType> columns = name.type() == StreamType.TRACES ? SpanColumns.TYPES : Map.of();
        return new StreamSchema(RANDOM.nextLong(1, Long.MAX_VALUE), name, 0, columns, StreamSettings.DEFAULT);
    }

    /** Returns the stream that has the name, which is the given one if there was none. */
    public StreamSchema findOrCreate(StreamSchema stream) {
        return database.inTransaction(handle -> findOrCreate(handle, stream));
    }

    static StreamSchema findOrCreate(Handle handle, StreamSchema stream) {
        StreamName name = stream.name();
        lockOrganization(handle, name.org());
        return find(handle, name).orElseGet(() -> {
            if (!name.holdsSamples()
                    && handle.select(
                                            "SELECT count(*) FROM streams WHERE org = ? AND type IN ('logs', 'traces') AND NOT deleted",
                                            name.org())
                                    .mapTo(int.class)
                                    .one()
                            >= MAX_STREAMS) {
                throw new LimitExceededException(
                        "Organization %s has reached the limit of %s streams".formatted(name.org(), MAX_STREAMS));
            }
            if (Views.exists(handle, name)) {
                throw new LimitExceededException("%s is a view, so no stream can have that name".formatted(name));
            }
            insert(handle, new StreamRecord(stream, false));
            return stream;
        });
    }

    /**
     * Creates it if need be. The lock keeps two creators of streams from both taking its last place. Setting the key, even
     * to itself, would also hold up PostgreSQL's check of that key whenever a transaction changes a stream twice.
     */
    static void lockOrganization(Handle handle, String org) {
        handle.execute(
                "INSERT INTO organizations (name) VALUES (?) ON CONFLICT (name) DO UPDATE SET label = organizations.label",
                org);
    }

    static void insert(Handle handle, StreamRecord record) {
        StreamSchema stream = record.schema();
        handle.execute(
                "INSERT INTO streams (id, org, type, name, deleted, columns, settings, retention_days, schema_version) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                stream.id(),
                stream.name().org(),
                stream.name().type().toString(),
                stream.name().name(),
                record.deleted(),
                COLUMNS.toJson(stream.columns()),
                SETTINGS.toJson(stream.settings()),
                stream.settings().retentionDays(),
                stream.version());
    }

    /**
     * Applies a change to the stream's current schema, again if another change comes between, and returns the result.
     * A change gives either the same version or the next.
     */
    public StreamSchema update(long id, UnaryOperator<StreamSchema> change) {
        while (true) {
            StreamSchema current = find(id).orElseThrow().schema();
            StreamSchema next = change.apply(current);
            if (next.version() == current.version()
                    || 1
                            == database.update(
                                    "UPDATE streams SET columns = ?, settings = ?, retention_days = ?, schema_version = ? WHERE id = ? AND schema_version = ?",
                                    COLUMNS.toJson(next.columns()),
                                    SETTINGS.toJson(next.settings()),
                                    next.settings().retentionDays(),
                                    next.version(),
                                    id,
                                    current.version())) {
                return next;
            }
        }
    }

    /** Frees the name at once, and leaves the files to the compactor. Rows that are not yet published never will be. */
    public void delete(long id) {
        database.commitIf(handle -> Publications.nextVersion(handle, id)
                .map(version -> {
                    handle.execute(
                            "UPDATE streams SET deleted = TRUE, schema_version = schema_version + 1 WHERE id = ?", id);
                    handle.execute("DELETE FROM merge_jobs WHERE stream_id = ?", id);
                    return handle.execute(
                            "UPDATE file_list SET " + Removals.REMOVE + " WHERE stream_id = ? AND NOT deleted",
                            version,
                            Removals.Kind.DROPPED.name(),
                            id);
                })
                .isPresent());
    }

    /** The streams of which the store lacks the current version. A metric needs none until it has a rule. */
    public List<StreamRecord> undescribed() {
        return database.list(
                Streams::record,
                "SELECT * FROM streams WHERE described_version < schema_version AND (type != 'metrics' OR described_version >= 0 OR name = ? OR ("
                        + MetricTables.HAS_RULE + "))",
                MetricId.SAMPLES_STREAM);
    }

    public void markDescribed(StreamSchema stream) {
        database.update(
                "UPDATE streams SET described_version = <greatest>(described_version, ?) WHERE id = ?",
                stream.version(),
                stream.id());
    }

    public Optional<Snapshot> snapshot(String schema, String name) {
        // One statement sees one moment, at any isolation level.
        String sql = """
                SELECT s.*, m.stream_id, m.wal_id, m.published_through, w.ingester
                FROM streams s
                LEFT JOIN watermarks m ON m.stream_id = s.id AND m.registered
                LEFT JOIN wals w ON w.id = m.wal_id
                WHERE\s""" + NAMED;
        return database.call(handle -> handle.select(
                        sql,
                        StreamType.organizationOf(schema),
                        StreamType.ofSchema(schema).toString(),
                        name)
                .scanResultSet((results, _) -> readSnapshot(results.get())));
    }

    private static Optional<Snapshot> readSnapshot(ResultSet rows) throws SQLException {
        if (!rows.next()) {
            return Optional.empty();
        }
        StreamSchema schema = schema(rows);
        long filesVersion = rows.getLong("files_version");
        ImmutableList.Builder<Watermark> watermarks = ImmutableList.builder();
        do {
            if (rows.getString("wal_id") != null) {
                watermarks.add(Wals.watermark(rows));
            }
        } while (rows.next());
        return Optional.of(new Snapshot(schema, filesVersion, watermarks.build()));
    }

    private static StreamName name(ResultSet row) throws SQLException {
        return new StreamName(row.getString("org"), StreamType.parse(row.getString("type")), row.getString("name"));
    }

    private static StreamRecord record(ResultSet row) throws SQLException {
        return new StreamRecord(schema(row), row.getBoolean("deleted"));
    }

    static StreamSchema schema(ResultSet row) throws SQLException {
        return new StreamSchema(
                row.getLong("id"),
                name(row),
                row.getInt("schema_version"),
                COLUMNS.fromJson(row.getString("columns")),
                SETTINGS.fromJson(row.getString("settings")));
    }
}
