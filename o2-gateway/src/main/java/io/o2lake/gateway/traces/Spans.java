package io.o2lake.gateway.traces;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.Streams;
import io.o2lake.format.record.SpanColumns;
import io.o2lake.gateway.Calls;
import io.o2lake.gateway.Parameters;
import io.o2lake.gateway.sql.Partial;
import io.o2lake.gateway.sql.QueryFailedException;
import io.o2lake.gateway.sql.Sql;
import io.o2lake.gateway.sql.SqlClient;
import io.o2lake.gateway.sql.TimeRange;
import io.o2lake.http.ApiException;
import io.o2lake.http.Caller;
import io.o2lake.http.Guard;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The stream of traces that a request's path names, as its caller may query it. */
public final class Spans {
    /** Of one reply, which is put together in memory. */
    private static final int MAX_SPANS = 50_000;
    /** The indexes take no longer a list. */
    private static final int IDS_A_QUERY = 256;

    private static final Pattern TRACE_ID = Pattern.compile("\\p{XDigit}{1,32}");

    public interface Handler {
        /** Refuses bad input with an {@link IllegalArgumentException}. */
        JsonNode answer(Spans spans, ServiceRequestContext context) throws IOException;
    }

    /** Adds the routes that read spans. */
    public record Registry(Routes routes, Streams streams, SqlClient client, Guard guard) {
        public void get(String path, Handler handler) {
            Calls.add(routes, HttpMethod.GET, path, guard, (context, _) -> {
                try {
                    return Replies.json(HttpStatus.OK, answer(handler, context));
                } catch (QueryFailedException e) {
                    throw new ApiException(
                            e.toRefusal().status(),
                            Partial.forHttpCallers(e.toRefusal().getMessage()));
                }
            });
        }

        private JsonNode answer(Handler handler, ServiceRequestContext context) throws IOException {
            Caller caller = Caller.of(context);
            StreamName name = caller.stream(StreamType.TRACES, requireNonNull(context.pathParam("stream")));
            boolean allowPartial = new Parameters(context.queryParams()).flag("is_partial");
            Partial<JsonNode> reply = Partial.ask(
                    new SqlClient.Session(caller.principal(), name.schema(), "traces-api", context::isCancelled),
                    () -> allowPartial,
                    session -> handler.answer(new Spans(this, name, session), context));
            reply.missing().ifPresent(missing -> Partial.mark((ObjectNode) reply.answer(), List.of(missing)));
            return reply.answer();
        }
    }

    private final SqlClient client;
    private final SqlClient.Session session;
    private final StreamName name;
    private final Optional<StreamSchema> schema;

    private Spans(Registry registry, StreamName name, SqlClient.Session session) {
        this.client = registry.client();
        this.name = name;
        this.schema = registry.streams().find(name);
        this.session = session;
    }

    /** As it is stored. Jaeger's clients leave out leading zeros. */
    public static String traceId(String sent) {
        String id = sent.strip();
        checkArgument(TRACE_ID.matcher(id).matches(), "A trace id is up to 32 hex digits");
        return Strings.padStart(id.toLowerCase(Locale.ROOT), 32, '0');
    }

    public boolean exists() {
        return schema.isPresent();
    }

    public StreamSchema schema() {
        return schema.orElseThrow(() -> new ApiException(HttpStatus.NOT_FOUND, "There is no stream " + name));
    }

    public Sql table() {
        return Sql.name(schema().name().name());
    }

    /** For a query whose rows are few. */
    public List<ObjectNode> query(Sql sql) throws IOException {
        return client.list(session, sql);
    }

    /** Asks about some traces at a time. {@code question} is given the condition that picks their spans. */
    void queryTraces(List<String> ids, UnaryOperator<Sql> question, Consumer<ObjectNode> rows) throws IOException {
        for (List<String> some : Lists.partition(ids, IDS_A_QUERY)) {
            client.query(session, question.apply(Sql.of("trace_id IN (?)", some)), rows);
        }
    }

    /** All spans of each of the traces that exists, whenever they began, in that order. One that came twice is given once. */
    public Map<String, List<ObjectNode>> traces(List<String> ids) throws IOException {
        List<ObjectNode> spans = new ArrayList<>();
        queryTraces(ids, picked -> Sql.of("SELECT * FROM ? WHERE ?", table(), picked), span -> {
            checkArgument(
                    spans.size() < MAX_SPANS,
                    "The answer has more than the limit of 50,000 spans: ask for fewer traces, or use SQL");
            spans.add(span);
        });
        Map<String, List<ObjectNode>> traces = new LinkedHashMap<>();
        ids.forEach(id -> traces.put(id, new ArrayList<>()));
        Set<JsonNode> seen = new HashSet<>();
        spans.stream()
                .sorted(Comparator.<ObjectNode>comparingLong(
                                span -> span.path(SpanColumns.START_NANOS).asLong())
                        .thenComparing(span -> span.has(SpanColumns.PARENT_SPAN_ID))
                        .thenComparing(span -> span.path(SpanColumns.SPAN_ID).asText()))
                .filter(span -> seen.add(span.deepCopy().without(SpanColumns.ARRIVAL_MICROS)))
                .forEach(span -> requireNonNull(
                                traces.get(span.path(SpanColumns.TRACE_ID).asText()))
                        .add(span));
        traces.values().removeIf(List::isEmpty);
        return traces;
    }

    /** The edges of the service graph, over all minutes that the range touches. */
    public List<ObjectNode> edges(TimeRange range) throws IOException {
        return query(Sql.of(
                """
                SELECT client, client_type, server, server_type, count(*) AS calls, count_if(failed) AS errors,
                       avg(duration) AS avg_duration, approx_percentile(duration, 0.5) AS p50_duration,
                       approx_percentile(duration, 0.95) AS p95_duration, approx_percentile(duration, 0.99) AS p99_duration,
                       max(duration) AS max_duration
                FROM ? WHERE ? GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4""",
                Sql.name(schema().name().name() + "$service_calls"),
                range.fromStartOfMinute().holdsRow()));
    }
}
