package io.o2lake.connector;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.trino.sql.planner.plan.FilterNode;
import io.trino.sql.query.QueryAssertions;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** The SQL that Grafana's Trino datasource makes of each macro. */
@ExtendWith(LakeQueries.Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestGrafanaMacros {
    private static final DateTimeFormatter TEXT =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").withZone(ZoneOffset.UTC);
    private static final String FORMAT = "'yyyy-MM-dd HH:mm:ss'";
    private static final Instant FROM = Instant.parse("2026-03-01T00:00:00Z");
    private static final Instant TO = Instant.parse("2026-03-02T00:00:00Z");
    private static final String RANGE = "BETWEEN TIMESTAMP '2026-03-01 00:00:00' AND TIMESTAMP '2026-03-02 00:00:00'";
    private static final String SECONDS = "BETWEEN 1772323200 AND 1772409600";
    private static final String DATES = "BETWEEN date '2026-03-01' AND date '2026-03-02'";
    /** On and around the ends of the range and of its buckets. */
    private static final List<Instant> TIMES = Stream.of(FROM, FROM.plusSeconds(300), TO, TO.plusSeconds(86_400))
            .flatMap(edge -> Stream.of(
                    edge.minusSeconds(1), edge.minusNanos(1000), edge, edge.plusNanos(1000), edge.plusSeconds(1)))
            .toList();

    private final LakeQueries queries;

    TestGrafanaMacros(LakeQueries queries) {
        this.queries = queries;
    }

    /** Each time is there twice: published and fresh. */
    @BeforeAll
    void ingest() throws IOException {
        String rows = TIMES.stream()
                .map(time -> "{\"_timestamp\":\"%s\",\"n\":%s,\"seconds\":%s,\"written\":\"%s\"}"
                        .formatted(time, TIMES.indexOf(time), time.getEpochSecond(), TEXT.format(time)))
                .collect(joining("\n"));
        queries.lake().ingest("grafana", rows);
        queries.lake().flush();
        queries.lake().ingest("grafana", rows);
    }

    @Test
    void testFilters() {
        for (String filter : List.of(
                "_timestamp " + RANGE,
                "_timestamp >= TIMESTAMP '2026-03-01 00:00:00' AND _timestamp <= TIMESTAMP '2026-03-02 00:00:00'",
                "_timestamp " + DATES,
                "to_unixtime(_timestamp) " + SECONDS,
                "_timestamp BETWEEN parse_datetime('01.03.2026','dd.MM.yyyy') AND TIMESTAMP '2026-03-02 00:00:00'")) {
            assertFilter(filter, TO).isFullyPushedDown();
        }
        assertFilter("date(_timestamp) " + DATES, TO.plusSeconds(86_400).minusNanos(1))
                .isFullyPushedDown();
        assertFilter("seconds " + SECONDS, TO.plusSeconds(1).minusNanos(1)).isFullyPushedDown();
    }

    @Test
    void testGroups() {
        for (String width : List.of("1", "300", "86400", "2.592e+06")) {
            assertGroups("TO_UNIXTIME(_timestamp)", width).isFullyPushedDown();
        }
    }

    @Test
    void testTrinoParsesAndGroupsOtherColumns() {
        assertFilter(
                        "parse_datetime(written,%s) %s".formatted(FORMAT, RANGE),
                        TO.plusSeconds(1).minusNanos(1))
                .isNotFullyPushedDown(FilterNode.class);
        assertGroups("seconds", "300");
        assertGroups("TO_UNIXTIME(parse_datetime(written,%s))".formatted(FORMAT), "300");
    }

    private QueryAssertions.QueryAssert assertFilter(String filter, Instant last) {
        return queries.assertQuery("SELECT n, count(*) FROM grafana WHERE %s GROUP BY 1".formatted(filter))
                .matches(TIMES.stream()
                        .filter(time -> !time.isBefore(FROM) && !time.isAfter(last))
                        .map(time -> "(BIGINT '%s', BIGINT '2')".formatted(TIMES.indexOf(time)))
                        .collect(joining(", ", "VALUES ", "")));
    }

    private QueryAssertions.QueryAssert assertGroups(String seconds, String width) {
        long step = (long) Double.parseDouble(width);
        Map<Long, Long> counts =
                TIMES.stream().collect(groupingBy(time -> time.getEpochSecond() / step * step, Collectors.counting()));
        return queries.assertQuery("SELECT FROM_UNIXTIME(FLOOR(%1$s/%2$s)*%2$s), count(*) FROM grafana GROUP BY 1"
                        .formatted(seconds, width))
                .matches(counts.entrySet().stream()
                        .map(group ->
                                "(from_unixtime(%s), BIGINT '%s')".formatted(group.getKey(), 2 * group.getValue()))
                        .collect(joining(", ", "VALUES ", "")));
    }
}
