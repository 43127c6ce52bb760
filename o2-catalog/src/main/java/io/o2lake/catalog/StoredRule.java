package io.o2lake.catalog;

import java.time.Instant;

/**
 * An alert, a derived stream or a report. Its definition and state are the scheduler's business.
 *
 * @param doneThrough the last time of its schedule for which it has run
 * @param revision rises with each claim and each change, and so ends the claim before
 */
public record StoredRule(
        Draft draft,
        Instant updatedAt,
        Instant silencedUntil,
        Instant doneThrough,
        String state,
        Instant dueAt,
        long revision) {
    /**
     * What its author gives.
     *
     * @param owner empty for the root user, whose name may change
     * @param file empty unless it comes from one
     */
    public record Draft(String id, String org, String owner, String file, String definition, boolean enabled) {
        public Draft withEnabled(boolean value) {
            return new Draft(id, org, owner, file, definition, value);
        }
    }

    public String id() {
        return draft.id();
    }

    public String org() {
        return draft.org();
    }
}
