package io.o2lake.catalog;

import static java.util.Objects.requireNonNull;

import io.o2lake.format.column.ColumnType;
import io.o2lake.format.record.ColumnQuota;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.format.samples.MetricId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * What the catalog knows of metrics. Each is a stream without files, whose columns are its labels' names as they were
 * sent. The samples of all of them are in the files of the organization's stream {@value MetricId#SAMPLES_STREAM}.
 */
public final class MetricTables {
    public static final int MAX_TABLES = 100_000;
    /** Of the table {@code streams}. The same words are in the index {@code metric_rules}. */
    static final String HAS_RULE = "type = 'metrics' AND (deleted OR retention_days > 0)";

    private static final Duration REPLICA_MEMORY = Duration.ofDays(1);

    /** What senders say of a metric, or of the parts of a histogram. */
    public record Family(String name, String type, String help, String unit) {}

    /** @param deleted ids of tables whose samples no longer count */
    public record Samples(Snapshot snapshot, Set<Long> deleted) {}

    private record Head(long id, long filesVersion, boolean hasDeletions) {}

    private final Database database;

    MetricTables(Database database) {
        this.database = database;
    }

    public static StreamName samples(String org) {
        return new StreamName(org, StreamType.METRICS, MetricId.SAMPLES_STREAM);
    }

    /** The streams that hold samples, of all organizations. */
    public List<StreamSchema> sampleStreams() {
        return database.list(
                Streams::schema,
                "SELECT s.* FROM organizations o JOIN streams s ON s.org = o.name WHERE s.type = 'metrics' AND s.name = ? AND NOT deleted",
                MetricId.SAMPLES_STREAM);
    }

    public MetricRules rules(String org) {
        Set<Long> deleted = new HashSet<>();
        Map<String, Integer> retentionDays = new HashMap<>();
        database.list(
                row -> row.getBoolean("deleted")
                        ? deleted.add(row.getLong("id"))
                        : retentionDays.put(row.getString("name"), row.getInt("retention_days")) == null,
                "SELECT id, name, deleted, retention_days FROM streams WHERE org = ? AND " + HAS_RULE,
                org);
        return new MetricRules(deleted, retentionDays);
    }

    /**
     * What a query needs, in one statement if no metric was ever deleted: a small query spends most of its time here.
     * Empty if the organization has no samples.
     */
    public Optional<Samples> snapshot(String org) {
        String sql = """
            SELECT s.id, s.files_version, m.stream_id, m.wal_id, m.published_through, w.ingester,
                EXISTS (SELECT 1 FROM streams WHERE org = s.org AND %s AND deleted) AS deletions
            FROM streams s
            LEFT JOIN watermarks m ON m.stream_id = s.id AND m.registered
            LEFT JOIN wals w ON w.id = m.wal_id
            WHERE s.org = ? AND s.type = 'metrics' AND s.name = ? AND NOT s.deleted""";
        List<Watermark> watermarks = new ArrayList<>();
        return database.find(
                        row -> {
                            if (row.getString(4) != null) {
                                watermarks.add(Wals.watermark(row));
                            }
                            return new Head(row.getLong(1), row.getLong(2), row.getBoolean(7));
                        },
                        sql.replace("%s", HAS_RULE),
                        org,
                        MetricId.SAMPLES_STREAM)
                .map(head -> new Samples(
                        new Snapshot(
                                new StreamSchema(head.id(), samples(org), 0, Map.of(), StreamSettings.DEFAULT),
                                head.filesVersion(),
                                watermarks),
                        head.hasDeletions() ? rules(org).deleted() : Set.of()));
    }

    public long count(String org) {
        return database.number("SELECT count(*) FROM streams WHERE org = ? AND type = 'metrics' AND NOT deleted", org);
    }

    /** Sees to it that the tables exist and have columns for these labels, as far as the limit on columns lets them. */
    public Map<String, StreamSchema> ensure(String org, Map<String, Set<String>> labelsByTable) {
        return ensure(org, labelsByTable, Map.of());
    }

    /** The same for samples that were taken earlier. Their tables keep their ids, and deleted ones stay so. */
    public void restore(String org, Map<MetricId, Set<String>> labels) {
        Set<Long> deleted = rules(org).deleted();
        Map<String, Set<String>> labelsByTable = new HashMap<>();
        Map<String, Long> ids = new HashMap<>();
        labels.forEach((metric, names) -> {
            if (!deleted.contains(metric.streamId())) {
                labelsByTable
                        .computeIfAbsent(metric.table(), _ -> new LinkedHashSet<>())
                        .addAll(names);
                ids.put(metric.table(), metric.streamId());
            }
        });
        ensure(org, labelsByTable, ids);
    }

    private Map<String, StreamSchema> ensure(
            String org, Map<String, Set<String>> labelsByTable, Map<String, Long> ids) {
        Map<String, StreamSchema> tables = database.inTransaction(handle -> {
            Streams.lockOrganization(handle, org);
            Map<String, StreamSchema> found = new HashMap<>();
            labelsByTable.forEach((table, labels) -> {
                StreamName name = new StreamName(org, StreamType.METRICS, table);
                found.put(table, Streams.find(handle, name).orElseGet(() -> {
                    long id = ids.getOrDefault(table, Streams.newStream(name).id());
                    StreamSchema created =
                            withLabels(new StreamSchema(id, name, 0, Map.of(), StreamSettings.DEFAULT), labels);
                    Streams.insert(handle, new StreamRecord(created, false));
                    return created;
                }));
            });
            return found;
        });
        tables.replaceAll((table, known) -> {
            Set<String> labels = requireNonNull(labelsByTable.get(table));
            return withLabels(known, labels).version() == known.version()
                    ? known
                    : new Streams(database).update(known.id(), current -> withLabels(current, labels));
        });
        return tables;
    }

    public static StreamSchema withLabels(StreamSchema table, Collection<String> labels) {
        Map<String, ColumnType> added = new LinkedHashMap<>();
        labels.stream()
                .filter(label -> table.type(label) == null && label.indexOf(0) < 0)
                .limit(Math.max(0, ColumnQuota.MAX_COLUMNS - table.columns().size()))
                .forEach(label -> added.put(label, ColumnType.VARCHAR));
        return table.widened(added);
    }

    /** Past as many families as there may be tables, new ones are left out. */
    public void describe(String org, Collection<Family> families) {
        boolean hasRoom = database.number("SELECT count(*) FROM metric_families WHERE org = ?", org) < MAX_TABLES;
        database.inTransaction(handle -> {
            PreparedBatch batch = handle.prepareBatch(
                    hasRoom
                            ? """
                    INSERT INTO metric_families (type, help, unit, org, name) VALUES (?, ?, ?, ?, ?)
                    ON CONFLICT (org, name) DO UPDATE SET type = excluded.type, help = excluded.help, unit = excluded.unit
                    """
                            : "UPDATE metric_families SET type = ?, help = ?, unit = ? WHERE org = ? AND name = ?");
            // In one order, so that two writers do not deadlock.
            families.stream()
                    .sorted(Comparator.comparing(Family::name))
                    .forEach(family -> batch.add(family.type(), family.help(), family.unit(), org, family.name()));
            return batch.execute();
        });
    }

    public List<Family> families(String org) {
        return database.list(
                row -> new Family(row.getString(1), row.getString(2), row.getString(3), row.getString(4)),
                "SELECT name, type, help, unit FROM metric_families WHERE org = ? ORDER BY name",
                org);
    }

    /** The replica of a cluster whose samples count. It is this one, unless another has been heard of within the timeout. */
    public String elect(String org, String cluster, String replica, Duration timeout) {
        return database.inTransaction(handle -> {
            handle.execute("""
                    INSERT INTO metric_replicas (org, cluster, replica, seen_at) VALUES (?, ?, ?, <now>)
                    ON CONFLICT (org, cluster) DO UPDATE SET replica = excluded.replica, seen_at = excluded.seen_at
                    WHERE metric_replicas.replica = excluded.replica OR metric_replicas.seen_at <= excluded.seen_at - ?
                    """, org, cluster, replica, Database.micros(timeout));
            return handle.select("SELECT replica FROM metric_replicas WHERE org = ? AND cluster = ?", org, cluster)
                    .mapTo(String.class)
                    .one();
        });
    }

    public void forgetSilentClusters() {
        database.update("DELETE FROM metric_replicas WHERE seen_at <= <now> - ?", Database.micros(REPLICA_MEMORY));
    }
}
