package io.o2lake.gateway.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import io.o2lake.gateway.dialect.Buckets;
import io.o2lake.gateway.dialect.Translation;
import io.o2lake.gateway.dialect.Translation.Order;
import io.o2lake.gateway.dialect.Translation.Shape;
import io.o2lake.gateway.sql.Partial;
import io.o2lake.gateway.sql.Sql;
import io.o2lake.gateway.sql.SqlClient;
import io.o2lake.gateway.sql.TimeRange;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Runs one query, whole or a slice of time at a time. */
final class Search {
    /** With each slice, this many times as much time has been searched, so a search that finds little costs few queries. */
    private static final int GROWTH = 4;

    private static final int SLICES = 4;

    /** @param missing the failure that a partial answer goes without */
    record Outcome(SqlClient.Work work, Optional<String> missing) {}

    private final SqlClient client;
    private final SqlClient.Session session;
    private final SearchRequest request;
    private final Translation whole;

    Search(SqlClient client, SqlClient.Session session, Translation whole, SearchRequest request) {
        this.client = client;
        this.session = session;
        this.whole = whole;
        this.request = request;
    }

    SearchRequest request() {
        return request;
    }

    long limit() {
        return whole.limit().orElse(request.size());
    }

    private long offset() {
        return whole.offset() > 0 ? whole.offset() : request.from();
    }

    Optional<Buckets> buckets() {
        return whole.columns().all().values().stream()
                .flatMap(column -> column.buckets().stream())
                .findFirst();
    }

    /** Ranges whose results, one after the other, are the whole result. No bucket lies in two. */
    List<TimeRange> slices() {
        TimeRange range = request.range();
        Order order = switch (whole.shape()) {
            case Shape.Rows(Order rows) -> rows;
            case Shape.Histogram histogram -> histogram.order();
            case Shape.Other() -> Order.OTHER;
        };
        if (order == Order.OTHER || order == Order.NONE || offset() > 0 || request.countOnly()) {
            return List.of(range);
        }
        SortedSet<Instant> edges = new TreeSet<>(List.of(range.start()));
        Duration length = Duration.between(range.start(), range.end());
        for (int slice = 1; slice < SLICES; slice++) {
            length = length.dividedBy(GROWTH).truncatedTo(ChronoUnit.MICROS);
            Instant edge = order == Order.NEWEST_FIRST
                    ? range.end().minus(length)
                    : range.start().plus(length);
            edges.add(Comparators.max(
                    range.start(),
                    whole.shape() instanceof Shape.Histogram histogram
                            ? histogram.buckets().floor(edge)
                            : edge));
        }
        List<TimeRange> slices = new ArrayList<>();
        Instant end = range.end();
        for (Instant start : edges.reversed()) {
            slices.add(new TimeRange(start, end));
            end = start;
        }
        return order == Order.NEWEST_FIRST ? slices : slices.reversed();
    }

    Outcome run(Hits sink) throws IOException {
        return run(request.range(), limit(), sink);
    }

    Outcome run(TimeRange slice, long limit, Hits sink) throws IOException {
        Sql sql = request.countOnly()
                ? Sql.of("SELECT count(*) AS zo_sql_num FROM (?)", whole.limited(slice, whole.offset(), whole.limit()))
                : whole.limited(slice, offset(), OptionalLong.of(limit));

        UnaryOperator<ObjectNode> timesAsText = whole.columns().timesAsText();
        Consumer<ObjectNode> hits = hit -> sink.add(timesAsText.apply(hit));
        Partial<SqlClient.Work> work = Partial.ask(
                session, () -> request.allowPartial() && sink.startOver(), asked -> client.query(asked, sql, hits));
        return new Outcome(work.answer(), work.missing());
    }
}
