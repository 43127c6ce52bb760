package io.o2lake.catalog;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Notices that wait to be sent. Those of one rule to one destination go out in order. */
public final class Deliveries {
    private static final String HELD = " WHERE id = ? AND attempts = ?";

    /** While a letter waits, another with its id is dropped. */
    public record Letter(String id, String destination, String notice) {}

    /** @param attempts with this one */
    public record Claim(Letter letter, String org, int attempts, Duration age) {}

    public record Trouble(String ruleId, String destination, String error) {}

    private final Database database;

    Deliveries(Database database) {
        this.database = database;
    }

    public void add(StoredRule rule, List<Letter> letters) {
        database.commitIf(handle -> {
            add(handle, rule, letters);
            return true;
        });
    }

    static void add(Handle transaction, StoredRule rule, List<Letter> letters) {
        letters.forEach(letter -> transaction.execute(
                """
                INSERT INTO deliveries (id, org, rule_id, destination, notice, position, created_at, due_at)
                VALUES (?, ?, ?, ?, ?, (SELECT coalesce(max(position), 0) + 1 FROM deliveries WHERE rule_id = ? AND destination = ?), <now>, <now>)
                ON CONFLICT (id) DO NOTHING
                """,
                letter.id(),
                rule.org(),
                rule.id(),
                letter.destination(),
                letter.notice(),
                rule.id(),
                letter.destination()));
    }

    public List<Claim> claimDue(int limit, Duration lease) {
        return database.list(
                row -> new Claim(
                        new Letter(row.getString("id"), row.getString("destination"), row.getString("notice")),
                        row.getString("org"),
                        row.getInt("attempts"),
                        Duration.of(row.getLong("age"), ChronoUnit.MICROS)),
                """
                WITH due AS MATERIALIZED (
                    SELECT id FROM deliveries d WHERE due_at <= <now> AND lease_expires_at <= <now> AND NOT EXISTS (
                        SELECT 1 FROM deliveries WHERE rule_id = d.rule_id AND destination = d.destination AND position < d.position)
                    ORDER BY due_at LIMIT ? <skipLocked>)
                UPDATE deliveries SET attempts = attempts + 1, lease_expires_at = <now> + ? WHERE id IN (SELECT id FROM due)
                RETURNING *, <now> - created_at AS age
                """,
                limit,
                Database.micros(lease));
    }

    public void renew(Collection<Claim> claims, Duration lease) {
        claims.forEach(claim -> database.update(
                "UPDATE deliveries SET lease_expires_at = <now> + ?" + HELD + " AND lease_expires_at > 0",
                Database.micros(lease),
                claim.letter().id(),
                claim.attempts()));
    }

    /** For one that has arrived, or never will. */
    public void finish(Claim claim, List<String> history) {
        database.commitIf(handle -> {
            RuleHistory.add(handle, claim.org(), history);
            return 1
                    == handle.execute(
                            "DELETE FROM deliveries WHERE id = ?",
                            claim.letter().id());
        });
    }

    public void retryLater(Claim claim, Duration delay, String error) {
        database.update(
                "UPDATE deliveries SET due_at = <now> + ?, last_error = ?, lease_expires_at = 0" + HELD,
                Database.micros(delay),
                error,
                claim.letter().id(),
                claim.attempts());
        // Those behind it need not be looked at in each search for what is due.
        postpone(
                "(rule_id, destination) = (SELECT rule_id, destination FROM deliveries WHERE id = ?)",
                Database.micros(delay),
                claim.letter().id());
    }

    /** Keeps what waits for a destination that does not answer from taking the turns of the others. */
    public void postpone(String org, String destination, Duration delay) {
        postpone("org = ? AND destination = ?", Database.micros(delay), org, destination);
    }

    private void postpone(String condition, Object... arguments) {
        database.update(
                "UPDATE deliveries SET due_at = <now> + ? WHERE id IN (SELECT id FROM deliveries WHERE " + condition
                        + " AND due_at <= <now> <skipLocked>)",
                arguments);
    }

    public List<Trouble> troubles(String org) {
        return database.list(
                row -> new Trouble(row.getString(1), row.getString(2), row.getString(3)),
                "SELECT rule_id, destination, last_error FROM deliveries WHERE org = ? AND last_error <> ''",
                org);
    }

    public long count() {
        return database.number("SELECT count(*) FROM deliveries");
    }
}
