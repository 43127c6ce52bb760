package io.o2lake.catalog;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * SQL statements that write files. One stages files for as long as it runs, from any node, and publishes all of them
 * together. The clean-up leaves them alone while it goes on staging.
 */
public final class Statements {
    public enum Outcome {
        PUBLISHED,
        /** The stream was deleted or, if it was to be created, another has taken its name. */
        STREAM_CHANGED,
        /** The clean-up has claimed a file. */
        TIMED_OUT,
        /** Its {@link Companion} could not be made. */
        OVERTAKEN
    }

    private final Database database;

    Statements(Database database) {
        this.database = database;
    }

    /** Returns the files' ordinal. The stream may be one that the statement is to create. */
    public long stage(String id, long streamId, List<FileKey> keys) {
        return database.inTransaction(handle -> stage(handle, id, streamId, keys));
    }

    static long stage(Handle handle, String id, long streamId, List<FileKey> keys) {
        Optional<Long> streamOrdinal = Publications.nextOrdinal(handle, streamId);
        long touched = handle.select("""
                        INSERT INTO statements VALUES (?, <now>)
                        ON CONFLICT (id) DO UPDATE SET touched_at = <greatest>(statements.touched_at + 1, excluded.touched_at)
                        RETURNING touched_at
                        """, id).mapTo(long.class).one();
        long ordinal = streamOrdinal.orElse(touched);
        Publications.record(handle, ordinal, keys, id);
        return ordinal;
    }

    /** Adds the files to the stream, which with {@code create} comes to be in the same transaction. */
    public Outcome publish(String id, StreamSchema stream, boolean create, List<LakeFile> files, Companion companion) {
        return database.inTransaction(handle -> {
            Outcome outcome = publish(handle, id, stream, create, files);
            if (outcome == Outcome.PUBLISHED && !companion.apply(handle)) {
                outcome = Outcome.OVERTAKEN;
            }
            if (outcome != Outcome.PUBLISHED) {
                handle.rollback();
            }
            return outcome;
        });
    }

    private static Outcome publish(
            Handle handle, String id, StreamSchema stream, boolean create, List<LakeFile> files) {
        if (create) {
            Streams.findOrCreate(handle, stream);
            handle.execute(
                    "UPDATE streams SET last_ordinal = coalesce((SELECT touched_at FROM statements WHERE id = ?), 0) WHERE id = ?",
                    id,
                    stream.id());
        }
        Optional<Long> version = Publications.nextVersion(handle, stream.id());
        if (version.isEmpty()) {
            return Outcome.STREAM_CHANGED;
        }
        return add(handle, id, stream.id(), version.get(), files) ? Outcome.PUBLISHED : Outcome.TIMED_OUT;
    }

    /** Ends the statement with these files live. False if one is no longer staged. */
    static boolean add(Handle handle, String id, long streamId, long version, List<LakeFile> files) {
        handle.execute("UPDATE statements SET touched_at = 0 WHERE id = ?", id);
        Publications.insert(handle, streamId, version, Optional.empty(), files);
        MergeJobs.touch(handle, streamId, files);
        return Publications.unstage(handle, files);
    }

    /** Hands what the statement has staged and not published to the clean-up. */
    public void abandon(String id) {
        database.update("UPDATE staged_files SET staged_at = 0 WHERE statement_id = ?", id);
    }

    /** Those that are published, or idle for longer than the timeout, and have no staged file left. */
    public List<String> over(Duration timeout) {
        return database.list(
                row -> row.getString(1),
                "SELECT id FROM statements s WHERE touched_at <= <now> - ? AND NOT EXISTS (SELECT 1 FROM staged_files WHERE statement_id = s.id)",
                Database.micros(timeout));
    }

    public void forget(String id) {
        database.update("DELETE FROM statements WHERE id = ?", id);
    }
}
