package io.o2lake.catalog;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Fills an unattached catalog with what the store holds. Until {@link #finish}, no server starts on it. */
public final class Rebuild {
    /**
     * One stream as the store shows it.
     *
     * @param removed files to delete after the grace period, in this order
     * @param watermarks by WAL id
     */
    public record Found(
            StreamRecord stream,
            List<FileList.Entry> live,
            List<Removal> removed,
            Map<String, Long> watermarks,
            long lastOrdinal) {}

    public record Removal(LakeFile file, Removals.Kind kind) {}

    private final Database database;

    Rebuild(Database database) {
        this.database = database;
    }

    /** Replaces all streams and files, and attaches the catalog. Watermarks that it already has never fall. */
    public void finish(LakeSettings lake, List<Found> streams) {
        database.inTransaction(handle -> {
            List.of("nodes", "merge_jobs", "staged_files", "statements", "trace_indexes", "file_list", "streams")
                    .forEach(table -> handle.execute("DELETE FROM " + table));
            handle.execute("UPDATE watermarks SET registered = FALSE");
            handle.execute("UPDATE erasures SET lease_expires_at = 0");
            handle.execute("UPDATE wals SET lease_expires_at = 0, backlog = '{}'");
            streams.forEach(found -> insert(handle, found));
            return handle.execute(
                    "UPDATE lake SET id = ?, retention_days = ?, max_bytes = ?, version = ?, described_version = 0",
                    lake.id(),
                    lake.retentionDays(),
                    lake.maxBytes(),
                    lake.version() + 1);
        });
    }

    private static void insert(Handle handle, Found found) {
        long id = found.stream().schema().id();
        Streams.lockOrganization(handle, found.stream().schema().name().org());
        Streams.insert(handle, found.stream());
        handle.execute("UPDATE streams SET last_ordinal = ? WHERE id = ?", found.lastOrdinal(), id);

        List<LakeFile> live = found.live().stream().map(FileList.Entry::file).toList();
        Publications.insert(handle, id, 0, Optional.empty(), live);
        Publications.insert(
                handle,
                id,
                0,
                Optional.empty(),
                found.removed().stream().map(Removal::file).toList());
        MergeJobs.touch(handle, id, live);
        String named = " WHERE stream_id = ? AND max_ts = ? AND file = ?";
        for (FileList.Entry entry : found.live()) {
            if (entry.health() != FileHealth.SOUND) {
                handle.execute(
                        "UPDATE file_list SET health = ?" + named,
                        entry.health().name(),
                        id,
                        entry.file().maxMicros(),
                        entry.file().key().file());
            }
        }
        for (Removal removal : found.removed()) {
            handle.execute(
                    "UPDATE file_list SET " + Removals.REMOVE + named,
                    0,
                    removal.kind().name(),
                    id,
                    removal.file().maxMicros(),
                    removal.file().key().file());
        }

        found.watermarks().forEach((walId, through) -> {
            handle.execute(
                    "INSERT INTO wals (id, ingester, lease_holder, lease_expires_at, reported_at) VALUES (?, 'unknown', '', 0, 0) ON CONFLICT (id) DO NOTHING",
                    walId);
            handle.execute("""
                    INSERT INTO watermarks (stream_id, wal_id, published_through, registered) VALUES (?, ?, ?, FALSE)
                    ON CONFLICT (stream_id, wal_id) DO UPDATE SET published_through = <greatest>(watermarks.published_through, excluded.published_through)
                    """, id, walId, through);
        });
    }
}
