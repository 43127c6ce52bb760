package io.o2lake.catalog;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * Adds files. A file is staged before its first byte is written and published once it is durable. A writer never
 * deletes what it wrote, whatever the outcome: what stays staged is left to the clean-up.
 *
 * <p>Staging gives an <em>ordinal</em>, which rises along a stream and goes into the files' footers. Only a lease's
 * holder gets one, so of two files with the same rows, the one with the lower ordinal can no longer be published.
 */
public final class Publications {
    private final Database database;

    Publications(Database database) {
        this.database = database;
    }

    /** Stages the files of a flush, in the order of their writing. Empty if the lease is lost or the watermark has moved. */
    public OptionalLong stage(long streamId, Lease lease, WalRange range, List<FileKey> keys) {
        return database.inTransaction(handle -> Wals.advance(handle, lease, streamId, range.after(), range.after())
                ? stage(handle, streamId, keys)
                : OptionalLong.empty());
    }

    /** Stages the output of a merge. Empty if the lease is lost. */
    public OptionalLong stage(MergeJob job, FileKey key) {
        return database.inTransaction(handle -> {
            lockStream(handle, job.streamId());
            return MergeJobs.holds(handle, job) ? stage(handle, job.streamId(), List.of(key)) : OptionalLong.empty();
        });
    }

    private static OptionalLong stage(Handle handle, long streamId, List<FileKey> keys) {
        long ordinal = nextOrdinal(handle, streamId).orElseThrow();
        record(handle, ordinal, keys, "");
        return OptionalLong.of(ordinal);
    }

    /** Empty if the catalog does not have the stream. */
    static Optional<Long> nextOrdinal(Handle handle, long streamId) {
        return handle.select(
                        "UPDATE streams SET last_ordinal = <greatest>(last_ordinal + 1, <now>) WHERE id = ? RETURNING last_ordinal",
                        streamId)
                .mapTo(Long.class)
                .findOne();
    }

    /** {@code statement} is empty for a flush or a merge. */
    static void record(Handle handle, long ordinal, List<FileKey> keys, String statement) {
        PreparedBatch batch = handle.prepareBatch(
                "INSERT INTO staged_files (object_key, staged_at, position, statement_id) VALUES (?, ?, ?, nullif(?, ''))");
        for (int position = 0; position < keys.size(); position++) {
            batch.add(keys.get(position).dataKey(), ordinal, position, statement);
        }
        batch.execute();
    }

    /**
     * Publishes the files that hold exactly a range of a WAL; of a deleted stream, only the watermark moves. It does
     * nothing and returns false if the lease is lost, the watermark has moved, or the clean-up has claimed a file.
     * After an exception, the watermark tells the outcome.
     */
    public boolean publish(long streamId, Lease lease, WalRange range, List<LakeFile> files) {
        return database.commitIf(handle -> {
            if (!Wals.advance(handle, lease, streamId, range.after(), range.through())) {
                return false;
            }
            Optional<Long> version = nextVersion(handle, streamId);
            version.ifPresent(next -> {
                insert(handle, streamId, next, Optional.of(range), files);
                MergeJobs.touch(handle, streamId, files);
            });
            return version.isEmpty() || unstage(handle, files);
        });
    }

    /**
     * Replaces files with the one that holds their rows. It does nothing and returns false if the lease is lost, an
     * input is no longer live, or the clean-up has claimed the output.
     */
    public boolean swap(MergeJob job, List<LakeFile> inputs, LakeFile output) {

        return database.commitIf(handle -> {
            Optional<Long> version = nextVersion(handle, job.streamId());
            version.ifPresent(next -> insert(handle, job.streamId(), next, Optional.empty(), List.of(output)));
            return version.isPresent()
                    && MergeJobs.holds(handle, job)
                    && unstage(handle, List.of(output))
                    && inputs.stream()
                            .allMatch(input ->
                                    remove(handle, job.streamId(), version.get(), Removals.Kind.REPLACED, input));
        });
    }

    /** False if the file is no longer live. */
    static boolean remove(Handle handle, long streamId, long version, Removals.Kind kind, LakeFile file) {
        return 1
                == handle.execute(
                        "UPDATE file_list SET " + Removals.REMOVE
                                + " WHERE stream_id = ? AND max_ts = ? AND file = ? AND NOT deleted",
                        version,
                        kind.name(),
                        streamId,
                        file.maxMicros(),
                        file.key().file());
    }

    /** An abandoned upload has the time 0. */
    static boolean unstage(Handle handle, List<LakeFile> files) {
        return files.stream()
                .allMatch(file -> 1
                        == handle.execute(
                                "DELETE FROM staged_files WHERE object_key = ? AND NOT claimed AND staged_at > 0",
                                file.key().dataKey()));
    }

    static void lockStream(Handle handle, long streamId) {
        handle.execute("UPDATE streams SET files_version = files_version WHERE id = ?", streamId);
    }

    /** Empty if the stream is deleted. It locks the stream, so that changes commit in the order of their versions. */
    static Optional<Long> nextVersion(Handle handle, long streamId) {
        return handle.select(
                        "UPDATE streams SET files_version = files_version + 1 WHERE id = ? AND NOT deleted RETURNING files_version",
                        streamId)
                .mapTo(Long.class)
                .findOne();
    }

    static void insert(Handle handle, long streamId, long version, Optional<WalRange> flush, List<LakeFile> files) {
        PreparedBatch batch = handle.prepareBatch("""
                INSERT INTO file_list (org, stream, date, file, min_ts, max_ts, records, original_size, compressed_size,
                    index_size, updated_at, stream_id, added_version, wal_id, wal_through, bounds)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, <now>, ?, ?, nullif(?, ''), nullif(?, 0), ?)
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
                    flush.map(WalRange::walId).orElse(""),
                    flush.map(WalRange::through).orElse(0L),
                    file.bounds());
        }
        batch.execute();
    }

    /**
     * Claims uploads that were staged longer ago than the timeout, as was the last of their statement; none of them can be published after this. They come
     * in the reverse order of their writing, in which they must be deleted.
     */
    public List<FileKey> claimAbandoned(Duration timeout, int limit) {
        // A flush's rows are locked in the order in which its publication takes them, or the two could deadlock.
        database.update("""
                UPDATE staged_files SET claimed = TRUE WHERE object_key IN (
                    SELECT object_key FROM staged_files WHERE NOT claimed AND staged_at <= <now> - ?
                    AND NOT EXISTS (SELECT 1 FROM statements s WHERE s.id = statement_id AND staged_at > 0 AND s.touched_at > <now> - ?)

                    ORDER BY position, object_key <forUpdate>)
                """, Database.micros(timeout), Database.micros(timeout));
        return database.list(
                row -> FileKey.parse(row.getString(1)).orElseThrow(),
                "SELECT object_key FROM staged_files WHERE claimed ORDER BY staged_at, position DESC LIMIT ?",
                limit);
    }

    /** For claimed uploads whose objects are deleted. */
    public void forget(List<FileKey> keys) {
        keys.forEach(
                key -> database.update("DELETE FROM staged_files WHERE object_key = ? AND claimed", key.dataKey()));
    }

    /**
     * Hands uploads that will not be published to the clean-up, all at once. It must claim them anew, since it may have
     * passed over them before they were written and be about to forget them.
     */
    public void abandon(List<FileKey> keys) {
        database.inTransaction(handle -> {
            PreparedBatch batch = handle.prepareBatch("""
                    INSERT INTO staged_files (object_key, staged_at, position) VALUES (?, 0, ?)
                    ON CONFLICT (object_key) DO UPDATE SET staged_at = 0, claimed = FALSE
                    """);
            for (int position = 0; position < keys.size(); position++) {
                batch.add(keys.get(position).dataKey(), position);
            }
            return batch.execute();
        });
    }
}
