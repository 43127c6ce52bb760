package io.o2lake.catalog;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The processes of a cluster. A heartbeat says only that one is alive: no row's fate depends on it. */
public final class Nodes {
    private static final Duration MEMORY = Duration.ofDays(1);

    /** @param trinoUrl a coordinator's SQL port, or where coordinators reach a worker; otherwise empty */
    public record Node(String id, String role, String url, String trinoUrl) {}

    public record Status(Node node, boolean alive, Instant lastHeard) {}

    private final Database database;

    Nodes(Database database) {
        this.database = database;
    }

    /** Enters a node in place of any that had its address, and forgets those that are long silent. */
    public void join(Node node, Duration validity) {
        database.update(
                "DELETE FROM nodes WHERE (url = ? AND role = ?) OR expires_at < <now> - ?",
                node.url(),
                node.role(),
                Database.micros(MEMORY));
        heartbeat(node, validity);
    }

    public void heartbeat(Node node, Duration validity) {
        database.update("""
                INSERT INTO nodes (id, role, url, trino_url, heartbeat_at, expires_at) VALUES (?, ?, ?, ?, <now>, <now> + ?)
                ON CONFLICT (id) DO UPDATE SET heartbeat_at = excluded.heartbeat_at, expires_at = excluded.expires_at
                """, node.id(), node.role(), node.url(), node.trinoUrl(), Database.micros(validity));
    }

    public void leave(String id) {
        database.update("DELETE FROM nodes WHERE id = ?", id);
    }

    public List<Status> list() {
        return database.list(
                row -> new Status(
                        new Node(
                                row.getString("id"),
                                row.getString("role"),
                                row.getString("url"),
                                row.getString("trino_url")),
                        row.getBoolean("alive"),
                        Instant.EPOCH.plus(row.getLong("heartbeat_at"), ChronoUnit.MICROS)),
                "SELECT *, expires_at > <now> AS alive FROM nodes ORDER BY role, url");
    }

    /** The SQL ports of the live coordinators. */
    public List<URI> coordinators() {
        return database.list(
                row -> URI.create(row.getString(1)),
                "SELECT trino_url FROM nodes WHERE expires_at > <now> AND role <> 'worker' AND trino_url <> ''");
    }

    /** The HTTP ports of the live ingesters. */
    public List<URI> ingesters() {
        return database.list(
                row -> URI.create(row.getString(1)),
                "SELECT url FROM nodes WHERE expires_at > <now> AND role IN ('ingester', 'all') ORDER BY url");
    }

    /** Has other nodes trust the certificate of the node at this address, in place of any that it had before. */
    public void pinCertificate(String url, String fingerprint) {
        database.update(
                "INSERT INTO node_certificates (url, fingerprint) VALUES (?, ?) ON CONFLICT (url) DO UPDATE SET fingerprint = excluded.fingerprint",
                url,
                fingerprint);
    }

    public boolean isPinned(String fingerprint) {
        return database.number("SELECT count(*) FROM node_certificates WHERE fingerprint = ?", fingerprint) > 0;
    }
}
