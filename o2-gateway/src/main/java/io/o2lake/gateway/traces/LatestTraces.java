package io.o2lake.gateway.traces;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.o2lake.gateway.Parameters;
import io.o2lake.gateway.sql.Sql;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/** A page of summaries of the traces that have a span in a time range, and one there that passes a filter. */
final class LatestTraces {
    private static final int DEFAULT_SIZE = 10;
    private static final int MAX_TRACES = 10_000;

    private LatestTraces() {}

    static ObjectNode list(Spans spans, Parameters parameters) throws IOException {
        long from = parameters.number("from", 0);
        long size = parameters.number("size", DEFAULT_SIZE);
        checkArgument(size <= MAX_TRACES - from, "from and size can together be at most %s", MAX_TRACES);
        List<ObjectNode> ranked = spans.query(ranking(spans, parameters, Math.max(1, from + size)));
        List<String> ids = ranked.stream()
                .skip(from)
                .limit(size)
                .map(trace -> trace.path("trace_id").asText())
                .toList();
        ListMultimap<String, ObjectNode> services = ArrayListMultimap.create();
        spans.queryTraces(
                ids,
                picked -> Sql.of("""
                        SELECT trace_id, service_name, count(*) AS spans, count_if(span_status = 'ERROR') AS errors,
                               min(start_time) AS start_time, max(end_time) AS end_time, max(duration) AS duration,
                               min_by(operation_name, (reference_parent_span_id IS NOT NULL, start_time)) AS operation_name,
                               count_if(reference_parent_span_id IS NULL) AS roots
                        FROM ? WHERE ? GROUP BY 1, 2""", spans.table(), picked),
                service -> services.put(service.path("trace_id").asText(), service));
        ObjectNode reply = JsonNodeFactory.instance
                .objectNode()
                .put(
                        "total",
                        ranked.isEmpty() ? 0 : ranked.getFirst().path("total").asLong())
                .put("from", from)
                .put("size", size);
        ArrayNode hits = reply.putArray("hits");
        // A trace may have been deleted between the two queries.
        ids.stream()
                .filter(services::containsKey)
                .forEach(id -> summarize(services.get(id), hits.addObject().put("trace_id", id)));
        return reply;
    }

    private static Sql ranking(Spans spans, Parameters parameters, long limit) {
        Sql inRange = parameters
                .range("start_time", "end_time", TraceRoutes.DEFAULT_RANGE)
                .holdsRow();
        Sql filtered = parameters
                .text("filter")
                .map(filter -> Sql.of(
                        "? AND trace_id IN (SELECT trace_id FROM ? WHERE ? AND ?)",
                        inRange,
                        spans.table(),
                        inRange,
                        Sql.expression(filter)))
                .orElse(inRange);
        return Sql.of(
                "SELECT trace_id, count(*) OVER () AS total FROM ? WHERE ? GROUP BY trace_id ORDER BY ? ?, trace_id LIMIT ?",
                spans.table(),
                filtered,
                parameters.choice("sort_by", "start_time", "duration").equals("duration")
                        ? Sql.of("max(end_time) - min(start_time)")
                        : Sql.of("min(start_time)"),
                parameters.choice("sort_order", "desc", "asc").equals("asc") ? Sql.of("ASC") : Sql.of("DESC"),
                limit);
    }

    /** The root's service comes first, even if another's clock is behind. */
    private static void summarize(List<ObjectNode> services, ObjectNode hit) {
        services.sort(Comparator.<ObjectNode, Boolean>comparing(
                        service -> service.path("roots").asLong() == 0)
                .thenComparingLong(service -> service.path("start_time").asLong()));
        long start = column(services, "start_time").min().orElseThrow();
        long end = column(services, "end_time").max().orElseThrow();
        hit.put("start_time", start).put("end_time", end).put("duration", Math.max(0, end - start) / 1000);
        hit.putArray("spans")
                .add(column(services, "spans").sum())
                .add(column(services, "errors").sum());
        ArrayNode list = hit.putArray("service_name");
        services.forEach(service -> list.addObject()
                .put("service_name", service.path("service_name").asText())
                .put("count", service.path("spans").asLong())
                .put("duration", service.path("duration").asLong()));
        hit.set("first_event", services.getFirst().retain("service_name", "operation_name"));
    }

    private static LongStream column(List<ObjectNode> rows, String name) {
        return rows.stream().mapToLong(row -> row.path(name).asLong());
    }
}
