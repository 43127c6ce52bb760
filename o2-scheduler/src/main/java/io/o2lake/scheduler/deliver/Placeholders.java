package io.o2lake.scheduler.deliver;

import static io.o2lake.scheduler.run.Cells.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import com.google.common.html.HtmlEscapers;
import com.google.common.net.PercentEscaper;
import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Longs;
import io.o2lake.gateway.sql.TimeRange;
import io.o2lake.scheduler.run.Cells;
import io.o2lake.scheduler.run.Instance;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values of a notice, and how they go into a template. A value is never read for placeholders, and never ends its quotes. */
final class Placeholders {
    private static final JsonMapper JSON = new JsonMapper();
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([\\p{L}\\d_.-]+)(?::(\\d{1,6}))?}");
    private static final Pattern JSON_QUOTES = Pattern.compile("\\\\.|\"");
    private static final PercentEscaper HEADER_ESCAPER = new PercentEscaper(" !#$&'()*+-./:<=>?@[]^_`{|}~", false);

    enum Syntax {
        JSON,
        FORM,
        MARKUP,
        HEADER,
        PLAIN;

        static Syntax of(String contentType) {
            String type = contentType.toLowerCase(Locale.ROOT);
            if (type.contains("json") || type.contains("urlencoded")) {
                return type.contains("json") ? JSON : FORM;
            }
            return type.contains("xml") || type.contains("html") ? MARKUP : PLAIN;
        }
    }

    private final String id;
    private final Notice notice;
    private final String link;
    private final ObjectNode own = JSON.createObjectNode();

    Placeholders(String id, Notice notice, String externalUrl) {
        this.id = id;
        this.notice = notice;
        this.link = externalUrl.isEmpty() ? "" : link(externalUrl, notice);
        Optional<Instance.Finding> first =
                notice.instances().stream().map(Instance::finding).findFirst();
        notice.facts().forEach(own::put);
        own.put("notice_id", id)
                .put("alert_id", notice.ruleId())
                .put("alert_name", notice.ruleName())
                .put("alert_status", notice.state())
                .put("alert_count", count())
                .put("alert_value", first.map(Instance.Finding::value).orElse(""))
                .put(
                        "alert_error",
                        first.map(finding -> finding.annotations().get("error")).orElse(""))
                .put("alert_start_time", notice.start().toString())
                .put("alert_end_time", notice.end().toString())
                .put("alert_trigger_time", TimeRange.micros(notice.end()))
                .put("alert_trigger_time_str", notice.end().toString())
                .put("alert_url", link);
        ArrayNode rows = own.putArray("rows");
        notice.rows()
                .forEach(row -> rows.add(
                        notice.rowTemplate().isEmpty()
                                ? row
                                : TextNode.valueOf(fill(
                                        notice.rowTemplate(),
                                        Syntax.PLAIN,
                                        name -> Optional.of(row.has(name) ? row.get(name) : own.path(name))))));
    }

    static String link(String externalUrl, Notice notice) {
        return "%s/#/alerts?org=%s&rule=%s"
                .formatted(
                        CharMatcher.is('/').trimTrailingFrom(externalUrl),
                        notice.facts().get("org_name"),
                        notice.ruleId());
    }

    /** Of the rows that an alert counted, or else of its groups. */
    private long count() {
        List<Instance> instances = notice.instances();
        return notice.countsRows() && instances.size() == 1
                ? requireNonNullElse(
                        Longs.tryParse(instances.getFirst().finding().value()), 0L)
                : instances.isEmpty() ? notice.rows().size() : instances.size();
    }

    String id() {
        return id;
    }

    Notice notice() {
        return notice;
    }

    String link() {
        return link;
    }

    /** What is not known stays as it is written. */
    String fill(String template, Syntax syntax) {
        return fill(template, syntax, this::find);
    }

    /** The product's own names come first, so that no log's field can stand in for one. */
    private Optional<JsonNode> find(String name) {
        if (own.has(name)) {
            return Optional.of(own.get(name));
        }
        Stream<String> ofAlerts = notice.instances().stream()
                .map(Instance::finding)
                .map(finding -> finding.labels()
                        .getOrDefault(name, finding.annotations().get(name)))
                .filter(Objects::nonNull);
        Stream<String> ofRows =
                notice.rows().stream().filter(row -> row.has(name)).map(row -> text(row.get(name)));
        List<String> values = Stream.concat(ofAlerts, ofRows).distinct().toList();
        return values.isEmpty() ? Optional.empty() : Optional.of(TextNode.valueOf(String.join(", ", values)));
    }

    private static String fill(String template, Syntax syntax, Function<String, Optional<JsonNode>> values) {
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(placeholder -> Matcher.quoteReplacement(values.apply(placeholder.group(1))
                        .map(value -> placeholder.group(2) == null
                                ? value
                                : limited(value, Integer.parseInt(placeholder.group(2))))
                        .map(value -> escaped(value, syntax, template.substring(0, placeholder.start())))
                        .orElseGet(placeholder::group)));
    }

    private static JsonNode limited(JsonNode value, int length) {
        return value.isArray()
                ? JSON.createArrayNode()
                        .addAll(value.valueStream().limit(length).toList())
                : TextNode.valueOf(text(value)
                        .codePoints()
                        .limit(length)
                        .mapToObj(Character::toString)
                        .collect(joining()));
    }

    private static String escaped(JsonNode value, Syntax syntax, String before) {
        String text = value.isArray() ? value.valueStream().map(Cells::text).collect(joining("\n")) : text(value);
        return switch (syntax) {
            case JSON ->
                JSON_QUOTES
                                                .matcher(before)
                                                .results()
                                                .filter(found -> found.group().length() == 1)
                                                .count()
                                        % 2
                                == 1
                        ? String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text))
                        : value.toString();
            case FORM -> UrlEscapers.urlFormParameterEscaper().escape(wellFormed(text));
            case MARKUP -> HtmlEscapers.htmlEscaper().escape(text);
            case HEADER -> HEADER_ESCAPER.escape(wellFormed(text));
            case PLAIN -> text;
        };
    }

    /** Shortening a value may have cut a character in two. */
    private static String wellFormed(String text) {
        return new String(text.getBytes(UTF_8), UTF_8);
    }

    /** The body for a webhook without a template. */
    ObjectNode toJson() {
        ObjectNode body = JSON.createObjectNode()
                .put("id", id)
                .put("status", notice.state())
                .put("reason", notice.reason())
                .put("org", notice.facts().get("org_name"))
                .put("rule_id", notice.ruleId())
                .put("rule", notice.ruleName())
                .put("description", notice.facts().get("alert_description"))
                .put("start", notice.start().toString())
                .put("end", notice.end().toString())
                .put("url", link);
        ArrayNode alerts = body.putArray("alerts");
        for (Instance instance : notice.instances()) {
            alerts.add(instance.toJson());
        }
        body.putArray("rows").addAll(notice.rows());
        return body;
    }
}
