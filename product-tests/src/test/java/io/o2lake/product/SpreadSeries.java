package io.o2lake.product;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;

/** A counter whose samples go to a cluster's ingesters in turn, and some of them to both. */
final class SpreadSeries {
    private static final int MINUTES = 8 * 60;

    private final Instant start = Instant.now().truncatedTo(ChronoUnit.HOURS).minus(Duration.ofDays(1));

    void sendTo(List<ServerProcess> ingesters) throws IOException, InterruptedException {
        for (int index = 0; index < ingesters.size(); index++) {
            int turn = index;
            String body = IntStream.range(0, MINUTES)
                    .filter(minute -> minute % ingesters.size() == turn || minute % 7 == 0)
                    .mapToObj(
                            minute -> "{\"__name__\":\"spread_total\",\"job\":\"a\",\"_timestamp\":\"%s\",\"value\":%s}"
                                    .formatted(start.plusSeconds(60L * minute), 120 * minute))
                    .collect(joining("\n"));
            ServerProcess.succeed(ingesters.get(index).call("POST", "/api/default/ingest/metrics/_json", body));
        }
    }

    void assertWhole(ServerProcess coordinator) throws IOException, SQLException {
        assertThat(coordinator.column("SELECT count(*) FROM default_metrics.spread_total WHERE job = 'a'"))
                .containsExactly((long) MINUTES);
        assertThat(coordinator.query(
                        """
                SELECT round(value, 9), count(*)
                FROM TABLE(promql('rate(spread_total[5m])', from_unixtime(%s), from_unixtime(%s), '1m')) GROUP BY 1""".formatted(start.getEpochSecond() + 600, start.getEpochSecond() + 60 * (MINUTES - 1))))
                .containsExactly(List.of(2.0, MINUTES - 10L));
    }
}
