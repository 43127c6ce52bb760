package io.o2lake.gateway.traces;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.Streams;
import io.o2lake.catalog.access.Right;
import io.o2lake.gateway.Parameters;
import io.o2lake.gateway.sql.SqlClient;
import io.o2lake.http.ApiException;
import io.o2lake.http.Guard;
import io.o2lake.http.Routes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** OpenObserve's list of the latest traces, one trace, and the map of services. */
public final class TraceRoutes {
    static final Duration DEFAULT_RANGE = Duration.ofHours(1);

    private static final String TRACES = "/api/{org}/{stream}/traces/";

    private TraceRoutes() {}

    public static void register(Routes routes, Streams streams, SqlClient client) {
        Spans.Registry registry = new Spans.Registry(routes, streams, client, Guard.needing(Right.READ));
        registry.get(
                TRACES + "latest",
                timed((spans, context) -> LatestTraces.list(spans, new Parameters(context.queryParams()))));
        registry.get(TRACES + "topology", timed(TraceRoutes::topology));
        registry.get(TRACES + "{id}", timed(TraceRoutes::trace));
    }

    private static Spans.Handler timed(Spans.Handler handler) {
        return (spans, context) -> {
            Stopwatch running = Stopwatch.createStarted();
            return ((ObjectNode) handler.answer(spans, context))
                    .put("took", running.elapsed().toMillis());
        };
    }

    private static ObjectNode trace(Spans spans, ServiceRequestContext context) throws IOException {
        String id = Spans.traceId(requireNonNull(context.pathParam("id")));
        List<ObjectNode> found = spans.traces(List.of(id)).get(id);
        if (found == null) {
            throw new ApiException(HttpStatus.NOT_FOUND, "There is no trace " + id);
        }
        ObjectNode reply =
                JsonNodeFactory.instance.objectNode().put("trace_id", id).put("total", found.size());
        reply.putArray("hits").addAll(found);
        return reply;
    }

    /** A node's figures are those of the calls to it. */
    private static ObjectNode topology(Spans spans, ServiceRequestContext context) throws IOException {
        List<ObjectNode> edges =
                spans.edges(new Parameters(context.queryParams()).range("start_time", "end_time", DEFAULT_RANGE));
        Map<String, ObjectNode> nodes = new TreeMap<>();
        for (ObjectNode edge : edges) {
            node(nodes, edge, "client");
            ObjectNode server = node(nodes, edge, "server");
            List.of("calls", "errors")
                    .forEach(count -> server.put(
                            count,
                            server.path(count).asLong() + edge.path(count).asLong()));
        }
        ObjectNode reply = JsonNodeFactory.instance.objectNode();
        reply.putArray("nodes").addAll(nodes.values());
        reply.putArray("edges").addAll(edges);
        return reply;
    }

    private static ObjectNode node(Map<String, ObjectNode> nodes, ObjectNode edge, String end) {
        String name = edge.path(end).asText();
        String type = edge.path(end + "_type").asText();
        return nodes.computeIfAbsent(
                name + " " + type,
                _ -> edge.objectNode()
                        .put("name", name)
                        .put("type", type)
                        .put("calls", 0L)
                        .put("errors", 0L));
    }
}
