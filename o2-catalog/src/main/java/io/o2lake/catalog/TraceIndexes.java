package io.o2lake.catalog;

import io.o2lake.format.record.SpanColumns;
import io.o2lake.format.sidecar.TraceIndex;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/**
 * Records which {@link TraceIndex} <em>covers</em> which file, and at which slots. A new file is covered by none, and a
 * lookup takes every such file. So no writer of files need know of the indexes, and losing one loses no row.
 */
public final class TraceIndexes {
    /** The folder of the store that holds them. */
    public static final String ROOT = "trace-index";
    /** A file with more row groups has several in a slot. */
    public static final int MAX_SLOTS_A_FILE = 64;

    private static final long NONE = 0;
    private static final SecureRandom RANDOM = new SecureRandom();
    // Without the addition, a database may prefer its index on time.
    private static final String IN_SNAPSHOT = """
            SELECT * FROM file_list
            WHERE stream_id = ? AND trace_index = ? AND trace_slot BETWEEN ? AND ? AND max_ts + 0 >= ? AND min_ts <= ?
              AND added_version <= ? AND (removed_version IS NULL OR removed_version > ?)
            """;

    /** @param records of the files that it covered when it was made */
    public record Index(long id, long streamId, TraceIndex layout, long records) {
        public String key() {
            return TraceIndexes.key(streamId, id);
        }
    }

    /** A row of {@code file_list}, and its slots in an index if it has any. */
    public record Covered(long row, LakeFile file, int firstSlot, int slots) {}

    /**
     * A file that may hold a trace.
     *
     * @param shares which of its {@code shareCount} equal shares of row groups may
     */
    public record Candidate(LakeFile file, BitSet shares, int shareCount) {
        public static Candidate whole(LakeFile file) {
            return new Candidate(file, BitSet.valueOf(new long[] {1}), 1);
        }
    }

    private final Database database;

    TraceIndexes(Database database) {
        this.database = database;
    }

    public static String key(long streamId, long id) {
        return "%s/%s/%s.o2tx".formatted(ROOT, streamId, id);
    }

    public List<Index> live(long streamId) {
        return database.call(handle -> live(handle, streamId));
    }

    private static List<Index> live(Handle handle, long streamId) {
        return handle.select("SELECT * FROM trace_indexes WHERE stream_id = ? AND live", streamId)
                .map((row, _) -> new Index(
                        row.getLong("id"),
                        streamId,
                        new TraceIndex(row.getLong("pages"), row.getInt("slack"), row.getInt("slots")),
                        row.getLong("records")))
                .list();
    }

    /**
     * The files of a snapshot and time range that the indexes have not ruled out. The newest come first.
     *
     * @param found by id, the slots that each index named; all files of any other are taken
     */
    public List<Candidate> candidates(Snapshot snapshot, long minMicros, long maxMicros, Map<Long, BitSet> found) {
        long streamId = snapshot.schema().id();
        long version = snapshot.filesVersion();
        List<Candidate> candidates = new ArrayList<>();
        // An index may have been replaced since it was read, so the indexes and the files are of one moment.
        database.inSnapshot(handle -> {
            List<Long> indexes = new ArrayList<>(List.of(NONE));
            live(handle, streamId).forEach(index -> indexes.add(index.id()));
            for (long index : indexes) {
                BitSet slots = found.get(index);
                for (int[] run : runs(slots)) {
                    handle.select(IN_SNAPSHOT, streamId, index, run[0], run[1], minMicros, maxMicros, version, version)
                            .map((row, _) -> candidate(row, slots))
                            .forEach(candidate -> candidate.ifPresent(candidates::add));
                }
            }
            return true;
        });
        new FileList(database).checkWhole(snapshot.schema().name(), streamId, version);
        candidates.sort(Comparator.comparingLong(candidate -> -candidate.file().maxMicros()));
        return candidates;
    }

    /** Ranges, none overlapping, in which lies the first slot of every file that has one of the slots. */
    private static List<int[]> runs(@Nullable BitSet slots) {
        if (slots == null) {
            return List.of(new int[] {0, TraceIndex.MAX_SLOTS});
        }
        List<int[]> runs = new ArrayList<>();
        slots.stream().forEach(slot -> {
            if (runs.isEmpty() || slot - runs.getLast()[1] > MAX_SLOTS_A_FILE) {
                runs.add(new int[] {slot - MAX_SLOTS_A_FILE + 1, slot});
            }
            runs.getLast()[1] = slot;
        });
        return runs;
    }

    private static Optional<Candidate> candidate(ResultSet row, @Nullable BitSet slots) throws SQLException {
        if (slots == null) {
            return Optional.of(Candidate.whole(FileList.file(row)));
        }
        int first = row.getInt("trace_slot");
        int count = row.getInt("trace_slots");
        BitSet shares = slots.get(first, first + count);
        return shares.isEmpty() ? Optional.empty() : Optional.of(new Candidate(FileList.file(row), shares, count));
    }

    /** The streams that have an index, or a column of trace ids and a file that no index covers. */
    public List<Long> streams() {
        return database.list(row -> row.getLong(1), """
                SELECT id FROM streams s
                WHERE EXISTS (SELECT 1 FROM trace_indexes t WHERE t.stream_id = s.id)
                   OR (columns LIKE ? AND EXISTS (SELECT 1 FROM file_list f WHERE f.stream_id = s.id AND f.trace_index = 0 AND NOT f.deleted))
                """, "%\"" + SpanColumns.TRACE_ID + "\"%");
    }

    /** Whether someone has begun an index of the stream within so long, and not finished. */
    public boolean isBeingBuilt(long streamId, Duration within) {
        return 0
                < database.number(
                        "SELECT count(*) FROM trace_indexes WHERE stream_id = ? AND NOT live AND staged_at > <now> - ?",
                        streamId,
                        Database.micros(within));
    }

    /** Readable live files that were published at least so long ago, and that no index covers. */
    public List<Covered> uncovered(long streamId, Duration age, int limit) {
        return database.list(
                TraceIndexes::covered,
                "SELECT * FROM file_list WHERE stream_id = ? AND trace_index = 0 AND NOT deleted AND health <> ? AND updated_at <= <now> - ? ORDER BY id LIMIT ?",
                streamId,
                FileHealth.BAD_DATA.name(),
                Database.micros(age),
                limit);
    }

    /** Its live files, in the order of their slots. */
    public List<Covered> files(Index index) {
        return database.list(
                TraceIndexes::covered,
                "SELECT * FROM file_list WHERE stream_id = ? AND trace_index = ? AND NOT deleted ORDER BY trace_slot",
                index.streamId(),
                index.id());
    }

    public long liveRecords(Index index) {
        return database.number(
                "SELECT coalesce(sum(records), 0) FROM file_list WHERE stream_id = ? AND trace_index = ? AND NOT deleted",
                index.streamId(),
                index.id());
    }

    private static Covered covered(ResultSet row) throws SQLException {
        return new Covered(
                row.getLong("id"),
                FileList.file(row).withoutBounds(),
                row.getInt("trace_slot"),
                row.getInt("trace_slots"));
    }

    /** Gives a new index its id, and keeps its object from the clean-up. */
    public long stage(long streamId) {
        long id = RANDOM.nextLong(1, Long.MAX_VALUE);
        database.update("INSERT INTO trace_indexes (id, stream_id, staged_at) VALUES (?, ?, <now>)", id, streamId);
        return id;
    }

    /** Puts a staged index in the place of others. It does nothing if the staging has timed out. */
    public void publish(Index index, List<Covered> files, List<Index> replaced) {
        database.commitIf(handle -> {
            Publications.lockStream(handle, index.streamId());
            TraceIndex layout = index.layout();
            int staged = handle.execute(
                    "UPDATE trace_indexes SET live = TRUE, pages = ?, slack = ?, slots = ?, records = ? WHERE id = ?",
                    layout.pages(),
                    layout.slack(),
                    layout.slots(),
                    index.records(),
                    index.id());
            PreparedBatch batch = handle.prepareBatch(
                    "UPDATE file_list SET trace_index = ?, trace_slot = ?, trace_slots = ? WHERE id = ?");
            files.forEach(file -> batch.add(index.id(), file.firstSlot(), file.slots(), file.row()));
            batch.execute();
            replaced.forEach(old -> drop(handle, old.streamId(), old.id()));
            return staged == 1;
        });
    }

    /** Leaves its files uncovered, and its object to the clean-up. Returns whether it was still there. */
    public boolean drop(long streamId, long id) {
        return database.inTransaction(handle -> {
            Publications.lockStream(handle, streamId);
            return drop(handle, streamId, id);
        });
    }

    private static boolean drop(Handle handle, long streamId, long id) {
        handle.execute(
                "UPDATE file_list SET trace_index = 0, trace_slot = 0, trace_slots = 0 WHERE stream_id = ? AND trace_index = ?",
                streamId,
                id);
        return handle.execute("DELETE FROM trace_indexes WHERE id = ?", id) == 1;
    }

    /** Forgets indexes that were staged longer ago than the timeout, and counts them. */
    public int dropAbandoned(Duration timeout) {
        return database.update(
                "DELETE FROM trace_indexes WHERE NOT live AND staged_at <= <now> - ?", Database.micros(timeout));
    }

    /** The objects of all that are live or staged. */
    public List<String> keys() {
        return database.list(row -> key(row.getLong(1), row.getLong(2)), "SELECT stream_id, id FROM trace_indexes");
    }

    /** Of all live indexes. */
    public long bytes() {
        return TraceIndex.PAGE_BYTES * database.number("SELECT coalesce(sum(pages), 0) FROM trace_indexes");
    }
}
