package io.o2lake.catalog;

import com.google.common.collect.ObjectArrays;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The hours that may have files to merge. Publishing a file makes its hour due. */
public final class MergeJobs {
    private static final String QUIET_SINCE = "<greatest>(touched_at, (hour + 1) * " + FileKey.HOUR_MICROS + ")";
    private static final String HELD = " WHERE stream_id = ? AND hour = ? AND lease_holder = ?";

    private final Database database;

    MergeJobs(Database database) {
        this.database = database;
    }

    static void touch(Handle transaction, long streamId, List<LakeFile> files) {
        PreparedBatch batch = transaction.prepareBatch("""
                INSERT INTO merge_jobs (stream_id, hour, touched_at, due_at) VALUES (?, ?, <now>, <now>)
                ON CONFLICT (stream_id, hour) DO UPDATE
                SET revision = merge_jobs.revision + 1, touched_at = excluded.touched_at,
                    due_at = CASE WHEN merge_jobs.due_at < excluded.due_at THEN merge_jobs.due_at ELSE excluded.due_at END
                """);
        files.stream()
                .mapToLong(file -> file.minMicros() / FileKey.HOUR_MICROS)
                .distinct()
                .sorted()
                .forEach(hour -> batch.add(streamId, hour));
        batch.execute();
    }

    /** Has the hours of these files looked at. */
    public void touch(long streamId, List<LakeFile> files) {
        database.commitIf(handle -> {
            Publications.lockStream(handle, streamId);
            touch(handle, streamId, files);
            return true;
        });
    }

    /** Claims the job that has been due longest. */
    public Optional<MergeJob> claimDue(Duration lease) {
        return claim("due_at <= <now>", lease);
    }

    public Optional<MergeJob> claimForced(Duration lease) {
        return claim("forced > 0", lease);
    }

    private Optional<MergeJob> claim(String condition, Duration lease) {
        String holder = UUID.randomUUID().toString();
        String sql = """
                UPDATE merge_jobs SET lease_holder = ?, lease_expires_at = <now> + ?
                WHERE (stream_id, hour) = (
                    SELECT stream_id, hour FROM merge_jobs WHERE %s AND %s AND lease_expires_at <= <now> ORDER BY due_at LIMIT 1 <skipLocked>)
                RETURNING stream_id, hour, revision, forced, <now> - %s
                """.formatted(condition, Erasures.NONE_RUNNING, QUIET_SINCE);
        return database.find(
                        row -> new long[] {
                            row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4), row.getLong(5)
                        },
                        sql,
                        holder,
                        Database.micros(lease))
                // Read after the claim, so that it is no older than the revision.
                .map(job -> new MergeJob(
                        job[0],
                        job[1],
                        holder,
                        database.number("SELECT files_version FROM streams WHERE id = ?", job[0]),
                        job[2],
                        job[3],
                        job[4]));
    }

    public boolean renew(MergeJob job, Duration lease) {
        return 1
                == database.update(
                        "UPDATE merge_jobs SET lease_expires_at = <now> + ?" + HELD,
                        Database.micros(lease),
                        job.streamId(),
                        job.hour(),
                        job.holder());
    }

    /** An erasure suspends it. Also locks the lease until the transaction ends. */
    static boolean holds(Handle transaction, MergeJob job) {
        return 1
                == transaction.execute(
                        "UPDATE merge_jobs SET lease_holder = lease_holder" + HELD + " AND " + Erasures.NONE_RUNNING,
                        job.streamId(),
                        job.hour(),
                        job.holder());
    }

    /** Ends a job that has left nothing to merge. If the hour got a file meanwhile, it stays due. */
    public void complete(MergeJob job) {
        if (0
                == database.update(
                        "DELETE FROM merge_jobs" + HELD + " AND revision = ? AND forced = ?",
                        job.streamId(),
                        job.hour(),
                        job.holder(),
                        job.revision(),
                        job.forced())) {
            release(job, "forced = forced - ?, due_at = <now>", job.forced());
        }
    }

    /** Gives a job back until its hour has been quiet for so long, or gets another file. */
    public void awaitQuiet(MergeJob job, Duration quiet) {
        release(
                job,
                "due_at = CASE WHEN revision = ? THEN " + QUIET_SINCE + " + ? ELSE <now> END",
                job.revision(),
                Database.micros(quiet));
    }

    public void retryLater(MergeJob job, Duration delay) {
        release(job, "due_at = <now> + ?", Database.micros(delay));
    }

    private void release(MergeJob job, String changes, Object... arguments) {
        database.update(
                "UPDATE merge_jobs SET lease_holder = '', lease_expires_at = 0, " + changes + HELD,
                ObjectArrays.concat(arguments, new Object[] {job.streamId(), job.hour(), job.holder()}, Object.class));
    }

    /** Asks for every hour to be merged whole, open or not. */
    public void forceAll() {
        // A stream at a time and under its lock, as a publication takes several of its hours.
        for (long streamId : database.list(row -> row.getLong(1), "SELECT DISTINCT stream_id FROM merge_jobs")) {
            database.inTransaction(handle -> {
                Publications.lockStream(handle, streamId);
                return handle.execute("UPDATE merge_jobs SET forced = forced + 1 WHERE stream_id = ?", streamId);
            });
        }
    }

    public long forcedCount() {
        return database.number("SELECT count(*) FROM merge_jobs WHERE forced > 0");
    }

    public long dueCount() {
        return database.number("SELECT count(*) FROM merge_jobs WHERE due_at <= <now>");
    }
}
