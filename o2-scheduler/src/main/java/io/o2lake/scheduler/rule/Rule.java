package io.o2lake.scheduler.rule;

import io.o2lake.catalog.StreamType;
import io.o2lake.gateway.sql.TimeRange;
import io.o2lake.promql.series.Labels;
import io.o2lake.scheduler.template.GoTemplate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A query on a schedule, and what becomes of its result.
 *
 * @param destinations if it names none, those that are marked as default
 * @param labels of its alerts, or of its series
 * @param limit how many series or groups it may give
 * @param after the ids of recording rules whose samples it reads, and waits for
 */
public record Rule(
        String name,
        String description,
        Query query,
        Timing timing,
        Optional<List<String>> destinations,
        Map<String, GoTemplate> labels,
        int limit,
        List<String> after,
        Task task) {
    public sealed interface Query {}

    /** In OpenObserve's dialect. */
    public record SqlQuery(String text, StreamType type) implements Query {}

    public record Promql(String text) implements Query {}

    /**
     * @param delay how long it waits for late data after each time of the schedule
     * @param period how far back a query reads, if not to the time before
     */
    public record Timing(Schedule schedule, Duration delay, Optional<Duration> period) {
        /** What the run for a time reads. */
        public TimeRange window(Instant end) {
            return new TimeRange(period.map(end::minus).orElseGet(() -> schedule.floor(end.minusMillis(1))), end);
        }
    }

    public sealed interface Task {}

    /** @param value the column that is compared; without one, the number of rows is */
    public record Alert(
            boolean realTime,
            Optional<Threshold> threshold,
            Optional<String> value,
            List<String> groupBy,
            boolean onMissingData,
            Policy policy,
            Map<String, GoTemplate> annotations,
            Optional<String> template,
            String rowTemplate)
            implements Task {}

    /**
     * When an alert changes its state, and who hears of it.
     *
     * @param silence the least time between two notices of one group
     * @param reminds whether one that is still active gets another after that
     */
    public record Policy(
            Duration pending, Duration keepFiring, Duration silence, boolean reminds, boolean tellsRecovery) {}

    /** @param start where its first window begins */
    public record Derive(Output output, Optional<Instant> start) implements Task {}

    public record Report() implements Task {}

    public sealed interface Output {}

    public record ToStream(String stream) implements Output {}

    /** For PromQL: each series gets the rule's name. */
    public record Recorded() implements Output {}

    /** For SQL: the series of each column of values, to which the other columns add labels. */
    public record ToMetrics(Map<String, Labels> counters, Map<String, Labels> gauges) implements Output {}

    public String kind() {
        return switch (task) {
            case Alert _ -> "alert";
            case Derive derive -> derive.output() instanceof Recorded ? "record" : "derive";
            case Report _ -> "report";
        };
    }

    /** The time for which a new rule counts as having run. */
    public Instant firstCheckpoint(Instant now) {
        return timing.schedule()
                .floor(task instanceof Derive derive ? derive.start().orElse(now) : now.minus(timing.delay()));
    }
}
