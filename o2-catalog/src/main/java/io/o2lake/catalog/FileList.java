package io.o2lake.catalog;

import com.google.common.math.LongMath;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the files of each stream. {@link Publications} adds them, and {@link Removals} takes them away. */
public final class FileList {
    // A file lies within an hour, which bounds max_ts on both sides and so the part of the index that is read.
    static final String IN_RANGE = """
            SELECT * FROM file_list
            WHERE stream_id = ? AND max_ts BETWEEN ? AND ? AND min_ts <= ?
                AND added_version <= ? AND (removed_version IS NULL OR removed_version > ?)
            ORDER BY max_ts DESC
            """;

    private static final String LIVE =
            "SELECT * FROM file_list WHERE stream_id = ? AND max_ts BETWEEN ? AND ? AND NOT deleted";

    /** A live file, and what is known of its state. */
    public record Entry(LakeFile file, FileHealth health) {}

    /** Sums over some files. The times are 0 if there is none. */
    public record Totals(
            long files,
            long records,
            long originalBytes,
            long dataBytes,
            long sidecarBytes,
            long minMicros,
            long maxMicros) {
        static final String COLUMNS =
                "count(*), sum(records), sum(original_size), sum(compressed_size), sum(index_size), min(min_ts), max(max_ts)";

        static Totals read(ResultSet row) throws SQLException {
            return new Totals(
                    row.getLong(1),
                    row.getLong(2),
                    row.getLong(3),
                    row.getLong(4),
                    row.getLong(5),
                    row.getLong(6),
                    row.getLong(7));
        }
    }

    private final Database database;

    FileList(Database database) {
        this.database = database;
    }

    /** The files of a snapshot that overlap a time range, whose ends are inclusive. The newest come first. */
    public List<LakeFile> list(StreamSchema stream, long filesVersion, long minMicros, long maxMicros) {
        long latestEnd = LongMath.saturatedAdd(maxMicros, FileKey.HOUR_MICROS);
        List<LakeFile> files = database.list(
                FileList::file, IN_RANGE, stream.id(), minMicros, latestEnd, maxMicros, filesVersion, filesVersion);
        checkWhole(stream.name(), stream.id(), filesVersion);
        return files;
    }

    /** The files into which a range of a WAL was flushed since a snapshot. The first may begin before the range. */
    public List<LakeFile> flushed(StreamName stream, long streamId, long filesVersion, WalRange range) {
        List<LakeFile> files = database.list(
                FileList::file,
                "SELECT * FROM file_list WHERE stream_id = ? AND wal_id = ? AND wal_through > ? AND wal_through <= ?",
                streamId,
                range.walId(),
                range.after(),
                range.through());
        checkWhole(stream, streamId, filesVersion);
        return files;
    }

    void checkWhole(StreamName stream, long streamId, long filesVersion) {
        if (database.number("SELECT purged_version FROM streams WHERE id = ?", streamId) > filesVersion) {
            throw new SnapshotExpiredException(stream);
        }
    }

    /** The live files whose newest row lies in a time range, whose ends are inclusive. */
    public List<Entry> live(long streamId, long minMicros, long maxMicros) {
        return database.list(FileList::entry, LIVE, streamId, minMicros, maxMicros);
    }

    /** The live files of a job's hour, but for flushes since its claim: with those, a busy hour would never let go. */
    public List<Entry> mergeable(MergeJob job) {
        return database.list(
                FileList::entry,
                LIVE + " AND (wal_id IS NULL OR added_version <= ?)",
                job.streamId(),
                job.startMicros(),
                job.endMicros(),
                job.filesVersion());
    }

    private static Entry entry(ResultSet row) throws SQLException {
        return new Entry(file(row), FileHealth.valueOf(row.getString("health")));
    }

    /** Of the live files whose rows are all older than a time. */
    public Totals totals(long streamId, long beforeMicros) {
        return database.find(
                        Totals::read,
                        "SELECT " + Totals.COLUMNS
                                + " FROM file_list WHERE stream_id = ? AND max_ts < ? AND NOT deleted",
                        streamId,
                        beforeMicros)
                .orElseThrow();
    }

    /** Every data file that the catalog accounts for: live, removed or staged. */
    public Set<FileKey> knownKeys() {
        return database.inSnapshot(handle -> {
            Set<FileKey> keys = handle.select("SELECT stream, date, file FROM file_list")
                    .map((row, _) -> key(row))
                    .collect(Collectors.toCollection(HashSet::new));
            handle.select("SELECT object_key FROM staged_files")
                    .mapTo(String.class)
                    .forEach(key -> keys.add(FileKey.parse(key).orElseThrow()));
            return keys;
        });
    }

    /** Records the state of a live file, and has its hour looked at. Damaged data stays so whatever its sidecar is. */
    public void report(long streamId, LakeFile file, FileHealth health) {
        database.commitIf(handle -> {
            Publications.lockStream(handle, streamId);
            int changed = handle.execute(
                    "UPDATE file_list SET health = ? WHERE stream_id = ? AND max_ts = ? AND file = ? AND NOT deleted AND health NOT IN (?, ?)",
                    health.name(),
                    streamId,
                    file.maxMicros(),
                    file.key().file(),
                    health.name(),
                    (health == FileHealth.BAD_SIDECAR ? FileHealth.BAD_DATA : health).name());
            MergeJobs.touch(handle, streamId, List.of(file));
            return changed > 0;
        });
    }

    static FileKey key(ResultSet row) throws SQLException {
        return new FileKey(StreamName.fromPath(row.getString("stream")), row.getString("date"), row.getString("file"));
    }

    static LakeFile file(ResultSet row) throws SQLException {
        return new LakeFile(
                key(row),
                row.getLong("min_ts"),
                row.getLong("max_ts"),
                row.getLong("records"),
                row.getLong("original_size"),
                row.getLong("compressed_size"),
                row.getLong("index_size"),
                row.getString("bounds"));
    }
}
