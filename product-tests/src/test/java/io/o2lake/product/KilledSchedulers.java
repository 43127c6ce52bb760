package io.o2lake.product;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.o2lake.testing.Eventually;
import io.o2lake.testing.TestingWebhook;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Two schedulers share rules that run every second, and are killed at random, at times both at once. */
final class KilledSchedulers {
    private static final int RULES = 3;
    private static final int LONGEST_PAUSE_MILLIS = 2500;

    /** In every third second there is an error. */
    private static final int CYCLE = 3;

    private final Cluster cluster;
    private final RulesApi api;
    private final Random random = new Random(Long.getLong("o2.seed", 1));

    KilledSchedulers(Cluster cluster) throws IOException {
        this.cluster = cluster;
        this.api = new RulesApi(cluster.coordinator, "default");
    }

    String run(int kills) throws Exception {
        Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        // Sent ahead, so that no row can be late.
        cluster.ingesters
                .getFirst()
                .ingest(
                        "clock",
                        IntStream.range(0, 120 + 60 * kills)
                                .mapToObj(second -> "{\"_timestamp\":\"%s\",\"tick\":%s,\"error\":%s}"
                                        .formatted(start.plusSeconds(second), second, second % CYCLE == 0))
                                .collect(joining("\n")));
        try (TestingWebhook hook = new TestingWebhook();
                ServerProcess first = cluster.add("scheduler");
                ServerProcess second = cluster.add("scheduler")) {
            List<ServerProcess> schedulers = List.of(first, second);
            ServerProcess.startAll(schedulers);
            api.call("POST", "alerts/destinations", "{`name`:`kills`,`url`:`%s`}".formatted(hook.url()));
            List<String> ids = new ArrayList<>();
            String common = "`interval`:`1s`,`delay`:`0s`,`sql`:`SELECT %s FROM clock`";
            for (int rule = 0; rule < RULES - 1; rule++) {
                ids.add(api.create("{`derive`:`copy%s`,`start`:`%s`,%s,`stream`:`copies`,`labels`:{`rule`:`%1$s`}}"
                        .formatted(rule, start, common.formatted("tick"))));
            }
            ids.add(api.create("{`derive`:`count`,`start`:`%s`,%s,`counters`:{`n`:`ticks_total`}}"
                    .formatted(start, common.formatted("count(*) AS n"))));
            String alert = api.create(
                    "{`alert`:`Third`,`interval`:`1s`,`delay`:`0s`,`sql`:`SELECT tick FROM clock WHERE error`,`destinations`:`kills`}");
            long firstTick = Duration.between(start, Instant.now()).toSeconds() + 1;
            ids.add(alert);

            for (ServerProcess scheduler : schedulers) {
                Await.until("each takes a share", () -> scheduler.metrics().get("o2_rule_runs_total") > 0);
            }
            for (int kill = 0; kill < kills; kill++) {
                Thread.sleep(random.nextInt(LONGEST_PAUSE_MILLIS));
                List<ServerProcess> victims = kill % 3 == 1 ? schedulers : List.of(schedulers.get(random.nextInt(2)));
                victims.forEach(ServerProcess::kill);
                ServerProcess.startAll(victims);
            }
            Instant end = Instant.now().truncatedTo(ChronoUnit.SECONDS);
            for (String id : ids) {
                api.awaitThrough(id, end.plusSeconds(1));
            }
            long ticks = Duration.between(start, end).toSeconds();
            verifyWindows(ticks, end);
            Eventually.succeeds(() -> verifyNotices(hook, firstTick, ticks));
            api.deleteAll();
            return "%s windows of %s rules, each once; %s notices in %s deliveries"
                    .formatted(
                            ticks,
                            RULES,
                            RulesApi.notices(hook).stream().distinct().count(),
                            hook.calls().size());
        }
    }

    private void verifyWindows(long ticks, Instant end) throws Exception {
        for (int rule = 0; rule < RULES - 1; rule++) {
            assertThat(cluster.coordinator.column("SELECT tick FROM copies WHERE rule = '%s' AND tick < %s ORDER BY 1"
                            .formatted(rule, ticks)))
                    .containsExactlyElementsOf(
                            LongStream.range(0, ticks).boxed().toList());
        }
        assertThat(cluster.coordinator.query(
                        "SELECT count(*), sum(value) FROM default_metrics.ticks_total WHERE _timestamp <= from_unixtime(%s)"
                                .formatted(end.getEpochSecond())))
                .containsExactly(List.of(ticks, (double) ticks));
    }

    /** A notice that a kill interrupted may come again, with the same id and body. */
    private static void verifyNotices(TestingWebhook hook, long firstTick, long ticks) throws IOException {
        List<JsonNode> notices = RulesApi.notices(hook).stream().distinct().toList();
        assertThat(notices).extracting(notice -> notice.get("id")).doesNotHaveDuplicates();
        for (int index = 0; index < notices.size(); index++) {
            assertThat(notices.get(index).get("status").asText()).isEqualTo(index % 2 == 0 ? "firing" : "resolved");
        }
        assertThat(notices.stream()
                        .flatMap(notice -> notice.findValues("tick").stream())
                        .map(JsonNode::asLong)
                        .filter(tick -> tick >= firstTick && tick < ticks))
                .containsExactlyElementsOf(LongStream.range(firstTick, ticks)
                        .filter(tick -> tick % CYCLE == 0)
                        .boxed()
                        .toList());
    }
}
