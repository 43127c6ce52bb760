package io.o2lake.gateway.search;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.math.LongMath;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.gateway.Parameters;
import io.o2lake.gateway.dialect.Parser;
import io.o2lake.gateway.sql.TimeRange;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.MinorThan;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;

/** The rows before and after a time, from the same source as a given record. */
final class Around {
    private static final Duration REACH = Duration.ofMinutes(15);
    private static final int DEFAULT_SIZE = 10;
    private static final int MAX_SIZE = 10_000;
    private static final List<String> SOURCE_FIELDS = List.of(
            "hostname",
            "k8s_cluster",
            "k8s_cluster_name",
            "k8s_namespace_name",
            "k8s_pod_name",
            "kubernetes_namespace_name",
            "kubernetes_pod_name");

    private Around() {}

    /** {@code record} may be missing. */
    static ObjectNode find(Searcher searcher, StreamQuery query, Parameters parameters, JsonNode record)
            throws IOException {
        Stopwatch running = Stopwatch.createStarted();
        checkArgument(record.isObject() || record.isMissingNode(), "The body must be a record");
        long key = parameters.number("key", record.path(OwnColumns.TIMESTAMP).asLong());
        checkArgument(key > 0, "key must be a time in microseconds");
        long size = parameters.number("size", DEFAULT_SIZE);
        checkArgument(size <= MAX_SIZE, "size is at most %s", MAX_SIZE);
        long reach = TimeUnit.MICROSECONDS.convert(REACH);
        // Among rows of the key's time, a record's _seq says which came before it.
        Expression earlier = new AndExpression(
                new EqualsTo(Parser.column(OwnColumns.TIMESTAMP), new LongValue(key)),
                new MinorThan(
                        Parser.column(OwnColumns.SEQUENCE),
                        new LongValue(record.path(OwnColumns.SEQUENCE).asLong())));
        Expression before =
                new OrExpression(new MinorThan(Parser.column(OwnColumns.TIMESTAMP), new LongValue(key)), earlier);

        PlainSelect older = rows(query, record, before, false);
        PlainSelect newer = rows(query, record, new NotExpression(before), true);
        boolean partial = parameters.flag("is_partial");

        Hits hits = Results.whole();
        List<Search.Outcome> outcomes = new ArrayList<>();
        outcomes.add(searcher.search(
                        newer,
                        SearchRequest.of(
                                TimeRange.ofMicros(key, LongMath.saturatedAdd(key, reach)), size - size / 2, partial))
                .run(hits));
        Collections.reverse(hits.held());
        Hits sooner = Results.whole();
        Search last = searcher.search(
                older,
                SearchRequest.of(TimeRange.ofMicros(key - reach, LongMath.saturatedAdd(key, 1)), size / 2, partial));
        outcomes.add(last.run(sooner));
        hits.addAll(sooner);
        return Results.describe(last, hits, outcomes, running).put("size", size).putRawValue("hits", hits.take());
    }

    private static PlainSelect rows(StreamQuery query, JsonNode record, Expression side, boolean oldestFirst) {
        List<Expression> conditions = new ArrayList<>(List.of(side));
        SOURCE_FIELDS.stream()
                .filter(record::hasNonNull)
                .forEach(field -> conditions.add(new EqualsTo(
                        Parser.column(field), Parser.literal(record.path(field).asText()))));
        PlainSelect select = query.select(conditions).addSelectItems(new AllColumns());
        if (record.has(OwnColumns.SEQUENCE)) {
            select.addSelectItem(Parser.column(OwnColumns.SEQUENCE));
        }
        Parser.orderBy(select, OwnColumns.TIMESTAMP, oldestFirst);
        return select;
    }
}
