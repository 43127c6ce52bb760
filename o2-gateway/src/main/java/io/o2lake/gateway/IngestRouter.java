package io.o2lake.gateway;

import com.linecorp.armeria.client.ClientFactory;
import com.linecorp.armeria.client.ClientRequestContextCaptor;
import com.linecorp.armeria.client.Clients;
import com.linecorp.armeria.client.ResponseTimeoutMode;
import com.linecorp.armeria.client.UnprocessedRequestException;
import com.linecorp.armeria.client.WebClient;
import com.linecorp.armeria.client.proxy.ProxyConfig;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpRequestDuplicator;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.logging.RequestLogAccess;
import com.linecorp.armeria.common.logging.RequestLogProperty;
import com.linecorp.armeria.common.util.Exceptions;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.Nodes;
import io.o2lake.catalog.PinnedCertificates;
import io.o2lake.http.ApiException;
import io.o2lake.http.ClientAddresses;
import io.o2lake.http.Routes;
import io.o2lake.http.UnknownOutcomeException;
import io.o2lake.lake.Periodic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Passes whatever has no route of its own to the live ingesters in turn, unread; they check the credentials. A request
 * goes to a second ingester only if none of it reached the first, so nothing here stores one twice.
 */
public final class IngestRouter implements AutoCloseable {
    private static final Duration REFRESH_INTERVAL = Duration.ofSeconds(1);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration REPLY_TIMEOUT = Duration.ofMinutes(5);

    private final Nodes nodes;
    private final Duration replyTimeout;
    private final ClientAddresses addresses;
    private final ClientFactory connections;
    private final Periodic refresh;
    private final AtomicInteger turn = new AtomicInteger();
    private volatile List<WebClient> ingesters = List.of();

    public IngestRouter(Nodes nodes, ClusterTokens tokens) {
        this(nodes, tokens, REPLY_TIMEOUT);
    }

    IngestRouter(Nodes nodes, ClusterTokens tokens, Duration replyTimeout) {
        this.nodes = nodes;
        this.replyTimeout = replyTimeout;
        this.addresses = new ClientAddresses(tokens);
        this.connections = ClientFactory.builder()
                .connectTimeout(CONNECT_TIMEOUT)
                .proxyConfig(ProxyConfig.direct())
                .tlsCustomizer(tls -> tls.trustManager(new PinnedCertificates(nodes::isPinned)))
                .build();
        findIngesters();
        this.refresh = new Periodic("ingesters", REFRESH_INTERVAL, this::findIngesters);
    }

    private void findIngesters() {
        // The sender's own request limits the body's time and size.
        ingesters = nodes.ingesters().stream()
                .map(url -> WebClient.builder(url)
                        .factory(connections)
                        .responseTimeout(replyTimeout)
                        .responseTimeoutMode(ResponseTimeoutMode.REQUEST_SENT)
                        .writeTimeoutMillis(0)
                        .maxResponseLength(0)
                        .build())
                .toList();
    }

    /** After all other routes. */
    public void register(Routes routes) {
        for (HttpMethod method : List.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.POST, HttpMethod.PUT)) {
            routes.addOpen(method, "prefix:/", this::pass);
        }
    }

    private CompletableFuture<HttpResponse> pass(ServiceRequestContext context) {
        if (context.decodedPath().startsWith("/node/")) {
            throw new ApiException(HttpStatus.NOT_FOUND, "This is a gateway: call the node itself");
        }
        List<WebClient> order = new ArrayList<>(ingesters);
        Collections.rotate(order, turn.getAndIncrement());
        HttpRequestDuplicator body = context.request().toDuplicator(context.eventLoop(), 0);
        return send(context, body, order.iterator()).whenComplete((_, failure) -> {
            if (failure != null) {
                body.abort();
            }
        });
    }

    private CompletableFuture<HttpResponse> send(
            ServiceRequestContext context, HttpRequestDuplicator body, Iterator<WebClient> rest) {
        if (!rest.hasNext()) {
            return CompletableFuture.failedFuture(ApiException.unavailable("No ingester can be reached"));
        }
        HttpResponse response;
        RequestLogAccess progress;
        try (ClientRequestContextCaptor captor = Clients.newContextCaptor()) {
            response = rest.next().execute(body.duplicate(addresses.passedOn(context)));
            progress = captor.get().log();
        }
        // From its first byte on, a body is no longer kept for another try.
        CompletableFuture<?> _ = progress.whenAvailable(RequestLogProperty.REQUEST_FIRST_BYTES_TRANSFERRED_TIME)
                .thenAccept(log -> {
                    if (log.requestFirstBytesTransferredTimeNanos() != null) {
                        body.close();
                    }
                });
        // That timeout answers 503, which must never be said of a request that may still commit.
        CompletableFuture<?> _ = progress.whenRequestComplete().thenAccept(log -> {
            if (log.requestCause() == null) {
                context.clearRequestTimeout();
            }
        });
        return response.aggregate(context.eventLoop())
                .thenApply(AggregatedHttpResponse::toHttpResponse)
                .exceptionallyCompose(failure -> {
                    Throwable cause = Exceptions.peel(failure);
                    if (!(cause instanceof UnprocessedRequestException)) {
                        return CompletableFuture.failedFuture(new UnknownOutcomeException(cause));
                    }
                    boolean isKept = !progress.isAvailable(RequestLogProperty.REQUEST_FIRST_BYTES_TRANSFERRED_TIME)
                            || progress.partial().requestFirstBytesTransferredTimeNanos() == null;
                    return send(context, body, isKept ? rest : Collections.emptyIterator());
                });
    }

    @Override
    public void close() {
        refresh.close();
        connections.close();
    }
}
