package io.o2lake.gateway.jaeger;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.Streams;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.record.SpanColumns;
import io.o2lake.gateway.Parameters;
import io.o2lake.gateway.sql.Sql;
import io.o2lake.gateway.sql.SqlClient;
import io.o2lake.gateway.sql.TimeRange;
import io.o2lake.gateway.traces.Spans;
import io.o2lake.http.ApiException;
import io.o2lake.http.Guard;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The routes, and the envelope of their replies. */
public final class JaegerRoutes {
    private static final String API = "/api/{org}/{stream}/jaeger/api/";
    // Grafana does not escape the slashes in a service's name.
    private static final String OPERATIONS_OF_SERVICE =
            "regex:^/api/(?<org>[^/]+)/(?<stream>[^/]+)/jaeger/api/services/(?<service>.+)/operations$";
    private static final long DEFAULT_LOOKBACK_MILLIS = Duration.ofDays(1).toMillis();

    private JaegerRoutes() {}

    public static void register(Routes routes, Streams streams, SqlClient client) {
        Spans.Registry registry = new Spans.Registry(
                routes, streams, client, Guard.needing(Right.READ).refusingWith(JaegerRoutes::refuse));
        registry.get(API + "services", (spans, _) -> names(spans, SpanColumns.SERVICE, Sql.of("true")));
        registry.get(
                OPERATIONS_OF_SERVICE,
                (spans, context) -> names(
                        spans,
                        SpanColumns.OPERATION,
                        Sql.of("service_name = ?", requireNonNull(context.pathParam("service")))));
        registry.get(API + "operations", (spans, context) -> operations(spans, new Parameters(context.queryParams())));
        registry.get(
                API + "traces",
                (spans, context) -> traces(spans, new TraceSearch(spans, new Parameters(context.queryParams())).ids()));
        registry.get(API + "traces/{id}", JaegerRoutes::trace);
        registry.get(
                API + "dependencies", (spans, context) -> dependencies(spans, new Parameters(context.queryParams())));
    }

    private static HttpResponse refuse(ServiceRequestContext context, ApiException refusal) {
        ObjectNode reply = envelope(List.of()).putNull("data");
        reply.putArray("errors")
                .addObject()
                .put("code", refusal.status().code())
                .put("msg", refusal.getMessage());
        return Replies.json(refusal.status(), reply);
    }

    private static ObjectNode envelope(List<? extends JsonNode> data) {
        ObjectNode reply = JsonNodeFactory.instance.objectNode();
        reply.putArray("data").addAll(data);
        return reply.put("total", data.size()).put("limit", 0).put("offset", 0).putNull("errors");
    }

    /** Grafana tests a data source with this, which should pass before the first span has come. */
    private static ObjectNode names(Spans spans, String column, Sql condition) throws IOException {
        if (!spans.exists()) {
            return envelope(List.of());
        }
        Sql name = Sql.name(column);
        return envelope(
                spans
                        .query(Sql.of("SELECT ? FROM ? WHERE ? GROUP BY 1 ORDER BY 1", name, spans.table(), condition))
                        .stream()
                        .filter(row -> row.has(column))
                        .map(row -> row.get(column))
                        .toList());
    }

    private static ObjectNode operations(Spans spans, Parameters parameters) throws IOException {
        Sql sql = Sql.of(
                "SELECT operation_name, span_kind FROM ? WHERE service_name = ? AND ? GROUP BY 1, 2 ORDER BY 1, 2",
                spans.table(),
                TraceSearch.service(parameters),
                parameters.text("spanKind").map(TraceSearch::ofKind).orElse(Sql.of("true")));
        return envelope(spans.query(sql).stream()
                .map(row -> row.objectNode()
                        .put("name", row.path(SpanColumns.OPERATION).asText())
                        .put("spanKind", JaegerTrace.kindName(row)))
                .toList());
    }

    private static ObjectNode traces(Spans spans, List<String> ids) throws IOException {
        return envelope(spans.traces(ids).entrySet().stream()
                .map(trace -> JaegerTrace.of(trace.getKey(), trace.getValue()))
                .toList());
    }

    /** The index needs no {@code start} and {@code end}, which Grafana sends in another unit than Jaeger reads. */
    private static ObjectNode trace(Spans spans, ServiceRequestContext context) throws IOException {
        ObjectNode reply = traces(spans, List.of(Spans.traceId(requireNonNull(context.pathParam("id")))));
        if (reply.path("data").isEmpty()) {
            throw new ApiException(HttpStatus.NOT_FOUND, "trace not found");
        }
        return reply;
    }

    private static ObjectNode dependencies(Spans spans, Parameters parameters) throws IOException {
        long end = TimeUnit.MILLISECONDS.toMicros(parameters.number("endTs", System.currentTimeMillis()));
        long lookback = TimeUnit.MILLISECONDS.toMicros(parameters.number("lookback", DEFAULT_LOOKBACK_MILLIS));
        // Jaeger knows a node by its name alone.
        Map<List<String>, Long> calls = new LinkedHashMap<>();
        for (ObjectNode edge : spans.edges(TimeRange.ofMicros(end - lookback, end))) {
            calls.merge(
                    List.of(edge.path("client").asText(), edge.path("server").asText()),
                    edge.path("calls").asLong(),
                    Long::sum);
        }
        parameters.text("service").ifPresent(service -> calls.keySet().removeIf(ends -> !ends.contains(service)));
        return envelope(calls.entrySet().stream()
                .map(edge -> JsonNodeFactory.instance
                        .objectNode()
                        .put("parent", edge.getKey().getFirst())
                        .put("child", edge.getKey().getLast())
                        .put("callCount", edge.getValue()))
                .toList());
    }
}
