package io.o2lake.scheduler.run;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.samples.MetricId;
import io.o2lake.gateway.dialect.Buckets;
import io.o2lake.gateway.dialect.Columns;
import io.o2lake.gateway.dialect.Parser;
import io.o2lake.gateway.dialect.Selects;
import io.o2lake.gateway.dialect.Translation;
import io.o2lake.gateway.prometheus.PromqlConfig;
import io.o2lake.gateway.sql.Sql;
import io.o2lake.gateway.sql.SqlClient;
import io.o2lake.gateway.sql.TimeRange;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.metrics.LakeSeries;
import io.o2lake.promql.Engine;
import io.o2lake.promql.Limits;
import io.o2lake.promql.Query;
import io.o2lake.promql.Result;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.syntax.Expr;
import io.o2lake.scheduler.SchedulerConfig;
import io.o2lake.scheduler.rule.Rule;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Runs the queries of rules, with their owners' rights as they are now. Safe for many threads. */
public final class Queries {
    // Each may hold promql.max-samples.
    private static final int PROMQL_AT_ONCE = 2;

    private final Lake lake;
    private final FreshRows ingesters;
    private final SqlClient client;
    private final Duration timeout;
    private final long maxSamples;
    private final Engine engine = new Engine(Runnable::run, 1);
    private final Semaphore promqlPlaces = new Semaphore(PROMQL_AT_ONCE, true);
    private volatile boolean cancelled;

    public Queries(Lake lake, FreshRows ingesters, SqlClient client, SchedulerConfig config, PromqlConfig promql) {
        this.lake = lake;
        this.ingesters = ingesters;
        this.client = client;
        this.timeout = config.getQueryTimeout().toJavaTime();
        this.maxSamples = promql.getMaxSamples();
    }

    void cancelAll() {
        cancelled = true;
    }

    boolean areCancelled() {
        return cancelled;
    }

    /** It narrows every stream that a query reads to the window. */
    Selects selects(Turn turn, Rule.SqlQuery query, TimeRange window) {
        return new Selects(new Selects.Context(
                turn.stored.org(),
                query.type(),
                name -> Columns.readBy(turn.owner, lake.catalog().streams(), name),
                window,
                new Buckets(Buckets.automaticWidth(Duration.between(window.start(), window.end())), ZoneOffset.UTC)));
    }

    Translation translate(Turn turn, Rule.SqlQuery query, TimeRange window) {
        return selects(turn, query, window).translate(Parser.parse(query.text()));
    }

    void sql(Turn turn, Sql sql, Consumer<ObjectNode> rows) throws IOException {
        client.query(
                new SqlClient.Session(turn.owner, turn.stored.org(), "o2-scheduler", this::areCancelled)
                        .inBackground()
                        .with("query_max_run_time", timeout.toSeconds() + "s"),
                sql,
                rows);
    }

    /** Fails if there are more. */
    List<ObjectNode> list(Turn turn, Sql sql, int limit) throws IOException {
        List<ObjectNode> rows = new ArrayList<>();
        sql(turn, sql, row -> {
            checkLimit(rows.size() + 1, limit);
            rows.add(row);
        });
        return rows;
    }

    static void checkLimit(long count, int limit) {
        checkArgument(count <= limit, "The query gives more than the limit of %s rows or series", limit);
    }

    /** Series of one sample each. A scalar is one without labels. */
    List<Result.Series> promql(Turn turn, String text, Instant time) {
        promqlPlaces.acquireUninterruptibly();
        try {
            Result.Value value = engine.execute(
                            Query.instant(text, time.toEpochMilli()),
                            LakeSeries.open(lake, ingesters, turn.stored.org(), turn.owner, false),
                            new Limits(maxSamples, timeout, this::areCancelled))
                    .value();
            return switch (value) {
                case Result.Vector vector -> vector.series();
                case Result.Scalar scalar -> {
                    Samples sample = new Samples();
                    sample.add(scalar.timeMillis(), scalar.value());
                    yield List.of(new Result.Series(Labels.EMPTY, sample));
                }
                default -> throw new IllegalArgumentException("The query gives no instant vector or scalar");
            };
        } finally {
            promqlPlaces.release();
        }
    }

    /** The metrics that an owner may not read would look like metrics without samples, and so like all being well. */
    static void checkRights(Turn turn) {
        checkArgument(turn.owner.may(Right.READ, turn.stored.org()), "Its owner may no longer read the organization");
        if (turn.rule.query() instanceof Rule.Promql(String text)) {
            for (Expr part : io.o2lake.promql.syntax.Parser.parse(text).descendants()) {
                if (part instanceof Expr.Selector selector && !selector.name().isEmpty()) {
                    checkArgument(
                            turn.owner.may(
                                    Right.READ,
                                    new StreamName(
                                            turn.stored.org(), StreamType.METRICS, MetricId.tableOf(selector.name()))),
                            "Its owner may not read %s",
                            selector.name());
                }
            }
        }
    }
}
