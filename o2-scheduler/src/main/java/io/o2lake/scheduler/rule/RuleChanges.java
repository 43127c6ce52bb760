package io.o2lake.scheduler.rule;

import io.o2lake.catalog.Rules;
import io.o2lake.catalog.StoredRule;

/** Changes a stored rule, for the API and for files alike. */
public final class RuleChanges {
    private RuleChanges() {}

    /** A derived stream makes up for the time in which it was off. Other rules start afresh. */
    public static void update(Rules rules, StoredRule old, StoredRule.Draft draft, Rule rule) {
        boolean afresh = old.draft().enabled() != draft.enabled() && !(rule.task() instanceof Rule.Derive);
        // Only while it is off, so that no run comes between the two steps.
        if (afresh && draft.enabled()) {
            rules.restart(draft.id(), rule.firstCheckpoint(rules.now()));
        }
        rules.update(draft);
        if (afresh && !draft.enabled()) {
            rules.restart(draft.id(), old.doneThrough());
        }
    }
}
