package io.o2lake.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/**
 * Deletions of rows: their audit trail, and the lease that keeps merges off a stream meanwhile. So an erasure's files
 * stay as it saw them, and no merge that has the erased rows can get a later ordinal than the files without them.
 */
public final class Erasures {
    private static final String RUNNING = "lease_expires_at > <now>";

    /** For a condition on {@code merge_jobs}. */
    static final String NONE_RUNNING = "stream_id NOT IN (SELECT stream_id FROM erasures WHERE " + RUNNING + ")";

    /** @param statement the SQL, or empty if the engine does not tell it */
    public record Request(String account, String queryId, String statement) {}

    /** @param finishedMicros empty while it runs, and if it failed and so erased nothing */
    public record Entry(
            StreamName stream, Request request, long startedMicros, OptionalLong finishedMicros, long records) {}

    /** @param output the input's other rows, if it has any */
    public record Rewrite(LakeFile input, Optional<LakeFile> output) {
        long erasedRecords() {
            return input.records() - output.map(LakeFile::records).orElse(0L);
        }
    }

    private final Database database;

    Erasures(Database database) {
        this.database = database;
    }

    /** Takes the stream's lease, and returns the erasure's id. Empty if another has it. */
    public Optional<String> begin(StreamSchema stream, Request request, Duration lease) {
        String id = UUID.randomUUID().toString();
        return database.inTransaction(handle -> {
            Publications.lockStream(handle, stream.id());
            int begun = handle.execute(
                    "INSERT INTO erasures (id, stream_id, stream, account, query_id, statement, started_at, lease_expires_at)"
                            + " SELECT ?, ?, ?, ?, ?, ?, <now>, <now> + ? WHERE NOT EXISTS (SELECT 1 FROM erasures WHERE stream_id = ? AND "
                            + RUNNING + ")",
                    id,
                    stream.id(),
                    stream.name().path(),
                    request.account(),
                    request.queryId(),
                    request.statement().replace('\0', '\uFFFD'),
                    Database.micros(lease),
                    stream.id());
            return Optional.of(id).filter(_ -> begun == 1);
        });
    }

    /** A lease that has lapsed stays so. */
    public void renew(String id, long streamId, Duration lease) {
        database.inTransaction(handle -> {
            Publications.lockStream(handle, streamId);
            return handle.execute(
                    "UPDATE erasures SET lease_expires_at = <now> + ? WHERE id = ? AND " + RUNNING,
                    Database.micros(lease),
                    id);
        });
    }

    public void release(String id) {
        database.update("UPDATE erasures SET lease_expires_at = 0 WHERE id = ?", id);
    }

    /** Returns the file's ordinal. Empty if the lease has lapsed. */
    public OptionalLong stage(String id, long streamId, FileKey key) {
        return database.inTransaction(handle -> holds(handle, id, streamId)
                ? OptionalLong.of(Statements.stage(handle, id, streamId, List.of(key)))
                : OptionalLong.empty());
    }

    private static boolean holds(Handle handle, String id, long streamId) {
        Publications.lockStream(handle, streamId);
        return 1 == handle.execute("UPDATE erasures SET id = id WHERE id = ? AND " + RUNNING, id);
    }

    /** Swaps all files at once. It does nothing and returns false if the lease has lapsed, the stream is deleted, or an output is no longer staged. */
    public boolean finish(String id, long streamId, List<Rewrite> rewrites) {
        return database.commitIf(handle -> {
            Optional<Long> version = Publications.nextVersion(handle, streamId);
            if (version.isEmpty() || !holds(handle, id, streamId)) {
                return false;
            }
            List<LakeFile> outputs = new ArrayList<>();
            for (Rewrite rewrite : rewrites) {
                // An emptied file gets a marker, as an expired one does. One that is no longer live has expired
                // meanwhile.
                Removals.Kind kind = rewrite.output().isPresent() ? Removals.Kind.REPLACED : Removals.Kind.EXPIRED;
                if (Publications.remove(handle, streamId, version.get(), kind, rewrite.input())) {
                    rewrite.output().ifPresent(outputs::add);
                }
            }
            // Their holders may have chosen inputs that are gone now.
            handle.execute(
                    "UPDATE merge_jobs SET lease_holder = '', lease_expires_at = 0 WHERE stream_id = ?", streamId);
            handle.execute(
                    "UPDATE erasures SET finished_at = <now>, lease_expires_at = 0, records = ? WHERE id = ?",
                    rewrites.stream().mapToLong(Rewrite::erasedRecords).sum(),
                    id);
            return Statements.add(handle, id, streamId, version.get(), outputs);
        });
    }

    /** Of all streams that an organization has or had, oldest first. */
    public List<Entry> list(String org) {
        return database.list(
                Erasures::entry,
                "SELECT * FROM erasures WHERE substr(stream, 1, ?) = ? ORDER BY started_at",
                org.length() + 1,
                org + "/");
    }

    private static Entry entry(ResultSet row) throws SQLException {
        long finished = row.getLong("finished_at");
        return new Entry(
                StreamName.fromPath(row.getString("stream")),
                new Request(row.getString("account"), row.getString("query_id"), row.getString("statement")),
                row.getLong("started_at"),
                finished == 0 ? OptionalLong.empty() : OptionalLong.of(finished),
                row.getLong("records"));
    }
}
