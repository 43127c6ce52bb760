package io.o2lake.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.StoredRule;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Principal;
import io.o2lake.format.record.JsonSamples;
import io.o2lake.gateway.prometheus.PromqlConfig;
import io.o2lake.gateway.sql.SqlClient;
import io.o2lake.http.MemoryBudget;
import io.o2lake.ingester.IngesterConfig;
import io.o2lake.ingester.Intake;
import io.o2lake.ingester.TestingLake;
import io.o2lake.lake.recovery.Recovery;
import io.o2lake.metrics.LakeSeries;
import io.o2lake.promql.Engine;
import io.o2lake.promql.Limits;
import io.o2lake.promql.Query;
import io.o2lake.promql.Result;
import io.o2lake.scheduler.deliver.SmtpConfig;
import io.o2lake.scheduler.files.RuleFolder;
import io.o2lake.scheduler.rule.Definitions;
import io.o2lake.scheduler.run.Instance;
import io.o2lake.scheduler.run.RuleState;
import io.o2lake.scheduler.write.HistoryOutput;
import io.o2lake.testing.Eventually;
import io.o2lake.testing.TestingWebhook;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole schedulers on a real lake. Rules in PromQL need no Trino. */
class TestPromqlRules {
    private final Instant start = Instant.now().minusSeconds(30).truncatedTo(ChronoUnit.SECONDS);

    @TempDir
    Path folder;

    private TestingLake lake;
    private Catalog catalog;

    @BeforeEach
    void open() throws IOException {
        lake = new TestingLake(folder.resolve("data"));
        catalog = lake.lake().catalog();
        Files.createDirectory(folder.resolve("rules"));
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void recordingRulesOfAGroupSeeEachOthersSamplesOfTheSameTime() throws Exception {
        send("{'__name__':'temperature','room':'a','value':20,'_timestamp':%s}".formatted(start.toEpochMilli()));
        write("""
                groups:
                  - name: chain
                    interval: 1s
                    labels: {by: rule}
                    rules:
                      - {record: 'clock:now', expr: time(), start: '%1$s'}
                      - {record: 'clock:doubled', expr: 2 * clock:now, start: '%1$s'}
                      - {record: 'warm:early', expr: temperature and on () vector(time()) < %2$s, start: '%1$s'}
                """.formatted(start, start.getEpochSecond() + 10));
        runUntil(() -> assertThat(catalog.rules().list("default"))
                .hasSize(3)
                .allMatch(rule -> rule.doneThrough().isAfter(start.plusSeconds(25))));

        Instant time = start.plusSeconds(25);
        assertThat(ask("count_over_time(clock:doubled{by='rule'}[20s])", time)).containsExactly(20.0);
        assertThat(ask("max_over_time(abs(clock:doubled - 2 * timestamp(clock:doubled))[20s:1s])", time))
                .singleElement()
                .matches(error -> error < 1e-3);
        assertThat(ask("warm:early{room='a'}", start.plusSeconds(9))).containsExactly(20.0);
        assertThat(ask("warm:early", start.plusSeconds(12)))
                .as("a series that ends is stale at once")
                .isEmpty();
    }

    @Test
    void aRestoredCatalogWritesNoWindowTwice() throws Exception {
        write("rules: [{derive: ticks, expr: vector(time()), interval: 1s, stream: ticks, start: '%s'}]"
                .formatted(start));
        new RuleFolder(folder.resolve("rules")).loadInto(catalog);
        ByteArrayOutputStream backup = new ByteArrayOutputStream();
        catalog.backup().write(backup);
        runUntil(() -> assertThat(rule().doneThrough()).isAfter(start));
        Instant reached = rule().doneThrough();

        lake.crash();
        catalog.backup().load(new ByteArrayInputStream(backup.toByteArray()), "the backup");
        assertThat(rule().doneThrough()).isEqualTo(start);
        Recovery.run(lake.lake());
        lake.restart();
        runUntil(() -> assertThat(rule().doneThrough()).isAfter(reached));

        assertThat(lake.column("ticks", "value").stream().map(Double::valueOf))
                .containsExactlyElementsOf(LongStream.rangeClosed(
                                start.getEpochSecond() + 1, rule().doneThrough().getEpochSecond())
                        .mapToObj(second -> (double) second)
                        .toList());
    }

    @Test
    void aWindowThatCannotBeStoredIsAnErrorAndIsWrittenLater() throws Exception {
        write("rules: [{record: clock, expr: time(), interval: 1s, start: '%s'}]".formatted(start));
        lake.store().failWrites = true;
        runUntil(() -> assertThat(RuleState.of(rule()).error()).contains("No space left on device"));
        assertThat(rule().doneThrough()).isBeforeOrEqualTo(start);

        lake.store().failWrites = false;
        runUntil(() -> assertThat(rule().doneThrough()).isAfter(start.plusSeconds(25)));
        assertThat(RuleState.of(rule()).active()).isEmpty();
        assertThat(ask("count_over_time(clock[25s])", start.plusSeconds(25))).containsExactly(25.0);
    }

    @Test
    void anAlertThatFailsStaysFiringAndASeriesThatVanishesIsMissed() throws Exception {
        send(
                "{'__name__':'queue','host':'a','value':9}",
                "{'__name__':'queue','host':'b','value':1}",
                "{'__name__':'limit','kind':'x','value':1}");
        String rule =
                "rules: [{alert: Queue, interval: 1s, threshold: '> 5', alert_on_missing_data: true, expr: '%s', annotations: {text: '{{ $value }}'}}]\n";
        try (TestingWebhook hook = new TestingWebhook()) {
            String destination = "destinations: [{name: hook, url: '%s', default: true}]".formatted(hook.url());
            write(rule.formatted("queue * on () group_left limit") + destination);
            try (Scheduler _ = start()) {
                Eventually.succeeds(() -> assertThat(notices(hook)).containsExactly("firing threshold {'host':'a'}"));

                Eventually.succeeds(
                        () -> assertThat(ask("ALERTS{alertname='Queue',alertstate='firing',host='a'}", Instant.now()))
                                .containsExactly(1.0));

                send("{'__name__':'limit','kind':'y','value':1}");
                Eventually.succeeds(() -> assertThat(notices(hook)).endsWith("error error {}"));
                assertThat(RuleState.of(rule()).active())
                        .extracting(Instance::state)
                        .containsExactly("error", "firing");
                assertThat(RuleState.of(rule()).error().orElseThrow()).contains("duplicate series");

                write(rule.formatted("queue{host=\"a\"}") + destination);
                Eventually.succeeds(() -> assertThat(notices(hook))
                        .containsExactly(
                                "firing threshold {'host':'a'}",
                                "error error {}",
                                "resolved error {}",
                                "no_data no_data {'host':'b'}"));
                assertThat(hook.calls().getFirst().body()).contains("\"annotations\":{\"text\":\"9\"}");
            }
        }
    }

    @Test
    void afterALongStopAnAlertMakesUpForTheLastOfIt() throws Exception {
        write("rules: [{alert: Old, expr: vector(time()) > 0, interval: 1m, for: 10m}]");
        new RuleFolder(folder.resolve("rules")).loadInto(catalog);
        StoredRule.Draft draft = rule().draft();
        catalog.rules().delete(draft.id());
        catalog.rules().create(draft, start.minus(Duration.ofDays(30)));
        runUntil(() -> {
            assertThat(rule().doneThrough()).isAfter(Instant.now().minusSeconds(61));
            assertThat(lake.column(HistoryOutput.STREAM, "event"))
                    .containsExactlyInAnyOrder("skipped", "pending", "firing");
        });
        assertThat(RuleState.of(rule()).active().getFirst().since())
                .isBetween(start.minus(Duration.ofMinutes(5)), start.minus(Duration.ofMinutes(3)));
    }

    private static List<String> notices(TestingWebhook hook) {
        return hook.calls().stream()
                .map(call -> Definitions.parse(call.body()))
                .map(body -> "%s %s %s"
                        .formatted(
                                body.get("status").asText(), body.get("reason").asText(), body.at("/alerts/0/labels"))
                        .replace('"', '\''))
                .toList();
    }

    private StoredRule rule() {
        return Iterables.getOnlyElement(catalog.rules().list("default"));
    }

    private void write(String yaml) throws IOException {
        Files.move(
                Files.writeString(folder.resolve("new"), yaml),
                folder.resolve("rules/rules.yaml"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    private void send(String... samples) {
        Slice body = Slices.utf8Slice(String.join("\n", samples).replace('\'', '"'));
        try (MemoryBudget.Account account = lake.ingester().newAccount()) {
            Intake.Result result = lake.ingester()
                    .submit(intake -> intake.ingest(
                            name -> new StreamName("default", StreamType.METRICS, name),
                            destinations -> JsonSamples.read(body, System.currentTimeMillis(), destinations),
                            account))
                    .join();
            assertThat(result.storedCount()).isEqualTo(samples.length);
        }
    }

    private List<Double> ask(String promql, Instant time) {
        Result result = new Engine(Runnable::run, 1)
                .execute(
                        Query.instant(promql, time.toEpochMilli()),
                        LakeSeries.open(lake.lake(), lake, "default", Principal.root("root"), false),
                        Limits.DEFAULT);
        return ((Result.Vector) result.value())
                .series().stream().map(series -> series.samples().values()[0]).toList();
    }

    private void runUntil(Eventually.Step condition) throws Exception {
        try (Scheduler _ = start()) {
            Eventually.succeeds(condition);
        }
    }

    private Scheduler start() {
        Scheduler scheduler = new Scheduler(
                lake.lake(),
                lake,
                new SqlClient(catalog.nodes(), new ClusterTokens("secret", Clock.systemUTC()), Optional.empty()),
                new Directory("root", catalog.accounts()),
                new Scheduler.Options(
                        new SchedulerConfig(),
                        folder.resolve("rules"),
                        new SmtpConfig(),
                        new PromqlConfig(),
                        new IngesterConfig()));
        scheduler.start();
        return scheduler;
    }
}
