package io.o2lake.gateway.sql;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.linecorp.armeria.common.HttpStatus;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.Nodes;
import io.o2lake.catalog.PinnedCertificates;
import io.o2lake.catalog.access.Principal;
import io.o2lake.http.ApiException;
import io.trino.client.ClientSession;
import io.trino.client.QueryError;
import io.trino.client.StatementClient;
import io.trino.client.StatementClientFactory;
import io.trino.client.StatementStats;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import okhttp3.ConnectionPool;
import okhttp3.Credentials;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;

/**
 * Signs in to a coordinator with a token that names the user, so that Trino checks and records each query as theirs. It
 * trusts only the certificates that nodes have pinned in the catalog. Safe for many threads.
 */
public final class SqlClient implements AutoCloseable {
    private static final String CATALOG = "openobserve";
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
    // Of one call. A running query answers each within about a second.
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration RETRY_TIME = Duration.ofSeconds(3);
    private static final int IDLE_CONNECTIONS = 32;

    /**
     * Whose queries these are, and how they run.
     *
     * @param schema for tables that are named without one
     * @param source what Trino's list of queries shows as their client
     * @param cancelled asked about once a second while a query runs
     */
    public record Session(
            Principal user,
            String schema,
            String source,
            BooleanSupplier cancelled,
            Map<String, String> properties,
            Set<String> tags) {
        public Session(Principal user, String schema, String source, BooleanSupplier cancelled) {
            this(user, schema, source, cancelled, Map.of(), Set.of());
        }

        public Session with(String property, String value) {
            Map<String, String> changed = new HashMap<>(properties);
            changed.put(property, value);
            return new Session(user, schema, source, cancelled, changed, tags);
        }

        /** For the resource group of queries that nobody waits for. */
        public Session inBackground() {
            return new Session(user, schema, source, cancelled, properties, Set.of("background"));
        }
    }

    /** What a query that has ended read. */
    public record Work(String queryId, long rows, long bytes) {}

    private final Nodes nodes;
    private final ClusterTokens tokens;
    private final Optional<URI> own;
    private final Supplier<OkHttpClient> http;
    private final ConnectionPool connections = new ConnectionPool(IDLE_CONNECTIONS, 1, TimeUnit.MINUTES);

    /** {@code own} is the coordinator in this process. Without one, any that the catalog lists is used. */
    public SqlClient(Nodes nodes, ClusterTokens tokens, Optional<URI> own) {
        this.nodes = nodes;
        this.tokens = tokens;
        this.own = own;
        this.http = Suppliers.memoize(() -> new OkHttpClient.Builder()
                .proxy(Proxy.NO_PROXY)
                .protocols(List.of(Protocol.HTTP_1_1))
                .connectionPool(connections)
                .sslSocketFactory(
                        PinnedCertificates.trusting(nodes::isPinned).getSocketFactory(),
                        new PinnedCertificates(nodes::isPinned))
                // A pinned certificate is trusted whichever names it bears.
                .hostnameVerifier((_, _) -> true)
                .followRedirects(false)
                .connectTimeout(CONNECT_TIMEOUT)
                .readTimeout(REPLY_TIMEOUT)
                .build());
    }

    /**
     * Gives each row as an object without its nulls, in which a timestamp with a zone is epoch microseconds. If the
     * consumer throws, the query is cancelled. A query that has given a reply is never sent again.
     */
    public Work query(Session session, Sql sql, Consumer<ObjectNode> rows) throws IOException {
        // Trino knows only the name, which a passcode shares with its user.
        if (!session.user().mayQuery()) {
            throw new ApiException(HttpStatus.FORBIDDEN, session.user().name() + " may not run queries");
        }
        try (StatementClient statement = start(session, sql)) {
            while (statement.isRunning()) {
                if (session.cancelled().getAsBoolean() || Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException("The query was cancelled");
                }
                for (List<Object> row : statement.currentRows()) {
                    rows.accept(JsonRows.of(statement.currentStatusInfo().getColumns(), row));
                }
                advance(statement);
            }
            QueryError error = statement.finalStatusInfo().getError();
            if (error != null) {
                throw new QueryFailedException(error);
            }
            StatementStats stats = statement.getStats();
            return new Work(
                    statement.finalStatusInfo().getId(), stats.getProcessedRows(), stats.getPhysicalInputBytes());
        }
    }

    /** For a query whose rows are few. */
    public List<ObjectNode> list(Session session, Sql sql) throws IOException {
        List<ObjectNode> rows = new ArrayList<>();
        query(session, sql, rows::add);
        return rows;
    }

    private static void advance(StatementClient statement) throws IOException {
        try {
            statement.advance();
        } catch (RuntimeException e) {
            throw new IOException("The coordinator was lost during the query: " + Throwables.getRootCause(e), e);
        }
    }

    /** A statement that changes something runs only once its first result is asked for, so trying the next coordinator is safe. */
    private StatementClient start(Session session, Sql sql) throws IOException {
        OkHttpClient signedIn = http.get()
                .newBuilder()
                .addInterceptor(chain -> chain.proceed(chain.request()
                        .newBuilder()
                        // By this the coordinator knows that we take rows from its first reply.
                        .header("User-Agent", "o2/1")
                        .header(
                                "Authorization",
                                Credentials.basic(
                                        "node", tokens.issueFor(session.user().name())))
                        .build()))
                .build();
        IOException failure = new IOException("No coordinator is running, and this call needs one");
        for (URI coordinator : coordinators()) {
            try {
                return StatementClientFactory.newStatementClient(
                        signedIn, settings(session, coordinator), sql.toStatement());
            } catch (RuntimeException e) {
                failure = new IOException(
                        "The coordinator at %s cannot be reached: %s"
                                .formatted(coordinator, Throwables.getRootCause(e)),
                        e);
            }
        }
        throw failure;
    }

    private List<URI> coordinators() {
        List<URI> found = new ArrayList<>(own.map(List::of).orElseGet(nodes::coordinators));
        Collections.shuffle(found);
        return found;
    }

    private static ClientSession settings(Session session, URI coordinator) {
        return ClientSession.builder()
                .server(coordinator)
                .source(session.source())
                .catalog(CATALOG)
                .schema(session.schema())
                .properties(session.properties())
                .clientTags(session.tags())
                .timeZone(ZoneId.of("UTC"))
                .locale(Locale.ENGLISH)
                .compressionDisabled(true)
                .clientRequestTimeout(io.airlift.units.Duration.succinctNanos(RETRY_TIME.toNanos()))
                .build();
    }

    @Override
    public void close() {
        connections.evictAll();
    }
}
