package io.o2lake.catalog;

import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** What rules have done, from the transaction that did it until it is in a stream. */
public final class RuleHistory {
    public record Entry(String id, String org, String json) {}

    private final Database database;

    RuleHistory(Database database) {
        this.database = database;
    }

    static void add(Handle transaction, String org, List<String> entries) {
        entries.forEach(entry -> transaction.execute(
                "INSERT INTO rule_history VALUES (?, ?, ?)", UUID.randomUUID().toString(), org, entry));
    }

    /** In an order that is the same for everyone, so that two who remove them do not deadlock. */
    public List<Entry> waiting(int limit) {
        return database.list(
                row -> new Entry(row.getString(1), row.getString(2), row.getString(3)),
                "SELECT id, org, entry FROM rule_history ORDER BY id LIMIT ?",
                limit);
    }

    /** It fails if another process has removed one of them. */
    public static Companion removing(List<Entry> entries) {
        return new Companion(handle -> entries.stream()
                .allMatch(entry -> 1 == handle.execute("DELETE FROM rule_history WHERE id = ?", entry.id())));
    }
}
