package io.o2lake.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import io.trino.testing.assertions.Assert;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The answers are tested elsewhere. These tests show which layer spares a query its reading. */
@ExtendWith(LakeQueries.Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestSparedWork {
    private static final int HOURS = 3;
    private static final int ROWS_AN_HOUR = 20_000;
    private static final long ROWS = HOURS * ROWS_AN_HOUR;

    private final LakeQueries queries;

    TestSparedWork(LakeQueries queries) {
        this.queries = queries;
    }

    /** A file an hour, whose rows lie in its first ten minutes. */
    @BeforeAll
    void publish() throws IOException {
        queries.lake().ingest("spared", rows(0, HOURS * ROWS_AN_HOUR));
        queries.lake().flush();
    }

    private static String rows(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(n ->
                        "{\"_timestamp\":%s,\"n\":%s,\"pod\":\"pod-%s\",\"request_id\":\"%s\",\"user_id\":%s,\"message\":\"%s in %s ms\"}"
                                .formatted(
                                        LakeQueries.START
                                                        .plus(Duration.ofHours(n / ROWS_AN_HOUR))
                                                        .toEpochMilli()
                                                + n % ROWS_AN_HOUR * 30L,
                                        n,
                                        n % 7,
                                        requestId(n),
                                        n * 7919L % 1_000_003,
                                        n % 100 == 0 ? "validation failed" : "served",
                                        n % 900))
                .collect(joining("\n"));
    }

    private static String requestId(int n) {
        return Hashing.murmur3_128().hashInt(n).toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT date_trunc('minute', _timestamp), count(*) FROM spared WHERE match_all(_text, 'failed') GROUP BY 1",
                "SELECT date_bin(INTERVAL '5' MINUTE, _timestamp), pod, min(n), max(message), sum(n) FROM spared GROUP BY 1, 2",
                "SELECT from_unixtime(floor(to_unixtime(_timestamp) / 60) * 60), count(*) FROM spared GROUP BY 1",
                "SELECT DISTINCT pod FROM spared WHERE pod LIKE '%1' OR NOT re_match(message, 'se.v') OR n > 5",
                "SELECT count(n), max(_timestamp) FROM spared WHERE date(_timestamp) > DATE '2020-01-01' OR to_unixtime(_timestamp) < 5",
                "SELECT n FROM spared WHERE n < 9 AND (lower(message) LIKE '%fail%' OR regexp_like(pod, '[34]') OR fuzzy_match(message, 'faild', 1))"
            })
    void testTheScanDoesAllOf(String sql) {
        queries.assertQuery(sql).isFullyPushedDown();
    }

    @Test
    void testManyGroupsStayWithTheEngine() throws IOException {
        queries.lake()
                .ingest(
                        "varied",
                        IntStream.range(0, AggregationPushdown.MAX_GROUPS + 1000)
                                .mapToObj("{\"id\":%s,\"kind\":\"a\"}"::formatted)
                                .collect(joining()));
        queries.lake().flush();
        queries.assertQuery("SELECT kind, count(*) FROM varied GROUP BY 1").isFullyPushedDown();
        assertThat(queries.rows("EXPLAIN SELECT id, count(*) FROM varied GROUP BY 1")
                        .toString())
                .contains("Aggregate[")
                .doesNotContain("groupBy=");
    }

    @Test
    void testHistogramsComeFromTheCatalogOrTheSummary() {
        assertThat(counts("SELECT date_trunc('hour', _timestamp), count(*), max(_timestamp) FROM spared GROUP BY 1"))
                .containsEntry("rowsAnsweredByCatalog", ROWS)
                .doesNotContainKey("filesOpened");
        assertThat(counts("SELECT date_trunc('minute', _timestamp), count(*) FROM spared GROUP BY 1"))
                .containsEntry("rowsAnsweredBySummary", ROWS);
    }

    @Test
    void testARefreshComputesOnlyItsEdges() {
        String panel = "SELECT pod, sum(n) FROM spared WHERE _timestamp >= %s GROUP BY 1";
        assertThat(queries.counts(panel.formatted(LakeQueries.time(Duration.ofMinutes(1)))))
                .doesNotContainKey("rowsAnsweredByCache");
        assertThat(queries.counts(panel.formatted(LakeQueries.time(Duration.ofMinutes(2)))))
                .containsEntry("rowsAnsweredByCache", 2L * ROWS_AN_HOUR);
        assertThat(counts(panel.formatted(LakeQueries.time(Duration.ofMinutes(2)))))
                .doesNotContainKey("rowsAnsweredByCache");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ORDER BY _timestamp DESC", "ORDER BY _timestamp, _seq DESC"})
    void testTheFirstRowsOpenOneFile(String order) {
        assertThat(counts("SELECT * FROM spared %s LIMIT 10".formatted(order)))
                .containsEntry("filesOpened", 1L)
                .containsEntry("rowsSkippedByLimit", 2L * ROWS_AN_HOUR);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "message LIKE '%lidat%'",
                "str_match_ignore_case(message, 'TION FAIL')",
                "re_match(message, '^val.*led in \\d+')",
                "fuzzy_match_all(_text, 'faild', 1)"
            })
    void testSubstringsPruneThroughTheDictionary(String condition) {
        assertThat(counts("SELECT count(*) FROM spared WHERE " + condition))
                .containsEntry("rowsRemovedByTextIndex", ROWS * 99 / 100);
    }

    @Test
    void testAnIdInAnyColumnIsIndexed() {
        assertThat(counts("SELECT n FROM spared WHERE request_id = '%s'".formatted(requestId(7))))
                .containsEntry("rowsRemovedByValueIndex", 2L * ROWS_AN_HOUR);
        assertThat(counts("SELECT n FROM spared WHERE user_id = " + 70 * 7919))
                .containsEntry("rowsRemovedByValueIndex", 2L * ROWS_AN_HOUR);
    }

    @Test
    void testAJoinPrunesItsLargerSide() {
        queries.lake().ingest("wanted", "{\"n\":5} {\"n\":6}");
        assertThat(counts("SELECT message FROM spared JOIN wanted USING (n)"))
                .containsEntry("rowsRemovedByBounds", 2L * ROWS_AN_HOUR);
    }

    @Test
    void testUnpublishedRowsAreIndexedOnceTheyHaveSettled() {
        queries.lake().ingest("unpublished", rows(0, 5000));
        String search = "SELECT count(*) FROM unpublished WHERE match_all(_text, 'failed')";
        Assert.assertEventually(() -> assertThat(queries.counts(search.replace("count(*)", "n")))
                .containsEntry("rowsRemovedByTextIndex", 4950L));
        queries.lake().ingest("unpublished", "{\"message\":\"failed\",\"n\":\"widened\"}");
        assertThat(queries.count(search)).isEqualTo(51);
        assertThat(queries.count("SELECT count(DISTINCT n) FROM unpublished")).isEqualTo(5001);
    }

    @Test
    void testStatisticsAndFileTables() {
        assertThat(queries.rows("SHOW STATS FOR spared"))
                .anySatisfy(row -> assertThat(row).contains("pod", 7.0))
                .last()
                .satisfies(row -> assertThat(row).contains((double) ROWS));
        assertThat(queries.rows("SELECT file, records FROM \"spared$files\""))
                .containsExactlyInAnyOrderElementsOf(queries.lake().files("spared").stream()
                        .map(file -> List.<Object>of(file.key().dataKey(), (long) ROWS_AN_HOUR))
                        .toList());
        queries.assertQuery("SELECT min(hour), sum(files), sum(records), max(partition) FROM \"spared$partitions\"")
                .matches("VALUES (%s, BIGINT '3', BIGINT '%s', '')".formatted(LakeQueries.time(Duration.ZERO), ROWS));
    }

    private Map<String, Long> counts(String sql) {
        return queries.counts(
                sql.replace("FROM ", "FROM uncached.default.").replace("JOIN ", "JOIN uncached.default."));
    }
}
