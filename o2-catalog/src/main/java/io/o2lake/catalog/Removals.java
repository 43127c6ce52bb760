package io.o2lake.catalog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.o2lake.format.samples.MetricId;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * Takes files out of the lake. A removed file keeps its row, and so stays readable by older snapshots, until it is
 * <em>purged</em>. Every step here is safe to repeat, and for several compactors to take at once.
 */
public final class Removals {
    public static final long DAY_MICROS = 24 * FileKey.HOUR_MICROS;

    static final String REMOVE = "deleted = TRUE, updated_at = <now>, removed_version = ?, removal = ?";
    // A file of samples stays as long as any metric does. Merges take the others out of it.
    private static final String EXPIRY = """
        <now> - <greatest>(
            coalesce(nullif(s.retention_days, 0), (SELECT retention_days FROM lake)),
            CASE WHEN s.type = 'metrics' AND s.name = '%s'
                THEN (SELECT coalesce(max(retention_days), 0) FROM streams WHERE org = s.org AND %s AND NOT deleted)
                ELSE 0 END) *\s""".formatted(MetricId.SAMPLES_STREAM, MetricTables.HAS_RULE) + DAY_MICROS;

    /** Why a file was removed. */
    public enum Kind {
        REPLACED,
        EXPIRED,
        /** Expired, and the store has a marker that says so. */
        MARKED,
        /** With its stream. */
        DROPPED
    }

    public record Removed(long id, long streamId, long version, Kind kind, FileKey key) {}

    private final Database database;

    Removals(Database database) {
        this.database = database;
    }

    /** The catalog's clock. */
    public long nowMicros() {
        return database.number("SELECT <now>");
    }

    /** Removes the files whose rows are all past their stream's retention, and counts them. */
    public int expireByAge() {
        List<Long> streams = database.list(
                row -> row.getLong(1),
                "SELECT id FROM streams s WHERE EXISTS (SELECT 1 FROM file_list f WHERE f.stream_id = s.id AND NOT f.deleted AND f.max_ts < "
                        + EXPIRY + ")");
        // The retention is read again under the stream's lock: it may have been lengthened meanwhile.
        return streams.stream()
                .mapToInt(id -> expire(
                        id,
                        handle -> handle.select("SELECT " + EXPIRY + " FROM streams s WHERE id = ?", id)
                                .mapTo(long.class)
                                .one()))
                .sum();
    }

    /** Removes the oldest files of all streams until the rest fit under the lake's cap, and counts them. */
    public int expireBySize() {
        LakeSettings lake = new LakeRow(database).settings();
        if (lake.maxBytes() == 0) {
            return 0;
        }
        long cutoff = cutoffForSize(lake.maxBytes());
        List<Long> streams = database.list(
                row -> row.getLong(1),
                "SELECT id FROM streams s WHERE EXISTS (SELECT 1 FROM file_list f WHERE f.stream_id = s.id AND NOT f.deleted AND f.max_ts < ?)",
                cutoff);
        return streams.stream()
                .mapToInt(id -> expire(
                        id,
                        handle -> handle.select("SELECT max_bytes FROM lake")
                                                .mapTo(long.class)
                                                .one()
                                        == lake.maxBytes()
                                ? cutoff
                                : 0))
                .sum();
    }

    /** The earliest time such that the files that reach it fit in so many bytes. */
    public long cutoffForSize(long maxBytes) {
        return database.number("""
                SELECT coalesce(max(max_ts) + 1, 0)
                FROM (SELECT max_ts, sum(compressed_size + index_size) OVER (ORDER BY max_ts DESC) AS kept FROM file_list WHERE NOT deleted) sizes
                WHERE kept > ?
                """, maxBytes);
    }

    private int expire(long streamId, ToLongFunction<Handle> cutoff) {
        return database.inTransaction(handle -> Publications.nextVersion(handle, streamId)
                .map(version -> {
                    // Once a change of the lake's settings has returned, nothing expires by the old ones.
                    handle.execute("UPDATE lake SET version = version");
                    return handle.execute(
                            "UPDATE file_list SET " + REMOVE + " WHERE stream_id = ? AND max_ts < ? AND NOT deleted",
                            version,
                            Kind.EXPIRED.name(),
                            streamId,
                            cutoff.applyAsLong(handle));
                })
                .orElse(0));
    }

    /** Removes files of samples in which no metric is to be kept. */
    public void expire(long streamId, List<LakeFile> files) {
        database.commitIf(handle -> Publications.nextVersion(handle, streamId)
                .map(version -> {
                    files.forEach(file -> handle.execute(
                            "UPDATE file_list SET " + REMOVE
                                    + " WHERE stream_id = ? AND max_ts = ? AND file = ? AND NOT deleted",
                            version,
                            Kind.EXPIRED.name(),
                            streamId,
                            file.maxMicros(),
                            file.key().file()));
                    return true;
                })
                .isPresent());
    }

    /** Expired files of which the store does not know yet. */
    public List<Removed> unmarked(int limit) {
        return database.list(
                Removals::removed,
                "SELECT * FROM file_list WHERE deleted AND removal = 'EXPIRED' ORDER BY updated_at, id LIMIT ?",
                limit);
    }

    public void markAll(List<Removed> files) {
        forEach(files, "UPDATE file_list SET removal = 'MARKED' WHERE id = ? AND removal = 'EXPIRED'");
    }

    /**
     * The files that were removed longer ago than the grace, in the order of their removal. Those of a deleted stream
     * have no grace, once the store knows that it is deleted.
     */
    public List<Removed> due(Duration grace, int limit) {
        return database.list(Removals::removed, """
                SELECT f.* FROM file_list f JOIN streams s ON s.id = f.stream_id
                WHERE f.deleted AND (f.updated_at <= <now> - ? OR (s.deleted AND s.described_version = s.schema_version))
                ORDER BY f.updated_at, f.id LIMIT ?
                """, Database.micros(grace), limit);
    }

    /** Forgets files whose objects are deleted. Snapshots that had them fail from here on, and so miss nothing silently. */
    public void purge(List<Removed> files) {
        files.stream()
                .collect(toMap(Removed::streamId, Removed::version, Math::max))
                .forEach((streamId, version) -> database.update(
                        "UPDATE streams SET purged_version = <greatest>(purged_version, ?) WHERE id = ?",
                        version,
                        streamId));
        forEach(files, "DELETE FROM file_list WHERE id = ? AND deleted");
    }

    private void forEach(List<Removed> files, String sql) {
        for (List<Removed> ofStream :
                files.stream().collect(groupingBy(Removed::streamId)).values()) {
            database.inTransaction(handle -> {
                Publications.lockStream(handle, ofStream.getFirst().streamId());
                PreparedBatch batch = handle.prepareBatch(sql);
                ofStream.forEach(file -> batch.add(file.id()));
                return batch.execute();
            });
        }
    }

    private static Removed removed(ResultSet row) throws SQLException {
        return new Removed(
                row.getLong("id"),
                row.getLong("stream_id"),
                row.getLong("removed_version"),
                Kind.valueOf(row.getString("removal")),
                FileList.key(row));
    }
}
