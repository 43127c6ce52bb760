package io.o2lake.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Who may publish each WAL, which streams it holds rows of, and how far those are published. */
public final class Wals {
    /** A watermark, and whether rows past it may exist. */
    public record Progress(Watermark watermark, boolean registered) {}

    private final Database database;

    Wals(Database database) {
        this.database = database;
    }

    /** Takes or renews a lease, unless another holds it. A new WAL is recorded by its first lease. */
    public boolean acquire(Lease lease, String ingester, Duration duration) {
        String sql = """
                INSERT INTO wals (id, ingester, lease_holder, lease_expires_at) VALUES (?, ?, ?, <now> + ?)
                ON CONFLICT (id) DO UPDATE
                SET ingester = excluded.ingester, lease_holder = excluded.lease_holder, lease_expires_at = excluded.lease_expires_at
                WHERE wals.lease_holder = excluded.lease_holder OR wals.lease_expires_at <= <now>
                """;
        return database.call(handle ->
                handle.execute(sql, lease.walId(), ingester, lease.holder(), duration.toMillis() * 1000) == 1);
    }

    /** Ends all leases. Only for a process that knows that no other uses the catalog. */
    public void expireLeases() {
        database.run(handle -> handle.execute("UPDATE wals SET lease_expires_at = 0 WHERE lease_expires_at > 0"));
    }

    /** Tells queries that the WAL may hold rows of the stream. It must precede their acknowledgement. */
    public void register(String walId, long streamId) {
        String sql = """
                INSERT INTO watermarks (stream_id, wal_id, published_through, registered) VALUES (?, ?, 0, TRUE)
                ON CONFLICT (stream_id, wal_id) DO UPDATE SET registered = TRUE
                """;
        database.run(handle -> handle.execute(sql, streamId, walId));
    }

    /** Tells queries that all of the WAL's rows of the stream are published. The watermark stays for ever. */
    public void deregister(Lease lease, long streamId) {
        String sql = """
                UPDATE watermarks SET registered = FALSE
                WHERE stream_id = ? AND wal_id = (SELECT id FROM wals WHERE id = ? AND lease_holder = ?)
                """;
        database.run(handle -> handle.execute(sql, streamId, lease.walId(), lease.holder()));
    }

    public List<Long> registeredStreams(String walId) {
        return database.call(
                handle -> handle.select("SELECT stream_id FROM watermarks WHERE wal_id = ? AND registered", walId)
                        .mapTo(Long.class)
                        .list());
    }

    public Optional<Progress> progress(String walId, long streamId) {
        String sql =
                "SELECT m.*, w.ingester FROM watermarks m JOIN wals w ON w.id = m.wal_id WHERE stream_id = ? AND wal_id = ?";
        return database.call(handle -> handle.select(sql, streamId, walId)
                .map((row, _) -> new Progress(watermark(row), row.getBoolean("registered")))
                .findOne());
    }

    static Watermark watermark(ResultSet row) throws SQLException {
        return new Watermark(
                row.getLong("stream_id"),
                row.getString("wal_id"),
                row.getString("ingester"),
                row.getLong("published_through"));
    }

    /** Moves a watermark within a transaction, if the lease holds and the watermark is still where it was. */
    static boolean advance(Handle transaction, Lease lease, long streamId, long from, long to) {
        // The first update locks the lease until the transaction ends.
        return transaction.execute(
                                "UPDATE wals SET lease_holder = lease_holder WHERE id = ? AND lease_holder = ?",
                                lease.walId(),
                                lease.holder())
                        == 1
                && transaction.execute(
                                "UPDATE watermarks SET published_through = ? WHERE stream_id = ? AND wal_id = ? AND published_through = ?",
                                to,
                                streamId,
                                lease.walId(),
                                from)
                        == 1;
    }
}
