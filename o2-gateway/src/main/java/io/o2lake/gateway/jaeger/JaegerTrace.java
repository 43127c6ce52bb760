package io.o2lake.gateway.jaeger;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableMap;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.AttributeOwner;
import io.o2lake.format.record.SpanColumns;
import io.o2lake.format.record.SpanLists;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes stored spans as a trace of Jaeger's, by OpenTelemetry's rules for what Jaeger's model has no field for. */
final class JaegerTrace {
    /** By OTLP's number. */
    static final List<String> KINDS = List.of("", "internal", "server", "client", "producer", "consumer");

    static final String KIND_TAG = "span.kind";
    static final String ERROR_TAG = "error";
    static final String EVENT_FIELD = "event";
    static final ImmutableMap<String, String> COLUMNS_OF_TAGS = ImmutableMap.of(
            "otel.scope.name", SpanColumns.SCOPE_NAME,
            "otel.scope.version", SpanColumns.SCOPE_VERSION,
            "otel.status_code", SpanColumns.STATUS,
            "otel.status_description", SpanColumns.STATUS_MESSAGE,
            "w3c.tracestate", SpanColumns.TRACE_STATE);

    private static final JsonMapper JSON = new JsonMapper();
    private static final int W3C_FLAGS = 0xFF;

    private final Map<JsonNode, String> processes = new LinkedHashMap<>();
    private final Map<String, JsonNode> parsedKeys = new HashMap<>();

    private JaegerTrace() {}

    static ObjectNode of(String id, List<ObjectNode> rows) {
        JaegerTrace writer = new JaegerTrace();
        ObjectNode trace = JSON.createObjectNode().put("traceID", id);
        trace.putArray("spans").addAll(rows.stream().map(writer::span).toList());
        ObjectNode processes = trace.putObject("processes");
        writer.processes.forEach((process, name) -> processes.set(name, process));
        return trace.putNull("warnings");
    }

    static String kindName(JsonNode row) {
        int kind = row.path(SpanColumns.KIND).asInt();
        return kind >= 0 && kind < KINDS.size() ? KINDS.get(kind) : "";
    }

    private ObjectNode span(ObjectNode row) {
        ObjectNode span = JSON.createObjectNode()
                .put("traceID", row.path(SpanColumns.TRACE_ID).asText())
                .put("spanID", row.path(SpanColumns.SPAN_ID).asText())
                .put("flags", row.path(SpanColumns.FLAGS).asLong() & W3C_FLAGS)
                .put("operationName", row.path(SpanColumns.OPERATION).asText())
                .put("startTime", row.path(SpanColumns.START_NANOS).asLong() / 1000)
                .put("duration", row.path(SpanColumns.DURATION_MICROS).asLong());
        addReferences(row, span.putArray("references"));
        addEvents(row, span.putArray("logs"));
        ObjectNode process = JSON.createObjectNode()
                .put("serviceName", row.path(SpanColumns.SERVICE).asText());
        ArrayNode tags = span.putArray("tags");
        addAttributes(row, process.putArray("tags"), tags);
        addOwnTags(row, tags);
        span.put("processID", processes.computeIfAbsent(process, _ -> "p" + (processes.size() + 1)));
        ArrayNode warnings = JSON.createArrayNode();
        ImmutableMap.of(
                        "attributes",
                        SpanColumns.DROPPED_ATTRIBUTES,
                        "events",
                        SpanColumns.DROPPED_EVENTS,
                        "links",
                        SpanColumns.DROPPED_LINKS)
                .forEach((what, column) -> {
                    if (row.path(column).asLong() > 0) {
                        warnings.add("The sender dropped %s of its %s"
                                .formatted(row.path(column).asLong(), what));
                    }
                });
        return span.set("warnings", warnings.isEmpty() ? null : warnings);
    }

    private static void addReferences(ObjectNode row, ArrayNode references) {
        if (row.has(SpanColumns.PARENT_SPAN_ID)) {
            references
                    .addObject()
                    .put("refType", "CHILD_OF")
                    .put("traceID", row.path(SpanColumns.TRACE_ID).asText())
                    .put("spanID", row.path(SpanColumns.PARENT_SPAN_ID).asText());
        }
        for (JsonNode link : parse(row.path(SpanColumns.LINKS).asText())) {
            JsonNode context = link.path(SpanLists.LINK_CONTEXT);
            references
                    .addObject()
                    .put("refType", "FOLLOWS_FROM")
                    .put("traceID", context.path("traceId").asText())
                    .put("spanID", context.path("spanId").asText());
        }
    }

    private static void addEvents(ObjectNode row, ArrayNode logs) {
        for (JsonNode event : parse(row.path(SpanColumns.EVENTS).asText())) {
            ArrayNode fields = logs.addObject()
                    .put("timestamp", event.path(SpanLists.EVENT_NANOS).asLong() / 1000)
                    .putArray("fields");
            addTag(fields, EVENT_FIELD, event.path(SpanLists.EVENT_NAME));
            event.forEachEntry(
                    (member, value) -> SpanLists.sentKey(member).ifPresent(key -> addTag(fields, key, value)));
        }
    }

    /** A column that has no key, as one that SQL inserted, goes by its own name. */
    private void addAttributes(ObjectNode row, ArrayNode ofProcess, ArrayNode ofSpan) {
        Map<String, JsonNode> values = new LinkedHashMap<>();
        row.forEachEntry(values::put);
        parse(row.path(OwnColumns.OVERFLOW).asText()).forEachEntry(values::put);
        values.keySet().removeIf(SpanColumns::isFixed);
        JsonNode keys =
                parsedKeys.computeIfAbsent(row.path(SpanColumns.ATTRIBUTE_KEYS).asText(), JaegerTrace::parse);
        for (AttributeOwner owner : AttributeOwner.values()) {
            keys.path(owner.toString())
                    .forEachEntry((column, key) -> addTag(
                            owner == AttributeOwner.RESOURCE ? ofProcess : ofSpan,
                            key.asText(),
                            values.remove(column)));
        }
        values.forEach((column, value) -> addTag(ofSpan, column, value));
    }

    private static void addOwnTags(ObjectNode row, ArrayNode tags) {
        String status = row.path(SpanColumns.STATUS).asText();
        if (!kindName(row).isEmpty()) {
            addTag(tags, KIND_TAG, TextNode.valueOf(kindName(row)));
        }
        COLUMNS_OF_TAGS.forEach((tag, column) -> {
            if (!(column.equals(SpanColumns.STATUS) && status.equals("UNSET"))) {
                addTag(tags, tag, row.get(column));
            }
        });
        if (status.equals("ERROR")) {
            addTag(tags, ERROR_TAG, BooleanNode.TRUE);
        }
    }

    private static void addTag(ArrayNode tags, String key, @Nullable JsonNode value) {
        if (value == null || value.isNull() || value.isMissingNode()) {
            return;
        }
        ObjectNode tag = tags.addObject().put("key", key);
        if (value.isContainerNode()) {
            tag.put("type", "string").put("value", value.toString());
        } else if (value.isIntegralNumber() && ColumnType.ofInteger(value.asLong()) == ColumnType.WIDE_BIGINT) {
            // JavaScript would round the number.
            tag.put("type", "int64").put("value", value.asText());
        } else {
            String number = value.isIntegralNumber() ? "int64" : "float64";
            tag.put("type", value.isNumber() ? number : value.isBoolean() ? "bool" : "string")
                    .set("value", value);
        }
    }

    /** SQL can insert any text, and a span should show without the part that is not JSON. */
    private static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException _) {
            return JSON.missingNode();
        }
    }
}
