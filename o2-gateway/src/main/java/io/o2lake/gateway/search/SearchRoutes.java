package io.o2lake.gateway.search;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.Streams;
import io.o2lake.catalog.access.Right;
import io.o2lake.gateway.Calls;
import io.o2lake.gateway.Parameters;
import io.o2lake.gateway.sql.SqlClient;
import io.o2lake.http.ApiException;
import io.o2lake.http.Caller;
import io.o2lake.http.Guard;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;

public final class SearchRoutes {
    /** Each asks Trino once a second. */
    private static final int MAX_TAILS = 32;

    private static final String STREAM = "/api/{org}/{stream}/";

    private interface Handler {
        HttpResponse answer(Searcher searcher, ServiceRequestContext context, JsonNode body) throws IOException;
    }

    private final Routes routes;
    private final Streams streams;
    private final SqlClient client;
    private final Semaphore tails = new Semaphore(MAX_TAILS);

    private SearchRoutes(Routes routes, Streams streams, SqlClient client) {
        this.routes = routes;
        this.streams = streams;
        this.client = client;
    }

    public static void register(Routes routes, Streams streams, SqlClient client) {
        SearchRoutes search = new SearchRoutes(routes, streams, client);
        search.add(HttpMethod.POST, "/api/{org}/_search", (searcher, _, body) -> {
            Stopwatch running = Stopwatch.createStarted();
            return ok(Results.search(read(searcher, body), running));
        });
        search.add(HttpMethod.POST, "/api/{org}/_search_stream", (searcher, context, body) -> {
            Stopwatch running = Stopwatch.createStarted();
            return Events.reply(context, new StreamedSearch(read(searcher, body), running));
        });
        for (HttpMethod method : List.of(HttpMethod.GET, HttpMethod.POST)) {
            search.add(
                    method,
                    STREAM + "_around",
                    (searcher, context, body) ->
                            ok(Around.find(searcher, query(searcher, context), parameters(context), body)));
        }
        search.add(
                HttpMethod.GET,
                STREAM + "_values",
                (searcher, context, _) ->
                        ok(FieldValues.find(searcher, query(searcher, context), parameters(context))));
        search.add(HttpMethod.GET, STREAM + "_tail", (searcher, context, _) -> search.tail(searcher, context));
    }

    private static Search read(Searcher searcher, JsonNode body) {
        SearchRequest request = SearchRequest.read(body);
        return searcher.search(SearchRequest.query(body), request);
    }

    private static HttpResponse ok(JsonNode reply) {
        return Replies.json(HttpStatus.OK, reply);
    }

    private static Parameters parameters(ServiceRequestContext context) {
        return new Parameters(context.queryParams());
    }

    private static StreamQuery query(Searcher searcher, ServiceRequestContext context) {
        return new StreamQuery(
                Caller.of(context).stream(searcher.type(), requireNonNull(context.pathParam("stream"))),
                parameters(context));
    }

    private HttpResponse tail(Searcher searcher, ServiceRequestContext context) {
        Tail tail =
                new Tail(searcher, query(searcher, context), parameters(context).flag("is_partial"));
        if (!tails.tryAcquire()) {
            throw new ApiException(
                    HttpStatus.TOO_MANY_REQUESTS, "This node serves its limit of %s live tails".formatted(MAX_TAILS));
        }
        return Events.reply(context, events -> {
            try {
                tail.sendTo(events);
            } finally {
                tails.release();
            }
        });
    }

    private void add(HttpMethod method, String path, Handler handler) {
        routes.addBlocking(method, path, Guard.needing(Right.READ), (context, body) -> {
            // The query has a time limit of its own.
            context.clearRequestTimeout();
            try {
                return handler.answer(searcher(context), context, Calls.parse(body));
            } catch (IOException | IllegalArgumentException | StackOverflowError e) {
                SearchError error = SearchError.of(e);
                return Replies.json(error.status(), error.toJson());
            }
        });
    }

    private Searcher searcher(ServiceRequestContext context) {
        Caller caller = Caller.of(context);
        StreamType type =
                parameters(context).text("type").map(StreamType::parse).orElse(StreamType.LOGS);
        SqlClient.Session session = new SqlClient.Session(
                caller.principal(),
                type.schemaOf(caller.organization()),
                "search-api",
                () -> context.isCancelled() || context.log().isComplete());
        return new Searcher(streams, client, session, caller.organization(), type);
    }
}
