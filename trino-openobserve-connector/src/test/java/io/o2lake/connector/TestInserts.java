package io.o2lake.connector;

import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.FileKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LakeQueries.Shared.class)
final class TestInserts {
    private static final String START = LakeQueries.time(Duration.ZERO);
    /** Three row groups' worth, over four hours. */
    private static final String MANY = """
            SELECT %s + n * INTERVAL '0.040' SECOND _timestamp, n, 'row ' || CAST(n AS varchar) log
            FROM (SELECT a * 1000 + b n FROM UNNEST(sequence(0, 299)) t(a), UNNEST(sequence(0, 999)) u(b))""".formatted(START);

    private final LakeQueries queries;

    TestInserts(LakeQueries queries) {
        this.queries = queries;
    }

    @Test
    void testACopyHasEveryValue() {
        queries.rows("CREATE TABLE original (status bigint) WITH (pinned_columns = ARRAY['status'])");
        queries.lake().ingest("original", """
                {"_timestamp":"yesterday","status":"none","log":"连接超时","ok":true,"took":0.1}
                {"status":200,"id":9007199254740993,"log":""}""");
        queries.rows("INSERT INTO original (took) VALUES nan(), -infinity(), -0e0");
        queries.rows("CREATE TABLE copied WITH (partition_keys = ARRAY['status']) AS TABLE original");

        queries.assertQuery("TABLE copied").matches("TABLE original");
        queries.assertQuery("SELECT count(*) FROM copied WHERE match_all(_text, 'none 连接')")
                .matches("VALUES BIGINT '1'");
        queries.assertQuery("SELECT partition FROM \"copied$partitions\"")
                .containsAll("VALUES 'status=200', 'status=null'");
        queries.lake().ingest("copied", "{\"id\":0.5}");
        queries.assertQuery("SELECT id FROM copied WHERE id IS NOT NULL").matches("VALUES '9007199254740993', '0.5'");
    }

    @Test
    void testManyRowsArePublishedAtOnce() {
        queries.rows("CREATE TABLE backfill (n bigint, log varchar)");
        assertThat(queries.count("INSERT INTO backfill " + MANY)).isEqualTo(300_000);

        assertThat(queries.lake().snapshot("backfill").filesVersion()).isOne();
        queries.assertQuery(
                        "SELECT count(*), count(DISTINCT n), count(DISTINCT date_trunc('hour', _timestamp)) FROM backfill")
                .matches("VALUES (BIGINT '300000', BIGINT '300000', BIGINT '4')");
        queries.assertQuery("SELECT _timestamp FROM backfill WHERE match_all(_text, '250000')")
                .matches("VALUES " + LakeQueries.time(Duration.ofSeconds(10_000)));
    }

    @Test
    void testAFailureLeavesNothing() {
        String failing =
                "SELECT _timestamp, IF(n = 299999, fail('the source broke'), n) n, log FROM (%s)".formatted(MANY);
        queries.assertQuery("CREATE TABLE unborn AS " + failing).failure().hasMessageContaining("the source broke");
        queries.assertQuery("TABLE unborn").failure().hasMessageContaining("does not exist");

        queries.rows("CREATE TABLE untouched (n bigint, log varchar, _all varchar) WITH (data_retention = 5)");
        Map.of(
                        "(_timestamp, n, log) " + failing,
                        "the source broke",
                        "(_timestamp) VALUES now(), now() - INTERVAL '6' DAY",
                        "older than the stream's retention of 5 days",
                        "(_timestamp) VALUES now(), now() + INTERVAL '2' DAY",
                        "not between the year 2000 and a day from now",
                        "(_all) VALUES '{}', '{'",
                        "_all is not JSON")
                .forEach((rows, reason) -> queries.assertQuery("INSERT INTO untouched " + rows)
                        .failure()
                        .hasMessageContaining(reason));
        queries.rows("EXPLAIN INSERT INTO untouched (n) VALUES 1");
        assertThat(queries.count("SELECT count(*) FROM untouched")).isZero();

        Catalog catalog = queries.lake().lake().catalog();
        assertEventually(() -> {
            List<FileKey> abandoned = catalog.publications().claimAbandoned(Duration.ofDays(1), 1000);
            assertThat(abandoned).anyMatch(key -> key.stream().name().equals("unborn"));
            assertThat(abandoned)
                    .containsAll(catalog.files().knownKeys().stream()
                            .filter(key -> Set.of("unborn", "untouched")
                                    .contains(key.stream().name()))
                            .toList());
        });
    }
}
