package io.o2lake.connector;

import static io.o2lake.connector.LakeQueries.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.sql.planner.plan.FilterNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LakeQueries.Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestPushdown {
    private static final int HOURS = 3;
    private static final int ROWS_AN_HOUR = 36_000;
    private static final int NEEDLE_ROW = 50_000;
    private static final String SECOND_HOUR =
            "_timestamp >= %s AND _timestamp < %s".formatted(time(Duration.ofHours(1)), time(Duration.ofHours(2)));

    private final LakeQueries queries;

    TestPushdown(LakeQueries queries) {
        this.queries = queries;
    }

    /** {@code hourly} has a file an hour, with a row each tenth of a second. {@code mixed} has five rows. */
    @BeforeAll
    void publish() throws IOException {
        Random random = new Random(1);
        StringBuilder rows = new StringBuilder();
        for (int n = 0; n < HOURS * ROWS_AN_HOUR; n++) {
            rows.append("{\"_timestamp\":%s,\"n\":%s,\"payload\":\"%x\",\"message\":\"%s request %016x\"}\n"
                    .formatted(
                            LakeQueries.START.toEpochMilli() + n * 100L,
                            n,
                            random.nextLong(),
                            n == NEEDLE_ROW ? "needle 7f3a9c2e51d04b68" : "served",
                            random.nextLong()));
        }
        queries.lake().ingest("hourly", rows.toString());
        queries.lake().ingest("mixed", """
                {"n":1,"message":"disk full","level":"error","took":0.5,"ok":false}
                {"n":2,"message":"disk fine","level":"info","took":2.5,"ok":true}
                {"n":3,"log":"queue full","level":"warn"}
                """);
        queries.lake().flush();
        queries.lake().ingest("mixed", """
                {"n":4,"message":"disk slow","level":"warn","took":9.5,"ok":true}
                {"n":5}
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            n = 2                                                                    | 2
            n BETWEEN 2 AND 4                                                        | 2, 3, 4
            n NOT IN (1, 4)                                                          | 2, 3, 5
            level = 'warn'                                                           | 3, 4
            level < 'warn'                                                           | 1, 2
            level IS NULL OR level = 'info'                                          | 2, 5
            took > 1                                                                 | 2, 4
            took IS NULL                                                             | 3, 5
            ok                                                                       | 2, 4
            NOT ok                                                                   | 1
            match_all(_text, 'full')                                                 | 1, 3
            match_all(message, 'full')                                               | 1
            match_all_raw(_text, 'FULL')                                             | 1, 3
            NOT match_all(_text, 'disk')                                             | 3, 5
            match_all(_text, 'disk') AND level = 'warn'                              | 4
            match_all(_text, 'disk') AND NOT match_all(_text, 'full')                | 2, 4
            match_all(_text, 'queue') OR match_all(_text, 'slow')                    | 3, 4
            NOT (match_all(_text, 'queue') OR match_all(_text, 'slow'))              | 1, 2, 5
            NOT (match_all(_text, 'disk') AND match_all(_text, 'full'))              | 2, 3, 4, 5
            match_all(_text, 'f*') AND (match_all(log, 'queue') OR match_all(level, 'info')) | 2, 3
            """)
    void testTheScanEnforces(String predicate, String rows) {
        queries.assertQuery("SELECT n FROM mixed WHERE " + predicate)
                .matches(bigints(rows))
                .isFullyPushedDown();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            match_all(_text, 'queue') OR n % 4 = 0                     | 3, 4
            NOT (match_all(_text, 'disk') AND n % 2 = 0)               | 1, 3, 5
            match_all(_text, 'disk') AND n % 2 = 0                     | 2, 4
            match_all(reverse(message), 'lluf')                        | 1
            match_all('an error or warn', level)                       | 1, 3, 4
            """)
    void testTheEngineKeepsWhatTheScanCannotTell(String predicate, String rows) {
        queries.assertQuery("SELECT n FROM mixed WHERE " + predicate)
                .matches(bigints(rows))
                .isNotFullyPushedDown(FilterNode.class);
    }

    private static String bigints(String values) {
        return "SELECT CAST(n AS bigint) FROM (VALUES %s) t(n)".formatted(values);
    }

    @Test
    void testTimeBoundsAreExactToTheMicrosecond() {
        Duration row = Duration.ofMillis(100);
        String firstRows = "SELECT n FROM hourly WHERE n < 3 AND _timestamp ";
        queries.assertQuery(firstRows + "= " + time(row)).matches(bigints("1")).isFullyPushedDown();
        queries.assertQuery(firstRows + "<> " + time(row))
                .matches(bigints("0, 2"))
                .isFullyPushedDown();
        queries.assertQuery(firstRows + "> " + time(row)).matches(bigints("2")).isFullyPushedDown();
        queries.assertQuery(firstRows + "< " + time(row)).matches(bigints("0")).isFullyPushedDown();
        queries.assertQuery(firstRows + "> " + time(row.minusNanos(1000))).matches(bigints("1, 2"));
        queries.assertQuery(firstRows + "< " + time(row.plusNanos(1000))).matches(bigints("0, 1"));
        queries.assertQuery(firstRows + ">= " + time(row.plusNanos(1))).matches(bigints("2"));
        queries.assertQuery(firstRows + "<= " + time(row.minusNanos(1))).matches(bigints("0"));
        queries.assertQuery(firstRows + "> now() - INTERVAL '4' DAY")
                .matches(bigints("0, 1, 2"))
                .isFullyPushedDown();
        queries.assertQuery(firstRows + "IS NULL").returnsEmptyResult();
    }

    @Test
    void testCountComesFromTheCatalog() {
        queries.assertQuery("SELECT count(*) FROM hourly")
                .matches(bigints("108000"))
                .isFullyPushedDown();
        queries.assertQuery("SELECT count(*) FROM hourly WHERE " + SECOND_HOUR)
                .matches(bigints("36000"))
                .isFullyPushedDown();
        assertThat(bytesRead("SELECT count(*) FROM hourly")).isZero();
        assertThat(bytesRead("SELECT count(*) FROM hourly WHERE " + SECOND_HOUR))
                .isZero();
    }

    @Test
    void testCountIsOneRowWhereverTheRowsLie() {
        queries.assertQuery("SELECT count(*) FROM mixed").matches(bigints("5")).isFullyPushedDown();
        queries.assertQuery("SELECT count(*) FROM hourly WHERE _timestamp >= " + time(Duration.ofMinutes(90)))
                .matches(bigints("54000"))
                .isFullyPushedDown();
        queries.assertQuery("SELECT count(*) FROM hourly WHERE _timestamp < " + time(Duration.ZERO))
                .matches(bigints("0"));
        queries.assertQuery("SELECT count(*) FROM mixed HAVING count(*) > 5").returnsEmptyResult();
        queries.assertQuery("SELECT count(*) FROM (SELECT count(*) FROM mixed)").matches(bigints("1"));
    }

    @Test
    void testOtherCountsAreNotTakenForTheRowCount() {
        queries.assertQuery("SELECT count(took) FROM mixed")
                .matches(bigints("3"))
                .isFullyPushedDown();
        queries.assertQuery("SELECT count(DISTINCT ok) FROM mixed").matches(bigints("2"));
        queries.assertQuery("SELECT count(*) FILTER (WHERE ok) FROM mixed").matches(bigints("2"));
        queries.assertQuery("SELECT count(*) FROM mixed GROUP BY ok").matches(bigints("1, 2, 2"));
        queries.assertQuery("SELECT count(*) FROM mixed GROUP BY GROUPING SETS ((), ())")
                .matches(bigints("5, 5"));
        queries.assertQuery("SELECT count(*) FROM (SELECT * FROM mixed LIMIT 2)")
                .matches(bigints("2"));
    }

    @Test
    void testTimeAndBoundsPruneFiles() {
        long all = bytesRead("SELECT max(payload) FROM hourly");
        assertThat(bytesRead("SELECT max(payload) FROM hourly WHERE " + SECOND_HOUR))
                .isBetween(all / 4, all * 2 / 5);
        assertThat(bytesRead("SELECT max(payload) FROM hourly WHERE n >= 72000"))
                .isBetween(all / 4, all * 2 / 5);
        assertThat(bytesRead("SELECT max(payload) FROM hourly WHERE n < 0")).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "match_all(_text, 'needle')",
                "match_all(_text, '7f3a9c2e51d04b68')",
                "match_all(_text, 'need*')",
                "n = " + NEEDLE_ROW
            })
    void testOnlyTheMatchingRowsPagesAreRead(String predicate) {
        String search = "SELECT n, payload, message FROM hourly WHERE " + predicate;
        // The first search brings the footers and sidecars into memory.
        bytesRead(search);
        assertThat(queries.rows(search))
                .singleElement()
                .satisfies(row -> assertThat(row).startsWith((long) NEEDLE_ROW));
        long oneFile = bytesRead("SELECT max(n), max(payload), max(message) FROM hourly WHERE " + SECOND_HOUR);
        assertThat(bytesRead(search)).isPositive().isLessThan(oneFile / 4);
    }

    @Test
    void testAnAbsentWordReadsNoPage() {
        String search = "SELECT message FROM hourly WHERE match_all(_text, 'missing')";
        // The first search brings the footers and sidecars into memory.
        bytesRead(search);
        assertThat(queries.rows(search)).isEmpty();
        assertThat(bytesRead(search)).isZero();
    }

    private long bytesRead(String sql) {
        return queries.stats(sql.replace("FROM ", "FROM uncached.default."))
                .getPhysicalInputDataSize()
                .toBytes();
    }
}
