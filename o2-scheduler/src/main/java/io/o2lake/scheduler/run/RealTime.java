package io.o2lake.scheduler.run;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.Streams;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.gateway.dialect.Parser;
import io.o2lake.gateway.dialect.Selects;
import io.o2lake.gateway.sql.Sql;
import io.o2lake.gateway.sql.TimeRange;
import io.o2lake.scheduler.rule.Rule;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.GreaterThanEquals;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.PlainSelect;

/**
 * Evaluates a real-time alert on the rows that have arrived since its last turn. A row gets its {@code _seq} a moment
 * before it can be seen, and from its ingester's clock. So each turn counts the last minute's rows again, second by
 * second, and those that are more than before are new.
 */
record RealTime(Turn turn, Rule.SqlQuery query, Queries queries, Streams streams) {
    private static final long SECOND_MICROS = 1_000_000;
    private static final Duration OVERLAP = Duration.ofMinutes(1);
    private static final String ARRIVAL = "alert_arrival";

    void evaluate(Alerts alerts, Duration catchUp) throws IOException {
        RuleState.Arrivals known = turn.arrivals.orElseGet(
                () -> new RuleState.Arrivals(TimeRange.micros(turn.doneThrough), Map.of(), Optional.empty()));
        long floor = Math.max(
                known.floorMicros(), wholeSecond(turn.now.minus(catchUp).minus(OVERLAP)));
        Selects selects = queries.selects(
                turn,
                query,
                new TimeRange(
                        Instant.EPOCH
                                .plus(floor, ChronoUnit.MICROS)
                                .minus(turn.rule.timing().period().orElseThrow()),
                        turn.now.plus(Duration.ofDays(2))));
        PlainSelect select = (PlainSelect) Parser.parse(query.text());
        StreamName stream = selects.context().stream((Table) select.getFromItem());
        Optional<String> resting = Optional.of(stream)
                .filter(_ -> turn.owner.may(Right.READ, stream)
                        && turn.before.error().isEmpty())
                .flatMap(_ -> streams.snapshot(stream.schema(), stream.name()))
                .filter(snapshot -> snapshot.watermarks().isEmpty())
                .map(snapshot ->
                        "%s %s %s".formatted(snapshot.schema().id(), snapshot.filesVersion(), turn.stored.updatedAt()));

        Sql rows = arrivedSince(floor, select, selects);
        Map<Long, Long> counts = new HashMap<>(known.counts());
        Map<Long, Long> added = new TreeMap<>();
        if (resting.isEmpty() || !resting.equals(known.restingVersion())) {
            queries.sql(
                    turn,
                    Sql.of("SELECT ? / 1000000 AS s, count(*) AS n FROM (?) GROUP BY 1", Sql.name(ARRIVAL), rows),
                    row -> {
                        long second = row.path("s").asLong();
                        long more = row.path("n").asLong() - counts.getOrDefault(second, 0L);
                        if (more > 0) {
                            added.put(second, more);
                            counts.merge(second, more, Long::sum);
                        }
                    });
        }
        long total = added.values().stream().mapToLong(Long::longValue).sum();
        alerts.judge(
                List.of(new Alerts.Reading(Map.of(), (double) total, JsonNodeFactory.instance.objectNode())),
                _ -> total == 0 ? List.of() : newest(rows, added.keySet(), total));
        long nextFloor = Math.max(floor, wholeSecond(turn.now.minus(OVERLAP)));
        counts.keySet().removeIf(second -> second < nextFloor / SECOND_MICROS);
        turn.arrivals = Optional.of(new RuleState.Arrivals(nextFloor, counts, resting));
    }

    private static long wholeSecond(Instant time) {
        return time.getEpochSecond() * SECOND_MICROS;
    }

    private static Sql arrivedSince(long floorMicros, PlainSelect select, Selects selects) {
        Expression recent = new GreaterThanEquals(Parser.column(OwnColumns.SEQUENCE), new LongValue(floorMicros));
        select.setWhere(
                select.getWhere() == null
                        ? recent
                        : new AndExpression(new ParenthesedExpressionList<>(select.getWhere()), recent));
        select.addSelectItem(Parser.column(OwnColumns.SEQUENCE), new Alias(ARRIVAL));
        return selects.translate(select).sql();
    }

    private List<ObjectNode> newest(Sql rows, Set<Long> seconds, long count) throws IOException {
        Sql arrival = Sql.name(ARRIVAL);
        Sql sql = Sql.of(
                "SELECT * FROM (?) WHERE ? / 1000000 IN (?) ORDER BY ? DESC LIMIT ?",
                rows,
                arrival,
                seconds,
                arrival,
                Sql.literal(Math.min(count, Alerts.SHOWN_ROWS)));
        return queries.list(turn, sql, Alerts.SHOWN_ROWS).stream()
                .map(row -> Cells.shortened(row.remove(List.of(ARRIVAL))))
                .toList();
    }
}
