package io.o2lake.gateway.jaeger;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.utf8Slice;
import static io.o2lake.format.column.ColumnType.BIGINT;
import static io.o2lake.format.column.ColumnType.DOUBLE;
import static io.o2lake.format.column.ColumnType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.AttributeOwner;
import io.o2lake.format.record.SpanColumns;
import io.o2lake.format.record.SpanLists;
import io.o2lake.gateway.Calls;
import io.o2lake.gateway.Parameters;
import io.o2lake.gateway.sql.Sql;
import io.o2lake.gateway.traces.Spans;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Jaeger's search: the newest traces in which one span meets every condition. */
record TraceSearch(Spans spans, Parameters parameters) {
    private static final Duration DEFAULT_RANGE = Duration.ofDays(2);
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1500;
    private static final int SPANS_A_TRACE = 32;
    private static final Pattern DURATION_PART = Pattern.compile("\\G(\\d+\\.?\\d*|\\.\\d+)(ns|[uµμ]s|ms|s|m|h)");
    private static final Map<String, Double> UNIT_MICROS =
            Map.of("ns", 1e-3, "us", 1.0, "µs", 1.0, "μs", 1.0, "ms", 1e3, "s", 1e6, "m", 60e6, "h", 3600e6);

    List<String> ids() throws IOException {
        List<String> named = parameters.sent().getAll("traceID");
        long asked = parameters.number("limit", 0);
        checkArgument(Math.max(asked, named.size()) <= MAX_LIMIT, "A search gives at most %s traces", MAX_LIMIT);
        if (!named.isEmpty()) {
            return named.stream().map(Spans::traceId).distinct().toList();
        }
        long limit = asked == 0 ? DEFAULT_LIMIT : asked;
        Sql condition = condition();
        // The newest spans are found without reading the others, and are nearly always of enough traces.
        List<ObjectNode> newest = spans.query(Sql.of(
                "SELECT trace_id FROM ? WHERE ? ORDER BY _timestamp DESC LIMIT ?",
                spans.table(),
                condition,
                limit * SPANS_A_TRACE));
        List<String> ids = distinctIds(newest, limit);
        return ids.size() == limit || newest.size() < limit * SPANS_A_TRACE
                ? ids
                : distinctIds(
                        spans.query(Sql.of(
                                "SELECT trace_id FROM ? WHERE ? GROUP BY 1 ORDER BY max(_timestamp) DESC LIMIT ?",
                                spans.table(),
                                condition,
                                limit)),
                        limit);
    }

    private static List<String> distinctIds(List<ObjectNode> rows, long limit) {
        return rows.stream()
                .map(row -> row.path(SpanColumns.TRACE_ID).asText())
                .distinct()
                .limit(limit)
                .toList();
    }

    static String service(Parameters parameters) {
        return parameters
                .text("service")
                .orElseThrow(() -> new IllegalArgumentException("The parameter service is required"));
    }

    private Sql condition() {
        List<Sql> conditions = new ArrayList<>();
        conditions.add(Sql.of("service_name = ?", service(parameters)));
        conditions.add(parameters.range("start", "end", DEFAULT_RANGE).holdsRow());
        parameters.text("operation").ifPresent(name -> conditions.add(Sql.of("operation_name = ?", name)));
        micros("minDuration").ifPresent(least -> conditions.add(Sql.of("duration >= ?", least)));
        micros("maxDuration").filter(most -> most > 0).ifPresent(most -> conditions.add(Sql.of("duration <= ?", most)));
        tags().forEach((key, value) -> conditions.add(hasTag(key, value)));
        return Sql.allOf(conditions);
    }

    /** Reads a duration as Go writes it. */
    private Optional<Long> micros(String name) {
        return parameters
                .text(name)
                .map(String::strip)
                .filter(text -> !text.equals("0"))
                .map(text -> {
                    double micros = 0;
                    int end = 0;
                    for (Matcher part = DURATION_PART.matcher(text); part.find(); end = part.end()) {
                        micros += Double.parseDouble(part.group(1)) * requireNonNull(UNIT_MICROS.get(part.group(2)));
                    }
                    checkArgument(end == text.length(), "%s must be a duration such as 250us, 1.5s or 2m30s", name);
                    return Math.round(micros);
                });
    }

    private Map<String, String> tags() {
        Map<String, String> tags = new LinkedHashMap<>();
        for (String tag : parameters.sent().getAll("tag")) {
            int colon = tag.indexOf(':');
            checkArgument(colon >= 0, "tag must be key:value");
            tags.put(tag.substring(0, colon), tag.substring(colon + 1));
        }
        for (String text : parameters.sent().getAll("tags")) {
            JsonNode object = Calls.parse(text.getBytes(UTF_8));
            checkArgument(
                    object.isMissingNode()
                            || (object.isObject() && object.valueStream().allMatch(JsonNode::isValueNode)),
                    "tags must be a JSON object of texts");
            object.forEachEntry((key, value) -> tags.put(key, value.asText()));
        }
        return tags;
    }

    static Sql ofKind(String name) {
        return Sql.of("span_kind = ?", Integer.toString(JaegerTrace.KINDS.indexOf(name.toLowerCase(Locale.ROOT))));
    }

    private Sql hasTag(String key, String value) {
        String column = JaegerTrace.COLUMNS_OF_TAGS.get(key);
        if (column != null) {
            return Sql.of("? = ?", Sql.name(column), value);
        }
        return switch (key) {
            case JaegerTrace.KIND_TAG -> ofKind(value);
            case "service.name" -> Sql.of("service_name = ?", value);
            case JaegerTrace.ERROR_TAG -> {
                List<Sql> ways = inAttributes(key, value);
                if (value.equals("true")) {
                    ways.add(Sql.of("span_status = 'ERROR'"));
                } else if (value.equals("false")) {
                    ways.add(Sql.of("span_status <> 'ERROR'"));
                }
                yield Sql.anyOf(ways);
            }
            default -> {
                List<Sql> ways = inAttributes(key, value);
                // Events are text that no index helps with, so they are searched only for a key that nothing else has.
                yield columns(key).anyMatch(name -> spans.schema().type(name) != null)
                        ? Sql.anyOf(ways)
                        : Sql.anyOf(List.of(Sql.anyOf(ways), inEvents(key, value)));
            }
        };
    }

    private static Stream<String> columns(String key) {
        return Stream.of(AttributeOwner.values())
                .flatMap(owner -> Stream.of(owner.column(key), owner.spareColumn(key)))
                .filter(column -> !SpanColumns.isFixed(column));
    }

    private List<Sql> inAttributes(String key, String value) {
        List<Sql> ways = new ArrayList<>();
        columns(key).forEach(column -> {
            ColumnType type = spans.schema().type(column);
            if (type != null) {
                typed(value, type).ifPresent(typed -> ways.add(Sql.of("? = ?", Sql.name(column), typed)));
            }
        });
        if (spans.schema().type(OwnColumns.OVERFLOW) != null) {
            columns(key)
                    .forEach(column ->
                            ways.add(Sql.of("json_extract_scalar(_all, ?) = ?", "$[\"" + column + "\"]", value)));
        }
        return ways;
    }

    /** Empty if a column of the type cannot have the value. */
    private static Optional<Object> typed(String value, ColumnType type) {
        return Optional.ofNullable(
                switch (type) {
                    case VARCHAR -> value;
                    case BIGINT, WIDE_BIGINT -> Longs.tryParse(value);
                    case DOUBLE -> Doubles.tryParse(value);
                    case BOOLEAN -> (value.equals("true") || value.equals("false")) ? Boolean.valueOf(value) : null;
                });
    }

    private static Sql inEvents(String key, String value) {
        String member = key.equals(JaegerTrace.EVENT_FIELD)
                ? SpanLists.EVENT_NAME
                : SpanLists.member(utf8Slice(key)).toStringUtf8();
        return Sql.of(
                "events <> '[]' AND any_match(try(CAST(json_parse(events) AS array(map(varchar, json)))), event -> json_extract_scalar(element_at(event, ?), '$') = ?)",
                member,
                value);
    }
}
