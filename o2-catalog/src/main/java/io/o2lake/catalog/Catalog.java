package io.o2lake.catalog;

/** The catalog's parts. Safe for many threads. */
public final class Catalog {
    private final Database database;

    public Catalog(Database database) {
        this.database = database;
    }

    public LakeRow lake() {
        return new LakeRow(database);
    }

    public Organizations organizations() {
        return new Organizations(database);
    }

    public Accounts accounts() {
        return new Accounts(database);
    }

    public Streams streams() {
        return new Streams(database);
    }

    public Views views() {
        return new Views(database);
    }

    public MetricTables metrics() {
        return new MetricTables(database);
    }

    public FileList files() {
        return new FileList(database);
    }

    public TraceIndexes traceIndexes() {
        return new TraceIndexes(database);
    }

    public Publications publications() {
        return new Publications(database);
    }

    public Statements statements() {
        return new Statements(database);
    }

    public Erasures erasures() {
        return new Erasures(database);
    }

    public Removals removals() {
        return new Removals(database);
    }

    public MergeJobs jobs() {
        return new MergeJobs(database);
    }

    public Wals wals() {
        return new Wals(database);
    }

    public Nodes nodes() {
        return new Nodes(database);
    }

    public Rules rules() {
        return new Rules(database);
    }

    public NoticeSettings noticeSettings() {
        return new NoticeSettings(database);
    }

    public Deliveries deliveries() {
        return new Deliveries(database);
    }

    public RuleHistory ruleHistory() {
        return new RuleHistory(database);
    }

    public Backup backup() {
        return new Backup(database);
    }

    public Rebuild rebuild() {
        return new Rebuild(database);
    }

    /** Ends all leases. Only for a process that knows that no other uses the catalog. */
    public void expireLeases() {
        database.update("UPDATE wals SET lease_expires_at = 0 WHERE lease_expires_at > 0");
        database.update("UPDATE merge_jobs SET lease_expires_at = 0 WHERE lease_expires_at > 0");
        database.update("UPDATE erasures SET lease_expires_at = 0 WHERE lease_expires_at > 0");
        database.update("UPDATE rules SET lease_expires_at = 0 WHERE lease_expires_at > 0");
        database.update("UPDATE deliveries SET lease_expires_at = 0 WHERE lease_expires_at > 0");
        database.update("DELETE FROM nodes");
    }
}
