package io.o2lake.catalog;

import com.google.common.collect.ImmutableList;
import io.airlift.json.JsonCodec;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.record.StreamSettings;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** Organizations, their streams and those streams' schemas. */
public final class Streams {
    public static final int MAX_STREAMS = 10_000;

    private static final JsonCodec<Map<String, ColumnType>> COLUMNS =
            Json.compact().mapJsonCodec(String.class, ColumnType.class);
    private static final JsonCodec<StreamSettings> SETTINGS = Json.compact().jsonCodec(StreamSettings.class);
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Database database;

    Streams(Database database) {
        this.database = database;
    }

    public List<String> organizations() {
        return database.call(handle -> handle.createQuery("SELECT name FROM organizations ORDER BY name")
                .mapTo(String.class)
                .list());
    }

    public List<StreamName> names(String org) {
        return database.call(handle -> handle.select("SELECT org, name FROM streams WHERE org = ? ORDER BY name", org)
                .map((row, _) -> name(row))
                .list());
    }

    public List<StreamSchema> list(String org) {
        return database.call(handle -> handle.select("SELECT * FROM streams WHERE org = ? ORDER BY name", org)
                .map((row, _) -> schema(row))
                .list());
    }

    public Optional<StreamSchema> find(StreamName name) {
        return database.call(handle -> find(handle, name));
    }

    public Optional<StreamSchema> find(long id) {
        return database.call(handle -> one(handle.select("SELECT * FROM streams WHERE id = ?", id)));
    }

    private static Optional<StreamSchema> find(Handle handle, StreamName name) {
        return one(handle.select(
                "SELECT * FROM streams WHERE org = ? AND type = ? AND name = ?",
                name.org(),
                StreamName.TYPE,
                name.name()));
    }

    private static Optional<StreamSchema> one(Query query) {
        return query.map((row, _) -> schema(row)).findOne();
    }

    /** Creates the stream and its organization, unless they exist. */
    public StreamSchema findOrCreate(StreamName name) {
        return database.inTransaction(handle -> {
            // The update locks the organization, so that two creators cannot both take its last place.
            handle.execute(
                    "INSERT INTO organizations (name) VALUES (?) ON CONFLICT (name) DO UPDATE SET name = excluded.name",
                    name.org());
            return find(handle, name).orElseGet(() -> create(handle, name));
        });
    }

    private static StreamSchema create(Handle handle, StreamName name) {
        if (handle.select("SELECT count(*) FROM streams WHERE org = ?", name.org())
                        .mapTo(int.class)
                        .one()
                >= MAX_STREAMS) {
            throw new LimitExceededException(
                    "Organization %s has reached the limit of %s streams".formatted(name.org(), MAX_STREAMS));
        }
        StreamSchema stream =
                new StreamSchema(RANDOM.nextLong(1, Long.MAX_VALUE), name, 0, Map.of(), StreamSettings.DEFAULT);
        handle.execute(
                "INSERT INTO streams (id, org, type, name, columns, settings, schema_version, files_version) VALUES (?, ?, ?, ?, '{}', ?, 0, 0)",
                stream.id(),
                name.org(),
                StreamName.TYPE,
                name.name(),
                SETTINGS.toJson(stream.settings()));
        return stream;
    }

    /**
     * Adds and widens columns, and returns the current schema. That does not hold the columns if others have taken the
     * last free ones meanwhile.
     */
    public StreamSchema widen(long id, Map<String, ColumnType> incoming) {
        while (true) {
            StreamSchema current = find(id).orElseThrow();
            StreamSchema widened = current.widened(incoming);
            if (widened.version() == current.version() || replace(widened)) {
                return widened;
            }
        }
    }

    private boolean replace(StreamSchema next) {
        return database.call(handle -> 1
                == handle.execute(
                        "UPDATE streams SET columns = ?, schema_version = ? WHERE id = ? AND schema_version = ?",
                        COLUMNS.toJson(next.columns()),
                        next.version(),
                        next.id(),
                        next.version() - 1));
    }

    public Optional<Snapshot> snapshot(String org, String name) {
        // One statement sees one moment, at any isolation level.
        String sql = """
                SELECT s.*, m.stream_id, m.wal_id, m.published_through, w.ingester
                FROM streams s
                LEFT JOIN watermarks m ON m.stream_id = s.id AND m.registered
                LEFT JOIN wals w ON w.id = m.wal_id
                WHERE s.org = ? AND s.type = ? AND s.name = ?
                """;
        return database.call(handle -> handle.select(sql, org, StreamName.TYPE, name)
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
        return new StreamName(row.getString("org"), row.getString("name"));
    }

    private static StreamSchema schema(ResultSet row) throws SQLException {
        return new StreamSchema(
                row.getLong("id"),
                name(row),
                row.getInt("schema_version"),
                COLUMNS.fromJson(row.getString("columns")),
                SETTINGS.fromJson(row.getString("settings")));
    }
}
