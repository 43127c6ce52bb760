package io.o2lake.gateway.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.gateway.dialect.Buckets;
import io.o2lake.gateway.dialect.Kind;
import io.o2lake.gateway.dialect.Parser;
import io.o2lake.gateway.dialect.Selects;
import io.o2lake.gateway.dialect.Translation;
import io.o2lake.gateway.dialect.Translation.Order;
import io.o2lake.gateway.dialect.Translation.Shape;
import io.o2lake.gateway.dialect.Value;
import io.o2lake.gateway.sql.QueryFailedException;
import io.o2lake.gateway.sql.Sql;
import io.o2lake.gateway.sql.SqlClient;
import io.o2lake.gateway.sql.TimeRange;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/** One query, with the columns and the order that OpenObserve's clients expect of it. */
final class Search {
    /** Each slice is this many times the ones before it together, so a search that finds little costs few queries. */
    private static final int GROWTH = 4;

    private static final int SLICES = 4;

    /** @param missing the failure that a partial answer goes without */
    record Outcome(SqlClient.Work work, Optional<String> missing) {}

    /** Takes a query's hits. */
    interface Sink {
        void add(ObjectNode hit);

        /** Forgets them, unless some have been passed on. */
        boolean startOver();
    }

    private final SqlClient client;
    private final SqlClient.Session session;
    private final Selects.Context context;
    private final Select query;
    private final SearchRequest request;
    private final Translation whole;

    /** It changes the query's tree. */
    Search(SqlClient client, SqlClient.Session session, Selects.Context context, Select query, SearchRequest request) {
        this.client = client;
        this.session = session;
        this.context = context;
        this.query = query;
        this.request = request;
        if (query instanceof PlainSelect plain && !request.countOnly()) {
            complete(plain, new Selects(context).translate(query));
        }
        this.whole = new Selects(context).translate(query);
    }

    private void complete(PlainSelect select, Translation written) {
        switch (written.shape()) {
            case Shape.Rows(Order order) -> {
                if (!written.columns().all().containsKey(OwnColumns.TIMESTAMP)) {
                    select.addSelectItem(Parser.column(OwnColumns.TIMESTAMP));
                }
                if (order == Order.NONE) {
                    orderBy(select, OwnColumns.TIMESTAMP, false);
                }
                // Pages and slices then agree on the order of rows of equal time.
                if (order != Order.OTHER
                        && select.getOrderByElements().size() == 1
                        && context.tables()
                                .apply(context.stream((Table) select.getFromItem()))
                                .isPresent()) {
                    orderBy(select, OwnColumns.SEQUENCE, order == Order.OLDEST_FIRST);
                }
            }
            case Shape.Histogram histogram
            when histogram.order() == Order.NONE -> orderBy(select, histogram.key(), false);
            default -> {}
        }
    }

    static void orderBy(PlainSelect select, String column, boolean ascending) {
        select.addOrderByElements(
                new OrderByElement().withExpression(Parser.column(column)).withAsc(ascending));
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

    Outcome run(Sink sink) throws IOException {
        return run(request.range(), limit(), sink);
    }

    Outcome run(TimeRange slice, long limit, Sink sink) throws IOException {
        Translation translation =
                slice.equals(request.range()) ? whole : new Selects(context.within(slice)).translate(query);
        Sql sql = request.countOnly()
                ? Sql.of(
                        "SELECT count(*) AS zo_sql_num FROM (?)",
                        translation.limited(translation.offset(), translation.limit()))
                : translation.limited(offset(), OptionalLong.of(limit));
        Map<String, Value> times =
                Map.copyOf(Maps.filterValues(whole.columns().all(), column -> column.kind() == Kind.TIMESTAMP));
        Consumer<ObjectNode> hits = hit -> sink.add(times.isEmpty() ? hit : withTimesAsText(hit, times));
        try {
            return new Outcome(client.query(session, sql, hits), Optional.empty());
        } catch (QueryFailedException e) {
            // Only by trying can the reply tell whether anything is missing.
            if (!request.allowPartial() || !e.errorName().equals(SearchError.UNREACHABLE) || !sink.startOver()) {
                throw e;
            }
            return new Outcome(
                    client.query(session.with("openobserve.allow_partial_results", "true"), sql, hits),
                    Optional.of(SearchError.of(e).message()));
        }
    }

    /** Only {@code _timestamp} stays a number. A bucket shows its own zone's time. */
    private static ObjectNode withTimesAsText(ObjectNode hit, Map<String, Value> times) {
        for (Map.Entry<String, JsonNode> field : hit.properties()) {
            Value column = times.get(field.getKey().toLowerCase(Locale.ROOT));
            if (column != null && field.getValue().isLong()) {
                field.setValue(TextNode.valueOf(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(Instant.EPOCH
                        .plus(field.getValue().longValue(), ChronoUnit.MICROS)
                        .atOffset(column.buckets().map(Buckets::offset).orElse(ZoneOffset.UTC)))));
            }
        }
        return hit;
    }
}
