package io.o2lake.scheduler.run;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.o2lake.catalog.NoticeSettings;
import io.o2lake.catalog.Rules;
import io.o2lake.catalog.StoredRule;
import io.o2lake.catalog.access.Principal;
import io.o2lake.scheduler.deliver.History;
import io.o2lake.scheduler.deliver.Letters;
import io.o2lake.scheduler.deliver.Notice;
import io.o2lake.scheduler.rule.Rule;
import io.o2lake.scheduler.rule.Schedule;
import io.o2lake.scheduler.run.Instance.Finding;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One claim of a rule, and all that it will commit. For one thread at a time. */
final class Turn {
    private static final Duration REFRESH_INTERVAL = Duration.ofMinutes(1);
    private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);
    private static final int MAX_ERROR_LENGTH = 1000;

    /** Rows to show in a notice. They are asked for only if one goes out. */
    interface Evidence {
        Evidence NONE = _ -> List.of();

        List<ObjectNode> of(List<Instance> announced) throws IOException;
    }

    final StoredRule stored;
    final Rule rule;
    final Principal owner;
    final Instant now;
    final RuleState before;
    Instant doneThrough;
    List<RuleState.Group> groups;
    Optional<RuleState.Arrivals> arrivals;

    private final Letters letters;
    private final List<String> history = new ArrayList<>();
    private List<Instance> instances;
    private Optional<Instant> ranAt;
    private Optional<Instant> activeAt;
    private Optional<Instant> refreshedAt;
    private Optional<Instant> retryAt = Optional.empty();

    Turn(Rules.Claim claim, Rule rule, Principal owner, NoticeSettings settings) {
        this.stored = claim.rule();
        this.rule = rule;
        this.owner = owner;
        this.now = claim.now();
        this.before = RuleState.of(stored);
        this.doneThrough = stored.doneThrough();
        this.letters = new Letters(stored, rule, settings);
        this.instances = before.instances();
        this.groups = before.groups();
        this.arrivals = before.arrivals();
        this.ranAt = before.ranAt();
        this.activeAt = before.activeAt();
        this.refreshedAt = before.refreshedAt();
    }

    Instant nextTime() {
        return rule.timing().schedule().next(doneThrough);
    }

    Instant nextDue() {
        return nextTime().plus(rule.timing().delay());
    }

    boolean isDue() {
        return !nextDue().isAfter(now);
    }

    /** Leaves out the runs that were due before then, but never the latest. */
    void skipThoseDueBefore(Instant limit) {
        Schedule schedule = rule.timing().schedule();
        if (nextDue().isBefore(limit)) {
            Instant latest = schedule.floor(now.minus(rule.timing().delay()));
            Instant skipped = schedule.floor(
                    Comparators.min(latest, limit.minus(rule.timing().delay())).minusMillis(1));
            if (skipped.isAfter(doneThrough)) {
                note("skipped", "It did not run for the times after %s, up to %s".formatted(doneThrough, skipped));
                doneThrough = skipped;
            }
        }
    }

    void note(String event, String message) {
        history.add(History.entry(now, stored.id(), rule.name(), event)
                .put("message", message)
                .toString());
    }

    void retryIn(Duration delay) {
        retryAt = Optional.of(now.plus(delay));
    }

    /** Takes the result of the query for a time. Whatever is not among the findings is well. */
    void succeed(Instant time, List<Finding> findings, Evidence evidence) throws IOException {
        Transition errors = new Transition(ofReason(true), List.of(), errorPolicy(Duration.ZERO), now, isMuted());
        Transition others = new Transition(
                ofReason(false),
                findings,
                rule.task() instanceof Rule.Alert alert ? alert.policy() : errorPolicy(Duration.ZERO),
                time,
                isMuted());
        List<ObjectNode> rows = others.toAnnounce.isEmpty() ? List.of() : evidence.of(others.toAnnounce);
        instances = ImmutableList.copyOf(Iterables.concat(errors.kept, others.kept));
        record(errors, time, List.of(), rule.task() instanceof Rule.Alert || rule.task() instanceof Rule.Derive);
        record(
                others,
                time,
                rows,
                rule.task() instanceof Rule.Alert alert && alert.policy().tellsRecovery());
        doneThrough = time;
        ranAt = Optional.of(now);
        activeAt = findings.isEmpty() ? activeAt : Optional.of(time);
    }

    /**
     * What was active stays so, as a query that fails says nothing of it. After an outage the same time is tried again,
     * and nobody is told unless it lasts.
     */
    void fail(String message, boolean isOutage, Map<String, String> labels) {
        Instant time = nextTime();
        Duration patience = isOutage
                ? Comparators.min(
                        LONGEST_RETRY,
                        Duration.between(time, rule.timing().schedule().next(time))
                                .multipliedBy(5))
                : Duration.ZERO;
        Finding finding = Finding.ofError(labels, Ascii.truncate(message, MAX_ERROR_LENGTH, "…"));
        Transition errors = new Transition(ofReason(true), List.of(finding), errorPolicy(patience), now, isMuted());
        instances = ImmutableList.copyOf(Iterables.concat(errors.kept, ofReason(false)));
        record(errors, time, List.of(), false);
        ranAt = Optional.of(now);
        if (isOutage || rule.task() instanceof Rule.Derive) {
            Duration lasted = Duration.between(errors.kept.getFirst().since(), now);
            retryIn(Comparators.max(FIRST_RETRY, Comparators.min(lasted.dividedBy(2), LONGEST_RETRY)));
        } else {
            doneThrough = time;
        }
    }

    private Rule.Policy errorPolicy(Duration patience) {
        Duration silence =
                rule.task() instanceof Rule.Alert alert ? alert.policy().silence() : Duration.ZERO;
        return new Rule.Policy(patience, Duration.ZERO, silence, silence.isPositive(), true);
    }

    private List<Instance> ofReason(boolean error) {
        return instances.stream()
                .filter(instance -> (instance.finding().reason() == Instance.Reason.ERROR) == error)
                .toList();
    }

    private boolean isMuted() {
        return stored.silencedUntil().isAfter(now);
    }

    private void record(Transition transition, Instant time, List<ObjectNode> rows, boolean tellsRecovery) {
        transition.changed.stream()
                // An error that was pending has been in the history since it began.
                .filter(instance ->
                        !instance.state().equals("error") || before.error().isEmpty())
                .forEach(instance -> history.add(History.change(stored.id(), rule.name(), instance)));
        byReason(transition.toAnnounce)
                .forEach(same -> letters.add(notice(Notice.Status.FIRING, time, same, rows), true));
        byReason(transition.recovered)
                .forEach(same -> letters.add(notice(Notice.Status.RESOLVED, time, same, List.of()), tellsRecovery));
    }

    private static Collection<List<Instance>> byReason(List<Instance> instances) {
        return instances.stream()
                .collect(groupingBy(instance -> instance.finding().reason(), TreeMap::new, toList()))
                .values();
    }

    private Notice notice(Notice.Status status, Instant time, List<Instance> about, List<ObjectNode> rows) {
        return Notice.of(stored, rule, status, time, about, List.of(), rows);
    }

    void report(Instant time, List<String> columns, List<ObjectNode> rows) {
        if (!isMuted()) {
            letters.add(Notice.of(stored, rule, Notice.Status.REPORT, time, List.of(), columns, rows), true);
        }
    }

    List<Instance> instances() {
        return instances;
    }

    Rules.Run toRun() {
        List<Instance> announced =
                instances.stream().filter(Instance::announced).toList();
        if (announced.isEmpty()) {
            refreshedAt = Optional.empty();
        } else if (refreshedAt.isEmpty()) {
            refreshedAt = Optional.of(now);
        } else if (!now.isBefore(refreshedAt.get().plus(REFRESH_INTERVAL))) {
            letters.add(notice(Notice.Status.REFRESH, doneThrough, announced, List.of()), false);
            refreshedAt = Optional.of(now);
        }
        // One that is catching up goes behind the others that wait.
        Instant due = retryAt.orElseGet(() -> Comparators.max(now, nextDue()));
        return new Rules.Run(
                stored,
                doneThrough,
                new RuleState(instances, groups, arrivals, ranAt, activeAt, refreshedAt).toJson(),
                refreshedAt
                        .map(last -> Comparators.min(due, last.plus(REFRESH_INTERVAL)))
                        .orElse(due),
                letters.all(),
                List.copyOf(history));
    }
}
