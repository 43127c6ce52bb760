package io.o2lake.catalog;

import com.google.common.math.LongMath;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;

/**
 * The files of each stream. A file is staged before its first byte is written and published once it is durable. A
 * writer never deletes what it wrote, whatever the outcome: what stays staged is left to the clean-up.
 */
public final class FileList {
    /** The rows of one stream of one WAL whose {@code _seq} is above {@code after} and up to {@code through}. */
    public record WalRange(String walId, long after, long through) {}

    private final Database database;

    FileList(Database database) {
        this.database = database;
    }

    public void stage(Collection<FileKey> keys) {
        database.inTransaction(handle -> {
            PreparedBatch batch =
                    handle.prepareBatch("INSERT INTO staged_files (object_key, staged_at) VALUES (?, <now>)");
            keys.forEach(key -> batch.add(key.dataKey()));
            return batch.execute();
        });
    }

    /**
     * Publishes the files that hold exactly a range of a WAL. It does nothing and returns false if the lease is lost,
     * the watermark has moved, or the clean-up has claimed a file. After an exception, the watermark tells the outcome.
     */
    public boolean publish(long streamId, Lease lease, WalRange range, List<LakeFile> files) {
        return database.inTransaction(handle -> {
            if (!Wals.advance(handle, lease, streamId, range.after(), range.through()) || !unstage(handle, files)) {
                handle.rollback();
                return false;
            }
            insert(handle, streamId, nextVersion(handle, streamId), range, files);
            return true;
        });
    }

    private static boolean unstage(Handle handle, List<LakeFile> files) {
        return files.stream()
                .allMatch(file -> 1
                        == handle.execute(
                                "DELETE FROM staged_files WHERE object_key = ? AND NOT claimed",
                                file.key().dataKey()));
    }

    // The update also makes the changes of one stream's files commit in the order of their versions.
    private static long nextVersion(Handle handle, long streamId) {
        return handle.select(
                        "UPDATE streams SET files_version = files_version + 1 WHERE id = ? RETURNING files_version",
                        streamId)
                .mapTo(long.class)
                .one();
    }

    private static void insert(Handle handle, long streamId, long version, WalRange range, List<LakeFile> files) {
        PreparedBatch batch = handle.prepareBatch("""
                INSERT INTO file_list (org, stream, date, file, min_ts, max_ts, records, original_size, compressed_size,
                    index_size, updated_at, stream_id, added_version, wal_id, wal_through, bounds)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, <now>, ?, ?, ?, ?, ?)
                """);
        for (LakeFile file : files) {
            FileKey key = file.key();
            batch.add(
                    key.stream().org(),
                    key.stream().path(),
                    key.date(),
                    key.file(),
                    file.minMicros(),
                    file.maxMicros(),
                    file.records(),
                    file.originalBytes(),
                    file.dataBytes(),
                    file.sidecarBytes(),
                    streamId,
                    version,
                    range.walId(),
                    range.through(),
                    file.bounds());
        }
        batch.execute();
    }

    /** The files of a snapshot that overlap a time range, whose ends are inclusive. The newest come first. */
    public List<LakeFile> list(StreamSchema stream, long filesVersion, long minMicros, long maxMicros) {
        // A file lies within an hour, which bounds max_ts on both sides and so the part of the index that is read.
        String sql = """
                SELECT * FROM file_list
                WHERE stream_id = ? AND max_ts BETWEEN ? AND ? AND min_ts <= ?
                    AND added_version <= ? AND (removed_version IS NULL OR removed_version > ?)
                ORDER BY max_ts DESC
                """;
        long latestEnd = LongMath.saturatedAdd(maxMicros, FileKey.HOUR_MICROS);
        return database.call(handle -> files(
                stream.name(),
                handle.select(sql, stream.id(), minMicros, latestEnd, maxMicros, filesVersion, filesVersion)));
    }

    /** The files into which a range of a WAL was flushed. The range starts and ends at watermarks. */
    public List<LakeFile> flushed(StreamName stream, long streamId, WalRange range) {
        String sql =
                "SELECT * FROM file_list WHERE stream_id = ? AND wal_id = ? AND wal_through > ? AND wal_through <= ?";
        return database.call(
                handle -> files(stream, handle.select(sql, streamId, range.walId(), range.after(), range.through())));
    }

    private static List<LakeFile> files(StreamName stream, Query query) {
        return query.map((row, _) -> new LakeFile(
                        new FileKey(stream, row.getString("date"), row.getString("file")),
                        row.getLong("min_ts"),
                        row.getLong("max_ts"),
                        row.getLong("records"),
                        row.getLong("original_size"),
                        row.getLong("compressed_size"),
                        row.getLong("index_size"),
                        row.getString("bounds")))
                .list();
    }
}
