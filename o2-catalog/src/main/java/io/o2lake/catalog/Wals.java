package io.o2lake.catalog;

import io.airlift.json.JsonCodec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** Who may publish each WAL, which streams it holds rows of, and how far those are published. */
public final class Wals {
    private static final JsonCodec<Map<Long, Backlog>> BACKLOGS =
            Json.compact().mapJsonCodec(Long.class, Backlog.class);

    /** A watermark, and whether rows past it may exist. */
    public record Progress(Watermark watermark, boolean registered) {}

    /** A stream's unpublished rows, and the {@code _seq} of the last. */
    public record Backlog(long rows, long through) {}

    /**
     * A WAL as its ingester last reported it.
     *
     * @param backlogs by stream id
     */
    public record Status(
            String id,
            String ingester,
            boolean leased,
            long leaseExpiry,
            Instant reportedAt,
            Map<Long, Backlog> backlogs) {}

    private final Database database;

    Wals(Database database) {
        this.database = database;
    }

    /** Takes or renews a lease, unless another holds it. A new WAL is recorded, with its ingester, by its first lease. */
    public boolean acquire(Lease lease, String ingester, Duration duration) {
        return 1 == database.update("""
                INSERT INTO wals (id, ingester, lease_holder, lease_expires_at, reported_at) VALUES (?, ?, ?, <now> + ?, <now>)
                ON CONFLICT (id) DO UPDATE SET lease_holder = excluded.lease_holder, lease_expires_at = excluded.lease_expires_at
                WHERE wals.lease_holder = excluded.lease_holder OR wals.lease_expires_at <= <now>
                """, lease.walId(), ingester, lease.holder(), Database.micros(duration));
    }

    /** Renews the lease of a WAL's own ingester. False if anyone else has had it since. */
    public boolean heartbeat(Lease lease, Duration duration, Map<Long, Backlog> backlogs) {
        return 1
                == database.update(
                        "UPDATE wals SET lease_expires_at = <now> + ?, reported_at = <now>, backlog = ? WHERE id = ? AND lease_holder = ?",
                        Database.micros(duration),
                        BACKLOGS.toJson(backlogs),
                        lease.walId(),
                        lease.holder());
    }

    public void release(Lease lease) {
        database.update(
                "UPDATE wals SET lease_expires_at = 0 WHERE id = ? AND lease_holder = ?",
                lease.walId(),
                lease.holder());
    }

    /** Tells queries that the WAL may hold rows of the stream. It must precede their acknowledgement. False if the lease is lost. */
    public boolean register(Lease lease, long streamId) {
        return database.commitIf(handle -> holds(handle, lease) && 1 == handle.execute("""
                INSERT INTO watermarks (stream_id, wal_id, published_through, registered) VALUES (?, ?, 0, TRUE)
                ON CONFLICT (stream_id, wal_id) DO UPDATE SET registered = TRUE
                """, streamId, lease.walId()));
    }

    /** Tells queries that all of the WAL's rows of the stream are published. The watermark stays for ever. */
    public void deregister(Lease lease, long streamId) {
        database.commitIf(handle -> holds(handle, lease)
                && 1
                        == handle.execute(
                                "UPDATE watermarks SET registered = FALSE WHERE stream_id = ? AND wal_id = ?",
                                streamId,
                                lease.walId()));
    }

    /** The watermarks past which the WAL may hold rows. */
    public List<Watermark> registered(String walId) {
        return database.list(
                Wals::watermark,
                "SELECT m.*, w.ingester FROM watermarks m JOIN wals w ON w.id = m.wal_id WHERE wal_id = ? AND registered",
                walId);
    }

    public Optional<Progress> progress(String walId, long streamId) {
        return database.find(
                row -> new Progress(watermark(row), row.getBoolean("registered")),
                "SELECT m.*, w.ingester FROM watermarks m JOIN wals w ON w.id = m.wal_id WHERE stream_id = ? AND wal_id = ?",
                streamId,
                walId);
    }

    public Optional<Status> status(String walId) {
        return database.find(
                Wals::status, "SELECT *, lease_expires_at > <now> AS leased FROM wals WHERE id = ?", walId);
    }

    /** The WALs that may hold unpublished rows. */
    public List<Status> unfinished() {
        return database.list(
                Wals::status,
                "SELECT *, lease_expires_at > <now> AS leased FROM wals WHERE id IN (SELECT wal_id FROM watermarks WHERE registered) ORDER BY ingester, reported_at");
    }

    /** Lets queries go on without a WAL's unpublished rows. False if its lease is in use. If it turns up after all, they are published. */
    public boolean retire(String walId) {
        Lease lease = new Lease(walId, "operator-" + UUID.randomUUID());
        if (status(walId).isEmpty() || !acquire(lease, "", Duration.ZERO)) {
            return false;
        }
        registered(walId).forEach(watermark -> deregister(lease, watermark.streamId()));
        return registered(walId).isEmpty();
    }

    private static Status status(ResultSet row) throws SQLException {
        return new Status(
                row.getString("id"),
                row.getString("ingester"),
                row.getBoolean("leased"),
                row.getLong("lease_expires_at"),
                Instant.EPOCH.plus(row.getLong("reported_at"), ChronoUnit.MICROS),
                BACKLOGS.fromJson(row.getString("backlog")));
    }

    static Watermark watermark(ResultSet row) throws SQLException {
        return new Watermark(
                row.getLong("stream_id"),
                row.getString("wal_id"),
                row.getString("ingester"),
                row.getLong("published_through"));
    }

    /** Also locks the lease until the transaction ends. */
    private static boolean holds(Handle transaction, Lease lease) {
        return 1
                == transaction.execute(
                        "UPDATE wals SET lease_holder = lease_holder WHERE id = ? AND lease_holder = ?",
                        lease.walId(),
                        lease.holder());
    }

    /** Moves a watermark within a transaction, if the lease holds and the watermark is still where it was. */
    static boolean advance(Handle transaction, Lease lease, long streamId, long from, long to) {
        return holds(transaction, lease)
                && 1
                        == transaction.execute(
                                "UPDATE watermarks SET published_through = ? WHERE stream_id = ? AND wal_id = ? AND published_through = ?",
                                to,
                                streamId,
                                lease.walId(),
                                from);
    }
}
