package io.o2lake.scheduler.rule;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hashing;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.format.record.BatchBuilder;
import io.o2lake.format.record.EventTime;
import io.o2lake.gateway.sql.TimeRange;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.syntax.Parser;
import io.o2lake.scheduler.template.GoTemplate;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a rule. Its keys are those of a rule of Prometheus's, and more. */
public final class RuleReader {
    public static final List<String> KINDS = List.of("alert", "record", "derive", "report");

    /** What the server adds to a definition, and no author may. */
    public static final String GROUP = "group";

    public static final String AFTER = "after";
    public static final String AS_SENT = "openobserve";

    private static final int MAX_GROUPS = 10_000;
    private static final int MAX_SERIES = 1_000_000;
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration SHIPPING_TIME = Duration.ofSeconds(10);
    private static final Duration REAL_TIME_INTERVAL = Duration.ofSeconds(2);
    private static final Duration REAL_TIME_LATENESS = Duration.ofHours(1);
    private static final List<String> COMMON_KEYS = List.of(
            "description",
            "enabled",
            "sql",
            "stream_type",
            "expr",
            "interval",
            "cron",
            "timezone",
            "delay",
            "destinations",
            "labels",
            "limit");
    private static final Map<String, List<String>> OWN_KEYS = Map.of(
            "alert",
            List.of(
                    "period",
                    "threshold",
                    "value",
                    "group_by",
                    "for",
                    "keep_firing_for",
                    "silence",
                    "notify_on_recovery",
                    "alert_on_missing_data",
                    "real_time",
                    "annotations",
                    "template",
                    "row_template"),
            "record",
            List.of("start"),
            "derive",
            List.of("start", "stream", "counters", "gauges"),
            "report",
            List.of("period"));

    private final Field rule;
    private final String kind;
    private final boolean isSql;
    private final boolean realTime;

    private RuleReader(Field rule) {
        this.rule = rule;
        List<String> kinds =
                KINDS.stream().filter(key -> !rule.get(key).isAbsent()).toList();
        rule.require(kinds.size() == 1, "needs its name under one of the keys " + String.join(", ", KINDS));
        this.kind = kinds.getFirst();
        this.isSql = !rule.get("sql").isAbsent();
        this.realTime = rule.get("real_time").flag(false);
    }

    /** With every check, for what an author has written. */
    public static Rule written(Field rule) {
        RuleReader reader = new RuleReader(rule);
        rule.allowOnly(ImmutableList.<String>builder()
                .add(reader.kind)
                .addAll(COMMON_KEYS)
                .addAll(requireNonNull(OWN_KEYS.get(reader.kind)))
                .build());
        Rule read = reader.read();
        QueryChecks.check(rule, read);
        return read;
    }

    public static Rule stored(String definition) {
        return new RuleReader(Field.of(Definitions.parse(definition))).read();
    }

    private Rule read() {
        rule.require(isSql == rule.get("expr").isAbsent(), "needs its query as either sql or expr, which is PromQL");
        String name = rule.get(kind).name();
        int most = kind.equals("alert") ? MAX_GROUPS : MAX_SERIES;
        long limit = rule.get("limit").count();
        return new Rule(
                name,
                rule.get("description").textOr(""),
                isSql
                        ? new Rule.SqlQuery(
                                rule.get("sql").text(),
                                StreamType.parse(rule.get("stream_type").choice("logs", "traces", "metrics")))
                        : new Rule.Promql(rule.get("expr").text()),
                timing(rule.get(GROUP).textOr(name)),
                rule.get("destinations").ifGiven(Field::names),
                templates(rule.get("labels")),
                limit == 0 ? most : (int) Math.min(limit, most),
                rule.get(AFTER).names(),
                switch (kind) {
                    case "alert" -> alert();
                    case "report" -> report();
                    default ->
                        new Rule.Derive(output(), rule.get("start").ifGiven(field -> field.parsed(RuleReader::time)));
                });
    }

    private static Instant time(String text) {
        long micros = EventTime.parse(text.strip().replaceFirst("^\\d{4}-\\d\\d-\\d\\d$", "$0T00:00:00"));
        checkArgument(
                BatchBuilder.isPlausible(micros, TimeRange.nowMicros()), "it is no time between the year 2000 and now");
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    private Rule.Timing timing(String spreadBy) {
        Field cron = rule.get("cron");
        cron.require(
                cron.isAbsent() || (rule.get("interval").isAbsent() && !realTime),
                "cannot go with interval or real_time");
        rule.get("timezone").require(!cron.isAbsent() || rule.get("timezone").isAbsent(), "needs cron");
        rule.require(
                !kind.equals("report")
                        || !cron.isAbsent()
                        || !rule.get("interval").isAbsent(),
                "needs cron or interval");
        Duration interval = rule.get("interval").durationOr(realTime ? REAL_TIME_INTERVAL : MINUTE);
        rule.get("interval").require(interval.toSeconds() >= 1, "must be at least 1s");
        ZoneId zone = rule.get("timezone")
                .ifGiven(field -> field.parsed(RuleReader::zone))
                .orElse(ZoneOffset.UTC);
        // Windows of rows begin at round times. Other rules are spread out, or all would be due at once.
        boolean spread = kind.equals("alert") || kind.equals("record");
        long phase = Math.floorMod(
                Hashing.murmur3_128().hashString(spreadBy, UTF_8).asLong(),
                Math.min(interval.toMillis(), MINUTE.toMillis()));
        Optional<Duration> period = rule.get("period").ifGiven(Field::duration);
        rule.get("period")
                .require(
                        period.isEmpty() || (isSql && period.get().isPositive()), "is for sql, and must be above zero");
        return new Rule.Timing(
                cron.isAbsent()
                        ? new Schedule.Every(interval, Duration.ofMillis(spread ? phase : 0))
                        : cron.parsed(expression -> new Cron(expression, zone)),
                rule.get("delay")
                        .durationOr(
                                !isSql || realTime ? Duration.ZERO : kind.equals("derive") ? MINUTE : SHIPPING_TIME),
                realTime ? period.or(() -> Optional.of(REAL_TIME_LATENESS)) : period);
    }

    private static ZoneId zone(String name) {
        return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                .filter(name.strip()::equalsIgnoreCase)
                .findFirst()
                .orElse(name.strip()));
    }

    private Rule.Alert alert() {
        for (String key : List.of("value", "group_by", "real_time")) {
            rule.get(key).require(isSql || rule.get(key).isAbsent(), "is for sql");
        }
        for (String key : List.of("value", "group_by", "for", "alert_on_missing_data", "delay")) {
            rule.get(key).require(!realTime || rule.get(key).isAbsent(), "cannot go with real_time");
        }
        Optional<Threshold> threshold = rule.get("threshold").ifGiven(field -> field.parsed(Threshold::parse));
        rule.get("value").require(threshold.isPresent() || rule.get("value").isAbsent(), "needs a threshold");
        boolean onMissingData = rule.get("alert_on_missing_data").flag(false);
        Duration silence = rule.get("silence").durationOr(Duration.ZERO);
        return new Rule.Alert(
                realTime,
                isSql && !onMissingData ? threshold.or(() -> Optional.of(Threshold.ANY_ROW)) : threshold,
                rule.get("value").ifGiven(Field::name),
                rule.get("group_by").names(),
                onMissingData,
                new Rule.Policy(
                        rule.get("for").durationOr(Duration.ZERO),
                        rule.get("keep_firing_for").durationOr(realTime ? MINUTE : Duration.ZERO),
                        silence,
                        realTime || silence.isPositive(),
                        rule.get("notify_on_recovery").flag(!realTime)),
                templates(rule.get("annotations")),
                rule.get("template").ifGiven(Field::name),
                rule.get("row_template").textOr(""));
    }

    private Rule.Report report() {
        rule.require(!rule.get("destinations").names().isEmpty(), "needs destinations");
        return new Rule.Report();
    }

    private Rule.Output output() {
        if (kind.equals("record")) {
            rule.get("sql").require(!isSql, "is for derive; a recording rule has expr");
            rule.get("record")
                    .require(
                            CharMatcher.anyOf("{}")
                                    .matchesNoneOf(rule.get("record").text()),
                            "must be a metric's name, without labels");
            return new Rule.Recorded();
        }
        Map<String, Labels> counters = rule.get("counters").entries(field -> field.parsed(RuleReader::series));
        Map<String, Labels> gauges = rule.get("gauges").entries(field -> field.parsed(RuleReader::series));
        boolean toMetrics = !counters.isEmpty() || !gauges.isEmpty();
        rule.require(toMetrics == rule.get("stream").isAbsent(), "needs either a stream, or counters or gauges");
        rule.require(isSql || !toMetrics, "writes PromQL to a metric, which is what record does");
        return toMetrics
                ? new Rule.ToMetrics(counters, gauges)
                : new Rule.ToStream(rule.get("stream")
                        .parsed(name -> StreamName.normalized("default", StreamType.LOGS, name)
                                .name()));
    }

    private static Labels series(String selector) {
        Map<String, String> labels = new HashMap<>();
        for (Matcher matcher : Parser.parseSelector(selector)) {
            checkArgument(matcher.kind() == Matcher.Kind.EQUAL, "a series has only labels of the form name=\"value\"");
            labels.put(matcher.name(), matcher.value());
        }
        checkArgument(labels.containsKey(Labels.NAME), "a series needs a metric's name");
        return Labels.of(labels);
    }

    /** As in Prometheus, only an alert's are templates. */
    private Map<String, GoTemplate> templates(Field mapping) {
        mapping.get(Labels.NAME).require(mapping.get(Labels.NAME).isAbsent(), "cannot be set");
        return mapping.entries(field -> field.isAbsent()
                ? GoTemplate.literal("")
                : field.parsed(kind.equals("alert") ? GoTemplate::parse : GoTemplate::literal));
    }
}
