package io.o2lake.scheduler.run;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.airlift.log.Logger;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.Rules;
import io.o2lake.catalog.StoredRule;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.o2lake.gateway.sql.QueryFailedException;
import io.o2lake.http.Metrics;
import io.o2lake.lake.Lake;
import io.o2lake.promql.QueryException;
import io.o2lake.promql.series.Labels;
import io.o2lake.scheduler.SchedulerConfig;
import io.o2lake.scheduler.rule.Rule;
import io.o2lake.scheduler.rule.RuleReader;
import io.o2lake.scheduler.write.RowWriter;
import io.o2lake.scheduler.write.SampleOutput;
import io.o2lake.scheduler.write.SampleWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.LongAdder;

/** Takes a rule's turn, and commits it. Safe for many threads. */
public final class Runner {
    private static final Logger log = Logger.get(Runner.class);

    private static final Duration LATE = Duration.ofSeconds(10);
    private static final Duration WAITING_STEP = Duration.ofMillis(500);

    private final Lake lake;
    private final Rules rules;
    private final Queries queries;
    private final Directory directory;
    private final SampleOutput samples;
    private final SchedulerConfig config;
    private final LongAdder runs = new LongAdder();
    private final LongAdder lateRuns = new LongAdder();
    private final LongAdder failures = new LongAdder();

    public Runner(Lake lake, Queries queries, Directory directory, SampleOutput samples, SchedulerConfig config) {
        this.lake = lake;
        this.rules = lake.catalog().rules();
        this.queries = queries;
        this.directory = directory;
        this.samples = samples;
        this.config = config;
    }

    public void export(Metrics metrics) {
        metrics.counter("rule_runs", "Runs of rules that this scheduler began", runs::sum);
        metrics.counter("rule_late_runs", "Those that began over ten seconds after they were due", lateRuns::sum);
        metrics.counter("rule_failures", "Those that failed", failures::sum);
    }

    public void cancelAll() {
        queries.cancelAll();
    }

    /** The result completes once the claim has ended. */
    public CompletableFuture<?> run(Rules.Claim claim) {
        Rule rule = RuleReader.stored(claim.rule().draft().definition());
        try {
            return take(begin(claim, rule)).exceptionally(failure -> fail(claim, rule, failure));
        } catch (IOException | RuntimeException e) {
            return CompletableFuture.completedFuture(fail(claim, rule, e));
        }
    }

    private Turn begin(Rules.Claim claim, Rule rule) {
        String name = claim.rule().draft().owner();
        // Or whoever may change a view that the rule reads could have it read the owner's other organizations.
        Principal owner = directory
                .roster()
                .confined(
                        name.isEmpty() ? directory.roster().root().name() : name,
                        claim.rule().org());
        Turn turn = new Turn(claim, rule, owner, lake.catalog().noticeSettings());
        if (!(rule.task() instanceof Rule.Derive)) {
            turn.skipThoseDueBefore(turn.now.minus(config.getCatchUp().toJavaTime()));
        }
        return turn;
    }

    private CompletableFuture<Boolean> take(Turn turn) throws IOException {
        if (!turn.isDue()) {
            return finish(turn);
        }
        Instant readyThrough = readyThrough(turn);
        if (turn.nextTime().isAfter(readyThrough)) {
            turn.retryIn(WAITING_STEP);
            return finish(turn);
        }
        runs.increment();
        lateRuns.add(turn.nextDue().plus(LATE).isBefore(turn.now) ? 1 : 0);
        Queries.checkRights(turn);
        switch (turn.rule.task()) {
            case Rule.Alert alert -> {
                alert(turn, alert);
                boolean committed = rules.finish(turn.toRun());
                if (committed && turn.rule.query() instanceof Rule.Promql) {
                    AlertSeries.write(turn, samples);
                }
                return CompletableFuture.completedFuture(committed);
            }
            case Rule.Report _ -> Reports.run(turn, queries);
            case Rule.Derive derive -> {
                return derive(turn, derive.output(), readyThrough);
            }
        }
        return finish(turn);
    }

    /** A rule that fails or is off holds up no other. */
    private Instant readyThrough(Turn turn) {
        return turn.rule.after().stream()
                .flatMap(id -> rules.find(turn.stored.org(), id).stream())
                .filter(other ->
                        other.draft().enabled() && RuleState.of(other).error().isEmpty())
                .map(StoredRule::doneThrough)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    private void alert(Turn turn, Rule.Alert alert) throws IOException {
        if (alert.realTime() && turn.rule.query() instanceof Rule.SqlQuery query) {
            Instant time = turn.rule.timing().schedule().floor(turn.now);
            new RealTime(turn, query, queries, lake.catalog().streams())
                    .evaluate(
                            new Alerts(turn, alert, time, queries, config.getExternalUrl()),
                            config.getCatchUp().toJavaTime());
        } else {
            new Alerts(turn, alert, turn.nextTime(), queries, config.getExternalUrl()).evaluate();
        }
    }

    private CompletableFuture<Boolean> derive(Turn turn, Rule.Output output, Instant readyThrough) throws IOException {
        Derivation derivation = new Derivation(turn, queries);
        if (output instanceof Rule.ToStream(String stream)) {
            StreamName target = new StreamName(turn.stored.org(), stream);
            checkArgument(turn.owner.may(Right.INGEST, target), "Its owner may not write to %s", target);
            RowWriter rows = new RowWriter(lake, target, turn.now);
            derivation.toStream(rows);
            rows.finish().ifPresent(refusals -> turn.note("refused", refusals));
            return CompletableFuture.completedFuture(rows.publish(turn.toRun()));
        }
        SampleWriter written = samples.newWriter(turn.stored.org(), turn.owner, turn.now);
        switch (turn.rule.query()) {
            case Rule.SqlQuery query -> derivation.toMetrics(query, (Rule.ToMetrics) output, written);
            case Rule.Promql query -> derivation.record(query, readyThrough, written);
        }
        written.finish().ifPresent(refusals -> turn.note("refused", refusals));
        return samples.publish(written, turn.toRun());
    }

    private CompletableFuture<Boolean> finish(Turn turn) {
        return CompletableFuture.completedFuture(rules.finish(turn.toRun()));
    }

    /** Starts again from the claim, so that nothing of the failed turn counts. If that has committed after all, this does not. */
    private boolean fail(Rules.Claim claim, Rule rule, Throwable thrown) {
        Turn turn = begin(claim, rule);
        if (!queries.areCancelled()) {
            failures.increment();
            Throwable failure = thrown instanceof CompletionException || thrown instanceof UncheckedIOException
                    ? requireNonNullElse(thrown.getCause(), thrown)
                    : thrown;
            log.debug(failure, "Rule %s failed", claim.rule().id());
            turn.fail(
                    failure instanceof QueryFailedException query
                            ? query.messageWithoutPosition()
                            : requireNonNullElse(failure.getMessage(), failure.toString()),
                    isOutage(failure),
                    Labels.of(Derivation.fixedLabels(rule)).toMap());
        }
        return rules.finish(turn.toRun());
    }

    /** Whether the same query may succeed later. */
    private static boolean isOutage(Throwable failure) {
        return switch (failure) {
            case QueryFailedException query ->
                query.toRefusal().retryAfterSeconds() > 0
                        || Set.of("EXCEEDED_TIME_LIMIT", "ABANDONED_QUERY").contains(query.errorName());
            case QueryException query -> query.kind() == QueryException.Kind.TIMEOUT;
            case IOException _, CatalogException _ -> true;
            default -> false;
        };
    }
}
