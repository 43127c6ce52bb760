package io.o2lake.scheduler.run;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.gateway.dialect.Translation;
import io.o2lake.gateway.sql.Sql;
import io.o2lake.promql.Result;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Labels;
import io.o2lake.scheduler.rule.Rule;
import io.o2lake.scheduler.run.Instance.Finding;
import io.o2lake.scheduler.run.Instance.Reason;
import io.o2lake.scheduler.template.GoTemplate;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Evaluates an alert for one time. */
final class Alerts {
    static final int SHOWN_ROWS = 10;

    private static final Duration GROUP_MEMORY = Duration.ofDays(1);
    private static final String COUNT = "alert_count";

    /** A group or series, and the row that stands for it. */
    record Reading(Map<String, String> labels, double value, ObjectNode row) {}

    private final Turn turn;
    private final Rule.Alert alert;
    private final Queries queries;
    private final Instant time;
    private final GoTemplate.Surroundings surroundings;

    Alerts(Turn turn, Rule.Alert alert, Instant time, Queries queries, String externalUrl) {
        this.turn = turn;
        this.alert = alert;
        this.queries = queries;
        this.time = time;
        // Each instance asks the same.
        Map<String, Map<Labels, Double>> answers = new HashMap<>();
        this.surroundings =
                new GoTemplate.Surroundings(externalUrl, text -> answers.computeIfAbsent(text, this::samples));
    }

    private Map<Labels, Double> samples(String promql) {
        Map<Labels, Double> samples = new LinkedHashMap<>();
        queries.promql(turn, promql, time).forEach(series -> samples.put(series.labels(), value(series)));
        return samples;
    }

    private static double value(Result.Series series) {
        Histogram histogram = series.samples().histogram(0);
        return histogram == null ? series.samples().values()[0] : histogram.count();
    }

    void evaluate() throws IOException {
        switch (turn.rule.query()) {
            case Rule.Promql(String text) -> judge(ofSeries(queries.promql(turn, text, time)));
            case Rule.SqlQuery query ->
                evaluate(queries.translate(turn, query, turn.rule.timing().window(time)));
        }
    }

    private void evaluate(Translation query) throws IOException {
        if (alert.value().isPresent()) {
            String value = alert.value().get();
            judge(ofRows(
                    Cells.requiring(
                            query.sql(),
                            ImmutableList.<String>builder()
                                    .addAll(alert.groupBy())
                                    .add(value)
                                    .build()),
                    value));
        } else if (!alert.groupBy().isEmpty()) {
            Sql keys = Sql.list(alert.groupBy().stream().map(Sql::name).toList());
            judge(ofRows(
                    Sql.of("SELECT ?, count(*) AS ? FROM (?) GROUP BY ?", keys, Sql.name(COUNT), query.sql(), keys),
                    COUNT));
        } else {
            List<Reading> count = ofRows(Sql.of("SELECT count(*) AS ? FROM (?)", Sql.name(COUNT), query.sql()), COUNT);
            judge(alert.onMissingData() && count.getFirst().value() == 0 ? List.of() : count, _ -> someRows(query));
        }
    }

    private List<ObjectNode> someRows(Translation query) throws IOException {
        boolean byTime = query.shape().equals(new Translation.Shape.Rows(Translation.Order.NONE))
                && query.limit().isEmpty()
                && query.columns().all().containsKey(OwnColumns.TIMESTAMP);
        Sql sql = byTime
                ? Sql.of("SELECT * FROM (?) ORDER BY _timestamp DESC LIMIT ?", query.sql(), Sql.literal(SHOWN_ROWS))
                : query.limited(
                        query.range(),
                        query.offset(),
                        OptionalLong.of(Math.min(SHOWN_ROWS, query.limit().orElse(SHOWN_ROWS))));
        return queries.list(turn, sql, SHOWN_ROWS).stream()
                .map(query.columns().timesAsText())
                .map(Cells::shortened)
                .toList();
    }

    /** Of several rows of one group, the first that meets the threshold counts. */
    private List<Reading> ofRows(Sql sql, String valueColumn) throws IOException {
        Map<Map<String, String>, Reading> groups = new LinkedHashMap<>();
        queries.sql(
                turn,
                sql,
                row -> Cells.number(row, valueColumn).ifPresent(value -> {
                    Map<String, String> labels = Labels.of(
                                    Maps.toMap(alert.groupBy(), column -> Cells.text(Cells.get(row, column))))
                            .toMap();
                    groups.merge(
                            labels,
                            new Reading(labels, value, Cells.shortened(row)),
                            (first, later) -> breaches(first) ? first : later);
                    Queries.checkLimit(groups.size(), turn.rule.limit());
                }));
        return List.copyOf(groups.values());
    }

    private List<Reading> ofSeries(List<Result.Series> result) {
        return result.stream()
                .map(series -> new Reading(series.labels().toMap(), value(series), row(series)))
                .toList();
    }

    /** A label called {@code value} gives way. */
    static ObjectNode row(Result.Series series) {
        ObjectNode row = JsonNodeFactory.instance.objectNode();
        series.labels().forEach((name, text) -> row.put(name.equals("value") ? "value_2" : name, text));
        return row.put("value", value(series));
    }

    private boolean breaches(Reading reading) {
        // Without a threshold, a rule about missing data wants its query to give something.
        return alert.threshold()
                .map(threshold -> threshold.holds(reading.value()))
                .orElse(!alert.onMissingData());
    }

    private void judge(List<Reading> readings) throws IOException {
        Map<Object, ObjectNode> rows = new HashMap<>();
        List<Finding> findings = findings(readings, rows);
        turn.succeed(
                time,
                findings,
                announced -> announced.stream()
                        .map(instance -> rows.get(instance.finding().identity()))
                        .filter(Objects::nonNull)
                        .limit(SHOWN_ROWS)
                        .toList());
    }

    void judge(List<Reading> readings, Turn.Evidence evidence) throws IOException {
        turn.succeed(time, findings(readings, new HashMap<>()), evidence);
    }

    private List<Finding> findings(List<Reading> readings, Map<Object, ObjectNode> rows) {
        List<Reading> breaching = readings.stream().filter(this::breaches).toList();
        Queries.checkLimit(alert.onMissingData() ? readings.size() : breaching.size(), turn.rule.limit());
        List<Finding> findings = new ArrayList<>();
        for (Reading reading : breaching) {
            findings.add(finding(Reason.THRESHOLD, reading.labels(), reading.value()));
            checkArgument(
                    rows.put(findings.getLast().identity(), reading.row()) == null,
                    "Two series have the same labels once the rule's are applied: %s",
                    findings.getLast().labels());
        }
        Set<Object> distinct = new HashSet<>();
        missing(readings).stream()
                .map(labels -> finding(Reason.NO_DATA, labels, Double.NaN))
                .filter(finding -> distinct.add(finding.identity()))
                .forEach(findings::add);
        return findings;
    }

    /** The groups that were seen within a day and are gone, or one without labels if there is nothing at all. */
    private List<Map<String, String>> missing(List<Reading> readings) {
        if (!alert.onMissingData()) {
            turn.groups = List.of();
            return List.of();
        }
        Set<Map<String, String>> present = readings.stream()
                .map(reading ->
                        Labels.of(reading.labels()).with(Labels.NAME, "").toMap())
                .collect(toImmutableSet());
        List<RuleState.Group> gone = turn.groups.stream()
                .filter(group -> !present.contains(group.labels())
                        && group.lastSeen().plus(GROUP_MEMORY).isAfter(time))
                .limit(turn.rule.limit())
                .toList();
        turn.groups = Stream.concat(gone.stream(), present.stream().map(labels -> new RuleState.Group(labels, time)))
                .toList();
        return gone.isEmpty() && present.isEmpty() ? List.of(Map.of()) : Lists.transform(gone, RuleState.Group::labels);
    }

    private Finding finding(Reason reason, Map<String, String> found, double value) {
        Map<String, String> labels = new HashMap<>(found);
        labels.remove(Labels.NAME);
        turn.rule.labels().forEach((name, template) -> labels.put(name, template.expand(found, value, surroundings)));
        return new Finding(
                reason,
                Labels.of(labels).toMap(),
                ImmutableMap.copyOf(Maps.transformValues(
                        alert.annotations(), template -> template.expand(found, value, surroundings))),
                reason == Reason.THRESHOLD ? Floats.plain(value) : "");
    }
}
