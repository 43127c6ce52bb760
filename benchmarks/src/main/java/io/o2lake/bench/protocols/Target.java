package io.o2lake.bench.protocols;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.o2lake.bench.store.MeteredProcess;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import okhttp3.ConnectionPool;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** A server that takes the bodies, and its own account of what it has taken. */
final class Target {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    // VictoriaLogs repeats its metrics for a second.
    private static final Duration METRICS_AGE = Duration.ofMillis(1500);

    /** @param rowsMetric the start of the samples that count the rows stored */
    record Api(Function<Protocol, @Nullable String> paths, String flushMethod, String flushPath, String rowsMetric) {
        static final Api O2 =
                new Api(protocol -> protocol.o2Path, "PUT", "/node/flush", "o2_ingest_rows_accepted_total");
        static final Api VICTORIA_LOGS =
                new Api(protocol -> protocol.victoriaLogsPath, "POST", "/internal/force_flush", "vl_storage_rows{");
    }

    private final Api api;
    private final URI url;
    private final Headers headers;
    private final MeteredProcess process;
    private final OkHttpClient http = new OkHttpClient.Builder()
            .proxy(Proxy.NO_PROXY)
            // As Go's shippers have it. Otherwise the second 8 kB of a body would wait for the first's acknowledgement.
            .addNetworkInterceptor(chain -> {
                requireNonNull(chain.connection()).socket().setTcpNoDelay(true);
                return chain.proceed(chain.request());
            })
            .readTimeout(PATIENCE)
            .writeTimeout(PATIENCE)
            .retryOnConnectionFailure(false)
            .build();
    private int runs;
    private long expectedRows;

    Target(Api api, URI url, Headers headers, MeteredProcess process) {
        this.api = api;
        this.url = url;
        this.headers = headers;
        this.process = process;
    }

    boolean speaks(Protocol protocol) {
        return api.paths().apply(protocol) != null;
    }

    /** The server's CPU time from the first request until all is flushed. Each run has a stream of its own. */
    Duration load(Protocol protocol, List<byte[]> bodies, long records, int connections)
            throws IOException, InterruptedException, ExecutionException {
        String stream = "run" + runs++;
        Request template = request(requireNonNull(api.paths().apply(protocol)).replace("{stream}", stream))
                .header("stream-name", stream)
                .header("organization", "default")
                .build();
        Queue<byte[]> unsent = new ConcurrentLinkedQueue<>(bodies);
        expectedRows += records;
        Duration before = process.cpuTime();
        try (ExecutorService threads = Executors.newFixedThreadPool(connections)) {
            Callable<Boolean> sender = () -> sendAll(protocol, template, unsent);
            for (Future<Boolean> sent : threads.invokeAll(Collections.nCopies(connections, sender))) {
                sent.get();
            }
        }
        call(
                http,
                request(api.flushPath())
                        .method(api.flushMethod(), RequestBody.EMPTY)
                        .build());
        return process.cpuTime().minus(before);
    }

    /** A reply of success is not enough: VictoriaLogs gives one also for records that it drops. */
    void checkAllStored() throws IOException, InterruptedException {
        Thread.sleep(METRICS_AGE);
        long stored = rows();
        checkState(stored == expectedRows, "%s has %s rows, and was sent %s", url, stored, expectedRows);
    }

    /** Over a connection of its own, also in HTTP/2. */
    private boolean sendAll(Protocol protocol, Request template, Queue<byte[]> unsent) throws IOException {
        OkHttpClient connection = http.newBuilder()
                .connectionPool(new ConnectionPool())
                .protocols(List.of(
                        protocol == Protocol.OTLP_GRPC
                                ? okhttp3.Protocol.H2_PRIOR_KNOWLEDGE
                                : okhttp3.Protocol.HTTP_1_1))
                .build();
        MediaType type = MediaType.get(protocol.contentType);
        try {
            for (byte[] body = unsent.poll(); body != null; body = unsent.poll()) {
                call(
                        connection,
                        template.newBuilder()
                                .post(RequestBody.create(body, type))
                                .build());
            }
            return true;
        } finally {
            connection.connectionPool().evictAll();
        }
    }

    private long rows() throws IOException {
        return call(http, request("/metrics").build())
                .lines()
                .filter(line -> line.startsWith(api.rowsMetric()))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    private Request.Builder request(String path) {
        return new Request.Builder().url(url.resolve(path).toString()).headers(headers);
    }

    private static String call(OkHttpClient client, Request request) throws IOException {
        try (Response response = client.newCall(request).execute()) {
            String body = response.body().string();
            if (!response.isSuccessful()) {
                throw new IOException("%s gave %s: %s".formatted(request.url(), response.code(), body));
            }
            return body;
        }
    }
}
