package io.o2lake.host.direct;

import com.google.inject.Inject;
import com.google.inject.Provider;
import io.airlift.http.client.HttpClient;
import io.airlift.http.client.HttpClientConfig;
import io.airlift.node.NodeInfo;
import io.airlift.units.DataSize;
import io.opentelemetry.api.trace.Span;
import io.trino.FeaturesConfig;
import io.trino.FeaturesConfig.DataIntegrityVerification;
import io.trino.exchange.ExchangeManagerRegistry;
import io.trino.exchange.ExchangeMetricsCollector;
import io.trino.execution.SqlTaskManager;
import io.trino.execution.TaskFailureListener;
import io.trino.memory.context.LocalMemoryContext;
import io.trino.node.InternalNode;
import io.trino.operator.DirectExchangeClient;
import io.trino.operator.DirectExchangeClientConfig;
import io.trino.operator.DirectExchangeClientFactory;
import io.trino.operator.ForExchange;
import io.trino.operator.RetryPolicy;
import io.trino.operator.StreamingDirectExchangeBuffer;
import io.trino.spi.QueryId;
import io.trino.spi.exchange.ExchangeId;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;

/** Gives an {@link OwnExchange} to each query without retries. */
final class OwnExchanges extends DirectExchangeClientFactory {
    private final URI self;
    private final DataIntegrityVerification verification;
    private final DirectExchangeClientConfig config;
    private final DataSize batchSize;
    private final HttpClient http;
    private final ScheduledExecutorService timer;
    private final Executor executor;
    private final Provider<SqlTaskManager> tasks;

    @Inject
    OwnExchanges(
            NodeInfo node,
            InternalNode self,
            FeaturesConfig features,
            DirectExchangeClientConfig config,
            @ForExchange HttpClient http,
            @ForExchange HttpClientConfig httpConfig,
            @ForExchange ScheduledExecutorService timer,
            ExchangeManagerRegistry managers,
            Optional<ExchangeMetricsCollector> metrics,
            Callbacks callbacks,
            Provider<SqlTaskManager> tasks) {
        super(node, features, config, http, httpConfig, timer, managers, metrics);
        this.self = self.getInternalUri();
        this.verification = features.getExchangeDataIntegrityVerification();
        this.config = config;
        // A batch ends with the page that fills it, and must still fit a response.
        this.batchSize = DataSize.ofBytes(Math.min(
                        config.getMaxResponseSize().toBytes(),
                        httpConfig.getMaxResponseContentLength().toBytes())
                / 2);
        this.http = http;
        this.timer = timer;
        this.executor = callbacks;
        this.tasks = tasks;
    }

    @Override
    public DirectExchangeClient get(
            QueryId query,
            ExchangeId exchange,
            Span span,
            LocalMemoryContext memory,
            TaskFailureListener failures,
            RetryPolicy retries) {
        return retries == RetryPolicy.NONE
                ? new OwnExchange(
                        this, new StreamingDirectExchangeBuffer(executor, config.getMaxBufferSize()), memory, failures)
                : super.get(query, exchange, span, memory, failures, retries);
    }

    boolean isOwn(URI location) {
        return self.getRawAuthority().equals(location.getRawAuthority());
    }

    String address() {
        return self.getHost();
    }

    DataIntegrityVerification verification() {
        return verification;
    }

    DirectExchangeClientConfig config() {
        return config;
    }

    DataSize batchSize() {
        return batchSize;
    }

    HttpClient http() {
        return http;
    }

    ScheduledExecutorService timer() {
        return timer;
    }

    Executor executor() {
        return executor;
    }

    SqlTaskManager tasks() {
        return tasks.get();
    }
}
