package io.o2lake.host.direct;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.reflect.Reflection;
import com.google.inject.Inject;
import io.trino.client.JsonQueryData;
import io.trino.client.ProtocolHeaders;
import io.trino.client.QueryData;
import io.trino.client.QueryResults;
import io.trino.dispatcher.QueuedStatementResource;
import io.trino.server.ExternalUriInfo;
import io.trino.server.protocol.ExecutingStatementResource;
import io.trino.spi.QueryId;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ReaderInterceptor;
import jakarta.ws.rs.ext.ReaderInterceptorContext;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Answers a quick query in the reply to its {@code POST}, by following the links that the client would follow in five
 * more calls. Trino repeats the answer to the latest link, so the client can go on from wherever this stops.
 */
public final class FirstReply implements DynamicFeature {
    /** A client cannot cancel before its first reply. */
    private static final Duration PATIENCE = Duration.ofMillis(200);

    /** Some clients, such as Go's, do not look for rows in the first reply. */
    private static final Pattern CLIENTS = Pattern.compile("(Trino JDBC Driver|o2)/");

    /** A client may send its {@code POST} again, so that may start only a statement that changes nothing. */
    private static final Pattern QUERIES = Pattern.compile("(?i)\\s*+(EXECUTE IMMEDIATE ')?[\\s(]*+(SELECT|WITH)\\b");

    /** Where compressing a reply takes longer than sending it. */
    private static final Set<String> THIS_MACHINE = Set.of("localhost", "127.0.0.1", "[::1]");

    private static final String IS_QUERY = FirstReply.class.getName();

    private final QueuedStatementResource queued;
    private final ExecutingStatementResource executing;
    private final JsonMapper json;

    @Inject
    FirstReply(QueuedStatementResource queued, ExecutingStatementResource executing, JsonMapper json) {
        this.queued = queued;
        this.executing = executing;
        this.json = json;
    }

    @Override
    public void configure(ResourceInfo resource, FeatureContext feature) {
        if (resource.getResourceClass() == QueuedStatementResource.class
                && resource.getResourceMethod().isAnnotationPresent(POST.class)) {
            feature.register(new Filter());
        }
    }

    private final class Filter implements ReaderInterceptor, ContainerResponseFilter {
        @Override
        public Object aroundReadFrom(ReaderInterceptorContext request) throws IOException {
            Object body = request.proceed();
            if (body instanceof String statement && QUERIES.matcher(statement).lookingAt()) {
                request.setProperty(IS_QUERY, true);
            }
            return body;
        }

        @Override
        public void filter(ContainerRequestContext request, ContainerResponseContext reply) throws IOException {
            if (request.hasProperty(IS_QUERY)
                    && CLIENTS.matcher(Strings.nullToEmpty(request.getHeaderString(HttpHeaders.USER_AGENT)))
                            .lookingAt()
                    && reply.getHeaderString(ProtocolHeaders.TRINO_HEADERS.responseQueryDataEncoding()) == null
                    && reply.getEntity() instanceof QueryResults first) {
                reply.setEntity(follow(first, ExternalUriInfo.from(request)));
                if (THIS_MACHINE.contains(request.getUriInfo().getBaseUri().getHost())) {
                    reply.getHeaders().putSingle(HttpHeaders.CONTENT_ENCODING, "identity");
                }
            }
        }
    }

    /** Stops at the end of the query, at a second batch of rows, or when patience runs out. */
    private QueryResults follow(QueryResults first, ExternalUriInfo uris) throws IOException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        QueryResults reply = first;
        QueryData rows = null;
        while (reply.getNextUri() != null && System.nanoTime() - deadline < 0) {
            if (rows == null && hasRows(reply)) {
                // Trino reports a value that it cannot write in the next answer, so they are written before that.
                rows = new JsonQueryData(
                        new POJONode(new RawValue(new String(json.writeValueAsBytes(reply.getData()), UTF_8))));
            }
            QueryResults next = get(reply.getNextUri(), uris, deadline);
            if (next == null || (rows != null && hasRows(next))) {
                break;
            }
            reply = next;
        }
        return rows == null || reply.getError() != null ? reply : withRows(reply, rows);
    }

    private static boolean hasRows(QueryResults results) {
        return results.getData() != null && !results.getData().isNull();
    }

    /** Gives null for a late answer or a refusal, which the client will get when it follows the link itself. */
    private @Nullable QueryResults get(URI link, ExternalUriInfo uris, long deadline) {
        BlockingQueue<Object> answer = new ArrayBlockingQueue<>(1);
        // Trino calls only resume(answer).
        AsyncResponse response =
                Reflection.newProxy(AsyncResponse.class, (_, _, arguments) -> answer.offer(arguments[0]));
        // A link ends in /state/query/slug/token.
        List<String> parts = Splitter.on('/').splitToList(link.getPath()).reversed();
        QueryId query = QueryId.valueOf(parts.get(2));
        long token = Long.parseLong(parts.get(0));
        try {
            if (parts.get(3).equals("queued")) {
                queued.getStatus(query, parts.get(1), token, uris, response);
            } else {
                executing.getQueryResults(query, parts.get(1), token, uris, response);
            }
            return answer.poll(deadline - System.nanoTime(), NANOSECONDS) instanceof Response reply
                            && reply.getEntity() instanceof QueryResults results
                    ? results
                    : null;
        } catch (WebApplicationException e) {
            return null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    private static QueryResults withRows(QueryResults results, QueryData rows) {
        return new QueryResults(
                results.getId(),
                results.getInfoUri(),
                results.getPartialCancelUri(),
                results.getNextUri(),
                results.getColumns(),
                rows,
                results.getStats(),
                results.getError(),
                results.getWarnings(),
                results.getUpdateType(),
                results.getUpdateCount());
    }
}
