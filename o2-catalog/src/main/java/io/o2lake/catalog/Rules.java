package io.o2lake.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * The scheduler's rules, and the leases by which schedulers share them. All that a run does is one transaction, which
 * commits only if nobody has claimed or changed the rule since.
 */
public final class Rules {
    public static final int MAX_RULES = 10_000;

    private static final String HELD = " WHERE id = ? AND revision = ?";
    private static final String ENDS_CLAIM =
            "revision = revision + 1, lease_expires_at = 0, due_at = <now>, updated_at = <now>";

    /** @param now by the catalog's clock */
    public record Claim(StoredRule rule, Instant now) {}

    /** @param history entries for {@link RuleHistory} */
    public record Run(
            StoredRule rule,
            Instant doneThrough,
            String state,
            Instant dueAt,
            List<Deliveries.Letter> letters,
            List<String> history) {}

    private final Database database;

    Rules(Database database) {
        this.database = database;
    }

    public Instant now() {
        return Database.instant(database.number("SELECT <now>"));
    }

    public List<StoredRule> list(String org) {
        return database.list(Rules::read, "SELECT * FROM rules WHERE org = ? ORDER BY id", org);
    }

    public List<StoredRule> fromFiles() {
        return database.list(Rules::read, "SELECT * FROM rules WHERE file <> ''");
    }

    public Optional<StoredRule> find(String org, String id) {
        return database.find(Rules::read, "SELECT * FROM rules WHERE org = ? AND id = ?", org, id);
    }

    private static StoredRule read(ResultSet row) throws SQLException {
        return new StoredRule(
                new StoredRule.Draft(
                        row.getString("id"),
                        row.getString("org"),
                        row.getString("owner"),
                        row.getString("file"),
                        row.getString("definition"),
                        row.getBoolean("enabled")),
                Database.instant(row.getLong("updated_at")),
                Database.instant(row.getLong("silenced_until")),
                Database.instant(row.getLong("done_through")),
                row.getString("state"),
                Database.instant(row.getLong("due_at")),
                row.getLong("revision"));
    }

    /** Does nothing if the id is taken, as when two schedulers load one file. */
    public void create(StoredRule.Draft rule, Instant doneThrough) {
        database.inTransaction(handle -> {
            Streams.lockOrganization(handle, rule.org());
            if (handle.select("SELECT count(*) FROM rules WHERE org = ?", rule.org())
                            .mapTo(int.class)
                            .one()
                    >= MAX_RULES) {
                throw new LimitExceededException(
                        "Organization %s has reached the limit of %s rules".formatted(rule.org(), MAX_RULES));
            }
            return handle.execute(
                    """
                    INSERT INTO rules (id, org, owner, file, definition, enabled, done_through, updated_at, due_at)
                    VALUES (?, ?, ?, ?, ?, ?, ?, <now>, <now>) ON CONFLICT (id) DO NOTHING
                    """,
                    rule.id(),
                    rule.org(),
                    rule.owner(),
                    rule.file(),
                    rule.definition(),
                    rule.enabled(),
                    Database.micros(doneThrough));
        });
    }

    /** The rule keeps its state and its place in the schedule. */
    public void update(StoredRule.Draft rule) {
        database.update(
                "UPDATE rules SET owner = ?, file = ?, definition = ?, enabled = ?, " + ENDS_CLAIM + " WHERE id = ?",
                rule.owner(),
                rule.file(),
                rule.definition(),
                rule.enabled(),
                rule.id());
    }

    /** Has a rule forget its state, and leave out what it has missed. */
    public void restart(String id, Instant doneThrough) {
        database.update(
                "UPDATE rules SET state = '{}', done_through = <greatest>(done_through, ?), " + ENDS_CLAIM
                        + " WHERE id = ?",
                Database.micros(doneThrough),
                id);
    }

    /** For a restored catalog, when the store shows that the rule has written its rows up to then. */
    public void skipTo(String id, Instant doneThrough) {
        database.update(
                "UPDATE rules SET done_through = <greatest>(done_through, ?) WHERE id = ?",
                Database.micros(doneThrough),
                id);
    }

    public void silence(String id, Instant until) {
        database.update("UPDATE rules SET silenced_until = ? WHERE id = ?", Database.micros(until), id);
    }

    public void delete(String id) {
        database.update("DELETE FROM rules WHERE id = ?", id);
    }

    /** Claims those that have been due longest. */
    public List<Claim> claimDue(int limit, Duration lease) {
        return database.list(
                row -> new Claim(read(row), Database.instant(row.getLong("claimed_at"))),
                """
                WITH due AS MATERIALIZED (
                    SELECT id FROM rules WHERE enabled AND due_at <= <now> AND lease_expires_at <= <now> ORDER BY due_at LIMIT ? <skipLocked>)
                UPDATE rules SET revision = revision + 1, lease_expires_at = <now> + ? WHERE id IN (SELECT id FROM due)
                RETURNING *, <now> AS claimed_at
                """,
                limit,
                Database.micros(lease));
    }

    public void renew(Collection<Claim> claims, Duration lease) {
        database.commitIf(handle -> {
            claims.stream()
                    .map(Claim::rule)
                    .sorted(Comparator.comparing(StoredRule::id))
                    .forEach(rule -> handle.execute(
                            "UPDATE rules SET lease_expires_at = <now> + ?" + HELD,
                            Database.micros(lease),
                            rule.id(),
                            rule.revision()));
            return true;
        });
    }

    /** False if the claim has ended. */
    public boolean finish(Run run) {
        return database.commitIf(handle -> finish(handle, run));
    }

    /** For runs that have written rows. */
    public static Companion finishing(List<Run> runs) {
        // In the order in which a renewal locks them.
        return new Companion(handle -> runs.stream()
                .sorted(Comparator.comparing(run -> run.rule().id()))
                .allMatch(run -> finish(handle, run)));
    }

    private static boolean finish(Handle handle, Run run) {
        StoredRule rule = run.rule();
        if (0
                == handle.execute(
                        "UPDATE rules SET done_through = ?, state = ?, due_at = ?, revision = revision + 1, lease_expires_at = 0"
                                + HELD,
                        Database.micros(run.doneThrough()),
                        run.state(),
                        Database.micros(run.dueAt()),
                        rule.id(),
                        rule.revision())) {
            return false;
        }
        Deliveries.add(handle, rule, run.letters());
        RuleHistory.add(handle, rule.org(), run.history());
        return true;
    }

    /** How long the rule that has waited longest has been due. */
    public Duration lag() {
        return Duration.of(
                database.number("SELECT coalesce(<now> - min(due_at), 0) FROM rules WHERE enabled AND due_at <= <now>"),
                ChronoUnit.MICROS);
    }
}
