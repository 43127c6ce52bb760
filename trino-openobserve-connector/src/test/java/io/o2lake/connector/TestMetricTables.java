package io.o2lake.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.ingester.WriteRequest;
import io.o2lake.promql.series.Samples;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LakeQueries.Shared.class)
class TestMetricTables {
    private static final long START = LakeQueries.START.toEpochMilli();
    private static final long MINUTE = 60_000;
    private static final int MINUTES = 14 * 60;

    private final LakeQueries queries;

    TestMetricTables(LakeQueries queries) {
        this.queries = queries;
    }

    private void send(WriteRequest request) {
        assertThat(request.sendTo(queries.lake().ingester()).refusals().count()).isZero();
    }

    /** Three counters that grow by 1, 2 and 3 a second. Their last hours are fresh, and some samples are also in a file. */
    private void sendCounters(String name) throws IOException {
        for (int[] minutes : new int[][] {{0, 700}, {650, MINUTES}}) {
            queries.lake().flush();
            WriteRequest request = new WriteRequest();
            for (int minute = minutes[0]; minute < minutes[1]; minute++) {
                for (int speed = 1; speed <= 3; speed++) {
                    request.add(
                            name + ",speed=" + speed + (speed == 3 ? "" : ",Zone.Name=z"),
                            START + minute * MINUTE,
                            60.0 * speed * minute);
                }
            }
            send(request);
        }
    }

    private static String time(int minutes) {
        return LakeQueries.time(Duration.ofMinutes(minutes));
    }

    @Test
    void aMetricIsATableWithAColumnForEachLabel() {
        send(new WriteRequest()
                .add("Shape.Total,job=a,Job=b,value=c,_timestamp=d", START, 1.5)
                .add("shape_total,job=a", START, Double.NaN)
                .add("shape_total,job=a", START + 1, Samples.staleMarker())
                .add(
                        WriteRequest.labels("shape_total,job=h"),
                        WriteRequest.field(4, WriteRequest.histogram(START, 2, 3))));

        assertThat(queries.rows("DESCRIBE default_metrics.shape_total"))
                .map(List::getFirst)
                .containsExactly("_timestamp", "value", "__hash__", "__name__", "job", "job_2", "value_2");
        queries.assertQuery(
                        "SELECT __name__, job, job_2, value_2, __labels__['__name__'], value, _timestamp FROM default_metrics.shape_total WHERE job_2 != 'h'")
                .matches(
                        "VALUES ('Shape.Total', 'b', 'a', 'c', 'Shape.Total', 1.5e0, %1$s), ('shape_total', NULL, 'a', NULL, 'shape_total', nan(), %1$s)"
                                .formatted(time(0)));
        queries.assertQuery(
                        "SELECT __labels__['_timestamp'] FROM default_metrics.shape_total WHERE __name__ = 'Shape.Total'")
                .matches("VALUES 'd'");
        assertThat(queries.rows(
                        "SELECT value, __histogram__ FROM default_metrics.shape_total WHERE __histogram__ IS NOT NULL"))
                .containsExactly(List.of(5.0, "{count:5, sum:7.5, (0.5,1]:2, (1,2]:3}"));
        assertThat(queries.count("SELECT count(DISTINCT __hash__) FROM default_metrics.shape_total"))
                .isEqualTo(3);
        assertThat(queries.rows("SHOW TABLES FROM default_metrics"))
                .map(List::getFirst)
                .contains("shape_total")
                .doesNotContain("_samples");
        queries.assertQuery(
                        "SELECT column_name FROM information_schema.columns WHERE table_schema = 'default_metrics' AND column_name LIKE 'job%'")
                .matches("VALUES 'job', 'job_2'");
    }

    @Test
    void conditionsOnLabelsAndTimeArePushedDownAndEachSampleCountsOnce() throws IOException {
        sendCounters("pushed");
        String from = "SELECT speed, _timestamp, value FROM default_metrics.pushed WHERE ";

        assertThat(queries.count("SELECT count(*) FROM default_metrics.pushed")).isEqualTo(3 * MINUTES);
        for (String condition : List.of(
                "speed = '2'",
                "speed IN ('1', '3', '9') AND _timestamp >= %s AND _timestamp < %s".formatted(time(59), time(121)),
                "zone_name IS NULL AND _timestamp > %s AND _timestamp <= %s".formatted(time(600), time(720)),
                "zone_name IS NOT NULL AND speed > '1' AND _timestamp = " + time(660),
                "(zone_name = '' OR zone_name IS NULL) AND _timestamp >= "
                        + LakeQueries.time(Duration.ofMinutes(830).plusNanos(1000)))) {
            queries.assertQuery(from + condition).isFullyPushedDown();
            assertThat(queries.rows(from + condition))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(queries.rows(from + "(%s) OR value < 0".formatted(condition)));
        }
        assertThat(queries.rows(from + "_timestamp IN (%s, %s) AND speed LIKE '%%1'".formatted(time(1), time(800))))
                .map(List::getLast)
                .containsExactlyInAnyOrder(60.0, 48_000.0);
        queries.assertQuery(
                        "SELECT value FROM default_metrics.pushed WHERE speed = '3' ORDER BY _timestamp DESC LIMIT 1")
                .matches("VALUES 151020e0");
        assertThat(queries.count("SELECT sum(records) FROM default_metrics.\"_samples$files\""))
                .isGreaterThanOrEqualTo(3 * 700);
    }

    @Test
    void promqlIsSplitOverTimeAndJoinsWithLogs() throws IOException {
        sendCounters("joined_total");
        queries.lake()
                .ingest(
                        "joined",
                        "{\"_timestamp\":%s,\"speed\":\"2\",\"log\":\"slow\"}".formatted(START + 400 * MINUTE));
        String rates =
                "TABLE(system.promql('rate(joined_total[5m])', %s, %s, '1m'))".formatted(time(10), time(MINUTES - 1));

        queries.assertQuery(
                        "SELECT labels['speed'], count(*), count(DISTINCT _timestamp), round(min(value), 9), round(max(value), 9) FROM %s GROUP BY 1"
                                .formatted(rates))
                .matches(
                        "SELECT cast(n AS varchar), BIGINT '830', BIGINT '830', n * 1e0, n * 1e0 FROM (VALUES 1, 2, 3) t(n)");
        assertThat(queries.stats("SELECT count(*) FROM " + rates).getOperatorSummaries())
                .filteredOn(operator -> operator.getOperatorType().contains("Scan"))
                .singleElement()
                .satisfies(scan -> assertThat(scan.getTotalDrivers()).isEqualTo(3));
        queries.assertQuery(
                        "SELECT log, round(value, 9) FROM joined l JOIN %s r ON r._timestamp = l._timestamp AND r.labels['speed'] = l.speed"
                                .formatted(rates))
                .matches("VALUES ('slow', 2e0)");
        queries.assertQuery(
                        "SELECT DISTINCT value FROM TABLE(system.promql('sum(joined_total @ end())', %s, %s, '1h', 'default'))"
                                .formatted(time(0), time(780)))
                .matches("VALUES 280800e0");
        queries.assertQuery("SELECT value FROM TABLE(system.promql('1 + 1', now() - INTERVAL '1' MINUTE, now(), '1m'))")
                .matches("VALUES 2e0, 2e0");
    }

    @Test
    void mistakesAreNamed() {
        send(new WriteRequest().add("fixed,a=1", START, 1).add("fixed,a=2", START, 1));
        Map.of(
                        "'sum(', now(), now(), '1m'",
                        "1:5",
                        "'up', now(), now(), 'often'",
                        "The step must be a duration",
                        "'up', now(), now() - INTERVAL '1' DAY, '1m'",
                        "before the start",
                        "'up', now() - INTERVAL '1' DAY, now(), '1ms'",
                        "1,000,000 steps",
                        "NULL, now(), now(), '1m'",
                        "must not be null",
                        "'up', now(), now(), '1m', 'nobody'",
                        "nobody_metrics",
                        "'fixed + on () fixed', %1$s, %1$s, '1m'".formatted(time(0)),
                        "duplicate series")
                .forEach((arguments, fault) -> assertThatThrownBy(
                                () -> queries.rows("SELECT * FROM TABLE(system.promql(%s))".formatted(arguments)))
                        .hasMessageContaining(fault));
        for (String change : List.of(
                "DELETE FROM default_metrics.fixed WHERE a = '1'",
                "INSERT INTO default_metrics.fixed (value) VALUES 1",
                "ALTER TABLE default_metrics.fixed ADD COLUMN b varchar",
                "DROP TABLE default_metrics.fixed")) {
            assertThatThrownBy(() -> queries.rows(change)).hasMessageContaining("SQL only reads the schema of metrics");
        }
        assertThatThrownBy(() -> queries.rows("TABLE default_metrics._samples")).hasMessageContaining("does not exist");
    }
}
