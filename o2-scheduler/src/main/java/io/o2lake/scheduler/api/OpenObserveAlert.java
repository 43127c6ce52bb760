package io.o2lake.scheduler.api;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import io.o2lake.gateway.dialect.Parser;
import io.o2lake.promql.series.Floats;
import io.o2lake.scheduler.rule.Field;
import io.o2lake.scheduler.rule.RuleReader;
import io.o2lake.scheduler.rule.Threshold;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** Turns an alert in OpenObserve's form into a rule. There, it is the number of rows, groups or series that meets the threshold. */
final class OpenObserveAlert {
    private static final JsonMapper JSON = new JsonMapper();
    private static final String AGGREGATE = "alert_agg_value";
    private static final List<String> OUR_KEYS =
            List.of("for", "keep_firing_for", "notify_on_recovery", "alert_on_missing_data", "delay", "labels");

    private final Field alert;
    private final Field query;
    private final Field trigger;
    private final ObjectNode rule = JSON.createObjectNode();

    private OpenObserveAlert(Field alert) {
        this.alert = alert;
        this.query = alert.get("query_condition");
        this.trigger = alert.get("trigger_condition");
    }

    static CallersRules.Written read(JsonNode body) {
        CallersRules.Written written = CallersRules.Written.of(new OpenObserveAlert(Field.of(body)).convert());
        written.definition().set(RuleReader.AS_SENT, body);
        return written;
    }

    private ObjectNode convert() {
        for (Field unknown : List.of(
                query.get("vrl_function"),
                query.get("multi_time_range"),
                trigger.get("warning_threshold"),
                query.get("promql_warning_value"))) {
            unknown.require(
                    unknown.isAbsent()
                            || (unknown.value().isEmpty()
                                    && unknown.value().asText().isEmpty()),
                    "is not supported");
        }
        // Its templates would word a recovery as one more alarm.
        rule.put("alert", alert.get("name").name())
                .put("enabled", alert.get("enabled").flag(false))
                .put("description", alert.get("description").textOr(""))
                .put("row_template", alert.get("row_template").textOr(""))
                .put("template", Strings.emptyToNull(alert.get("template").textOr("")))
                .put("silence", trigger.get("silence").count() + "m")
                .put("notify_on_recovery", false)
                .set("destinations", JSON.valueToTree(alert.get("destinations").names()));
        rule.set(
                "annotations",
                JSON.valueToTree(alert.get("context_attributes")
                        .entries(value -> value.text().replace("{{", "{{\"{{\"}}"))));
        String type = query.get("type").choice("custom", "sql", "promql");
        if (alert.get("is_real_time").flag(false)) {
            rule.put("real_time", true);
        } else {
            schedule(type);
        }
        switch (type) {
            case "promql" -> promql();
            case "sql" -> rule.put("sql", query.get("sql").text());
            default -> custom();
        }
        if (rule.has("sql")) {
            rule.put("stream_type", alert.get("stream_type").choice("logs", "traces", "metrics"));
        }
        OUR_KEYS.stream()
                .filter(alert.value()::hasNonNull)
                .forEach(key -> rule.set(key, alert.value().get(key)));
        return rule;
    }

    private void schedule(String type) {
        if (trigger.get("frequency_type").choice("minutes", "cron").equals("cron")) {
            // There, a star for the seconds stands for one of them.
            String cron = trigger.get("cron").text().strip();
            rule.put("cron", cron.matches("\\*(\\s+\\S+){5,}") ? "0" + cron.substring(1) : cron)
                    .put("timezone", trigger.get("timezone").textOr("UTC"));
        } else {
            rule.put("interval", Math.max(1, trigger.get("frequency").count()) + "m");
        }
        if (!type.equals("promql") && trigger.get("period").count() > 0) {
            rule.put("period", trigger.get("period").count() + "m");
        }
        rule.put(
                "threshold",
                comparison(trigger.get("operator")) + " "
                        + trigger.get("threshold").count());
    }

    private void promql() {
        Field condition = query.get("promql_condition");
        String series = condition.isAbsent()
                ? query.get("promql").text()
                : "(%s\n) %s %s"
                        .formatted(
                                query.get("promql").text(),
                                comparison(condition.get("operator")).replaceAll("^=$", "=="),
                                number(condition.get("value")));
        Threshold threshold = Threshold.parse(rule.path("threshold").asText(Threshold.ANY_ROW.toString()));
        boolean anySeries = !threshold.holds(0)
                && threshold.holds(1)
                && threshold.operator().startsWith(">");
        if (anySeries || query.get("promql_multi_alert").flag(false)) {
            rule.put("expr", series).remove("threshold");
        } else {
            rule.put("expr", "count(%s\n) or vector(0)".formatted(series));
        }
    }

    private void custom() {
        String rows = "FROM %s WHERE %s"
                .formatted(Parser.quoted(alert.get("stream_name").name()), conditions(query.get("conditions")));
        Field aggregation = query.get("aggregation");
        if (aggregation.isAbsent() || rule.has("real_time")) {
            rule.put("sql", "SELECT * " + rows);
            return;
        }
        Field having = aggregation.get("having");
        List<String> groups = aggregation.get("group_by").items().stream()
                .map(item -> item.textOr(""))
                .filter(name -> !name.isEmpty())
                .toList();
        String keys = groups.stream().map(Parser::quoted).collect(joining(", "));
        rule.put(
                "sql",
                "SELECT %s%s AS %s %s%s HAVING %s %s %s"
                        .formatted(
                                keys.isEmpty() ? "" : keys + ", ",
                                aggregate(
                                        aggregation.get("function"),
                                        having.get("column").name()),
                                AGGREGATE,
                                rows,
                                keys.isEmpty() ? "" : " GROUP BY " + keys,
                                AGGREGATE,
                                comparison(having.get("operator")),
                                number(having.get("value"))));
        if (aggregation.get("multi_alert").flag(false)) {
            rule.put("value", AGGREGATE)
                    .put("threshold", comparison(having.get("operator")) + " " + number(having.get("value")))
                    .set("group_by", JSON.valueToTree(groups));
        }
    }

    private static String aggregate(Field function, String column) {
        String name = function.choice("count", "avg", "min", "max", "sum", "median", "p50", "p75", "p90", "p95", "p99")
                .replace("median", "p50");
        return name.startsWith("p")
                ? "approx_percentile_cont(%s, 0.%s)".formatted(Parser.quoted(column), name.substring(1))
                : "%s(%s)".formatted(name, column.equals("*") ? "*" : Parser.quoted(column));
    }

    /** A list, a tree of {@code and}, {@code or} and {@code not}, or groups whose items each say how they join the one before. */
    private static String conditions(Field node) {
        if (node.isAbsent() || node.value().isArray()) {
            return joined(node, "AND");
        }
        if (!node.get("conditions").isAbsent()) {
            return node.get("conditions").value().isArray()
                    ? joined(node.get("conditions"), "")
                    : conditions(node.get("conditions"));
        }
        for (String operator : List.of("and", "or")) {
            if (!node.get(operator).isAbsent()) {
                return joined(node.get(operator), operator);
            }
        }
        return node.get("not").isAbsent() ? condition(node) : "(NOT %s)".formatted(conditions(node.get("not")));
    }

    private static String joined(Field list, String operator) {
        StringBuilder sql = new StringBuilder();
        for (Field item : list.items()) {
            sql.append(
                            sql.isEmpty()
                                    ? ""
                                    : " %s "
                                            .formatted(
                                                    operator.isEmpty()
                                                            ? item.get("logicalOperator")
                                                                    .choice("and", "or")
                                                            : operator))
                    .append(conditions(item));
        }
        return sql.isEmpty() ? "true" : "(" + sql + ")";
    }

    private static String condition(Field condition) {
        String column = Parser.quoted(condition.get("column").name());
        String value = Parser.literal(condition.get("value").text()).toString();
        boolean ignoreCase = condition.get("ignore_case").flag(false);
        String operator =
                condition.get("operator").text().toLowerCase(Locale.ROOT).replaceAll("[ _]", "");
        if (operator.equals("contains") || operator.equals("notcontains")) {
            return "(%sstr_match%s(%s, %s))"
                    .formatted(
                            operator.equals("contains") ? "" : "NOT ", ignoreCase ? "_ignore_case" : "", column, value);
        }
        boolean folds = ignoreCase
                && condition.get("value").value().isTextual()
                && Floats.parse(condition.get("value").text()).isEmpty();
        String form = folds ? "lower(%s) %s lower(%s)" : "%s %s %s";
        return "(" + form.formatted(column, comparison(condition.get("operator")), value) + ")";
    }

    private static String comparison(Field operator) {
        return operator.choice("=", "!=", ">", ">=", "<", "<=");
    }

    private static String number(Field value) {
        OptionalDouble number = Floats.parse(value.text().strip());
        value.require(number.isPresent() && Double.isFinite(number.getAsDouble()), "must be a number");
        return Floats.plain(number.getAsDouble());
    }
}
