package io.o2lake.scheduler.deliver;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.airlift.json.JsonCodec;
import io.o2lake.catalog.Json;
import io.o2lake.catalog.StoredRule;
import io.o2lake.gateway.sql.TimeRange;
import io.o2lake.promql.series.Floats;
import io.o2lake.scheduler.rule.Definitions;
import io.o2lake.scheduler.rule.Rule;
import io.o2lake.scheduler.rule.RuleReader;
import io.o2lake.scheduler.rule.Threshold;
import io.o2lake.scheduler.run.Instance;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What is to be said. It is worded when it is sent, so that a mended template or destination serves what waits.
 *
 * @param facts about the rule, by the names of their placeholders
 * @param columns of a report
 */
public record Notice(
        Status status,
        String ruleId,
        String ruleName,
        Instant start,
        Instant end,
        Map<String, String> facts,
        boolean countsRows,
        Optional<String> template,
        String rowTemplate,
        List<Instance> instances,
        List<String> columns,
        List<JsonNode> rows) {
    private static final JsonCodec<Notice> CODEC = Json.compact().jsonCodec(Notice.class);

    public enum Status {
        FIRING,
        RESOLVED,
        /** For Alertmanager, which forgets an alert that it no longer hears of. */
        REFRESH,
        REPORT
    }

    public static Notice of(
            StoredRule stored,
            Rule rule,
            Status status,
            Instant time,
            List<Instance> instances,
            List<String> columns,
            List<ObjectNode> rows) {
        Optional<Rule.Alert> alert = rule.task() instanceof Rule.Alert own ? Optional.of(own) : Optional.empty();
        Optional<Threshold> threshold = alert.flatMap(Rule.Alert::threshold);
        TimeRange window = rule.timing().window(time);
        JsonNode sent = Definitions.parse(stored.draft().definition()).path(RuleReader.AS_SENT);
        Map<String, String> facts = Map.of(
                "org_name", stored.org(),
                "stream_name", sent.path("stream_name").asText(""),
                "stream_type",
                        rule.query() instanceof Rule.SqlQuery query
                                ? query.type().toString()
                                : "metrics",
                "alert_type", alert.filter(Rule.Alert::realTime).isPresent() ? "realtime" : "scheduled",
                "alert_description", rule.description(),
                "alert_period",
                        Long.toString(
                                Duration.between(window.start(), window.end()).toMinutes()),
                "alert_operator", threshold.map(Threshold::operator).orElse(""),
                "alert_threshold",
                        threshold.map(own -> Floats.plain(own.limit())).orElse(""));
        return new Notice(
                status,
                stored.id(),
                rule.name(),
                window.start(),
                window.end(),
                facts,
                rule.query() instanceof Rule.SqlQuery
                        && alert.filter(own ->
                                        own.value().isEmpty() && own.groupBy().isEmpty())
                                .isPresent(),
                alert.flatMap(Rule.Alert::template),
                alert.map(Rule.Alert::rowTemplate).orElse(""),
                instances,
                columns,
                List.copyOf(rows));
    }

    static Notice fromJson(String json) {
        return CODEC.fromJson(json);
    }

    String toJson() {
        return CODEC.toJson(this);
    }

    /** One of {@code firing}, {@code no_data}, {@code error}, {@code resolved} and {@code report}. */
    String state() {
        return status == Status.FIRING
                ? instances.getFirst().state()
                : status.name().toLowerCase(Locale.ROOT);
    }

    String reason() {
        return instances.isEmpty()
                ? ""
                : instances.getFirst().finding().reason().name().toLowerCase(Locale.ROOT);
    }
}
