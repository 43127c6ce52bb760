package io.o2lake.gateway.prometheus;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.util.TimeoutMode;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.access.Right;
import io.o2lake.http.Caller;
import io.o2lake.http.Guard;
import io.o2lake.http.MemoryBudget;
import io.o2lake.http.Routes;
import io.o2lake.promql.Engine;
import io.o2lake.promql.Limits;
import io.o2lake.promql.Query;
import io.o2lake.promql.QueryException;
import io.o2lake.promql.series.SeriesSource;
import io.o2lake.promql.syntax.Printer;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/** The routes, and the limits that their queries share. */
public final class PrometheusRoutes {
    private static final String PREFIX = "/api/{org}/prometheus/api/v1/";
    /** Grafana picks its features by this: it is the version whose language and API these are. */
    private static final String PROMETHEUS_VERSION = "3.14.0";

    private static final int MAX_STEPS = 11_000;
    private static final Duration SEND_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration QUEUE_CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final Guard GUARD = Guard.needing(Right.READ).refusingWith((_, refusal) -> Reply.refusal(refusal));

    private interface Handler {
        Reply handle(ServiceRequestContext context, PromqlParameters parameters);
    }

    private interface Reader {
        Reply read(SeriesSource source, Limits limits);
    }

    private final Engine engine =
            new Engine(ForkJoinPool.commonPool(), Runtime.getRuntime().availableProcessors());
    private final PromqlConfig config;
    private final Sources sources;
    private final Semaphore running;
    private final AtomicInteger waiting = new AtomicInteger();
    private final MemoryBudget memory;

    private PrometheusRoutes(PromqlConfig config, Sources sources) {
        this.config = config;
        this.sources = sources;
        running = new Semaphore(config.getMaxConcurrentQueries(), true);
        memory = new MemoryBudget(config.getMemoryBudget());
    }

    public static void register(Routes routes, PromqlConfig config, Sources sources) {
        PrometheusRoutes api = new PrometheusRoutes(config, sources);
        for (HttpMethod method : List.of(HttpMethod.GET, HttpMethod.POST)) {
            add(routes, method, "query", api::query);
            add(routes, method, "query_range", api::queryRange);
            add(routes, method, "query_exemplars", api.lookup(Lookups::exemplars));
            add(routes, method, "series", api.lookup(Lookups::series));
            add(routes, method, "labels", api.lookup(Lookups::labelNames));
            add(
                    routes,
                    method,
                    "label/{name}/values",
                    (context, parameters) -> api.lookup(
                                    lookups -> lookups.labelValues(requireNonNull(context.pathParam("name"))))
                            .handle(context, parameters));
            add(routes, method, "format_query", (_, parameters) -> {
                String text = Printer.pretty(parameters.query());
                return new Reply(json -> json.writeString(text), 1);
            });
        }
        add(routes, HttpMethod.GET, "metadata", api.lookup(Lookups::metadata));
        add(routes, HttpMethod.GET, "status/buildinfo", (_, _) -> buildInfo());
        routes.metrics()
                .gauge(
                        "promql_running_queries",
                        "Queries to the Prometheus API that run",
                        () -> config.getMaxConcurrentQueries() - api.running.availablePermits());
        routes.metrics().gauge("promql_waiting_queries", "Those that wait for their turn", api.waiting::get);
        routes.metrics()
                .gauge(
                        "promql_memory_bytes",
                        "What they and their replies hold of promql.memory-budget",
                        api.memory::used);
    }

    private static void add(Routes routes, HttpMethod method, String path, Handler handler) {
        routes.addBlocking(method, PREFIX + path, GUARD, (context, body) -> {
            try {
                return handler.handle(context, new PromqlParameters(context, body))
                        .toResponse(context);
            } catch (QueryException e) {
                return Reply.failure(e);
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        });
    }

    private Reply query(ServiceRequestContext context, PromqlParameters parameters) {
        long time = parameters.millis("time", System.currentTimeMillis());
        return evaluate(context, parameters, time, time, 0);
    }

    private Reply queryRange(ServiceRequestContext context, PromqlParameters parameters) {
        long start = parameters.millis("start");
        long end = PromqlParameters.checkEnd(start, parameters.millis("end"));
        long step = parameters.durationMillis("step");
        if (step <= 0) {
            throw PromqlParameters.invalid(
                    "step", "zero or negative query resolution step widths are not accepted. Try a positive integer");
        }
        if ((end - start) / step > MAX_STEPS) {
            throw PromqlParameters.badData(
                    "exceeded maximum resolution of 11,000 points per timeseries. Try decreasing the query resolution (?step=XX)");
        }
        return evaluate(context, parameters, start, end, step);
    }

    private Reply evaluate(
            ServiceRequestContext context, PromqlParameters parameters, long start, long end, long step) {
        int limit = parameters.limit();
        long lookback = parameters.positiveMillis("lookback_delta", Query.DEFAULT_LOOKBACK_MILLIS);
        Query query = new Query(parameters.text("query"), start, end, step, lookback);
        return read(
                context, parameters, (source, limits) -> ResultJson.of(engine.execute(query, source, limits), limit));
    }

    private Handler lookup(Function<Lookups, Reply> call) {
        return (context, parameters) ->
                read(context, parameters, (source, _) -> call.apply(new Lookups(parameters, source)));
    }

    /** Waits for its turn, and takes a snapshot. The memory of the result stays taken until it has been sent. */
    private Reply read(ServiceRequestContext context, PromqlParameters parameters, Reader reader) {
        long longest = config.getTimeout().toMillis();
        Duration timeout = Duration.ofMillis(Math.min(longest, parameters.positiveMillis("timeout", longest)));
        boolean allowPartial = parameters.flag("partial_response");
        context.setRequestTimeout(TimeoutMode.SET_FROM_NOW, timeout.plus(SEND_TIMEOUT));
        Stopwatch waited = Stopwatch.createStarted();
        CompletableFuture<?> ended = context.log().whenComplete();
        awaitTurn(() -> ended.isDone() ? Duration.ZERO : timeout.minus(waited.elapsed()));
        MemoryBudget.Account account = memory.newAccount();
        try {
            Limits limits = new Limits(
                    Math.min(config.getMaxSamples(), memory.limit() / Double.BYTES),
                    timeout.minus(waited.elapsed()),
                    ended::isDone,
                    bytes -> {
                        if (bytes > 0) {
                            account.reserve(bytes);
                        } else {
                            account.release(-bytes);
                        }
                    });
            Sources.View view = sources.open(Caller.of(context), allowPartial);
            return reader.read(view.series(), limits).warning(view.missing().get());
        } finally {
            running.release();
            var _ = ended.thenRun(account::close);
        }
    }

    /** In steps, as a caller that has left must not keep this thread, which all blocking routes share. */
    private void awaitTurn(Supplier<Duration> timeLeft) {
        waiting.incrementAndGet();
        try {
            while (!Uninterruptibles.tryAcquireUninterruptibly(
                    running, Comparators.min(timeLeft.get(), QUEUE_CHECK_INTERVAL))) {
                if (!timeLeft.get().isPositive()) {
                    throw new QueryException(QueryException.Kind.TIMEOUT, "query timed out in query queue");
                }
            }
        } finally {
            waiting.decrementAndGet();
        }
    }

    private static Reply buildInfo() {
        return new Reply(
                json -> {
                    json.writeStartObject();
                    json.writeStringField("version", PROMETHEUS_VERSION);
                    for (String field : List.of("revision", "branch", "buildUser", "buildDate", "goVersion")) {
                        json.writeStringField(field, "");
                    }
                    json.writeEndObject();
                },
                1);
    }
}
