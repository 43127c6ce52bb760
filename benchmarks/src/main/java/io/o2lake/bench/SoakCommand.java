package io.o2lake.bench;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.math.Quantiles;
import io.o2lake.bench.store.BusyRules;
import io.o2lake.bench.store.LiveStream;
import io.o2lake.bench.store.O2Store;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "soak",
        description =
                "Offers more than o2 can take, beside merging, retention, dashboards and rules. Prints what the process holds,"
                        + " and checks that each acknowledged row is stored once.")
final class SoakCommand implements Callable<Integer> {
    private static final int BODY_BYTES = 4_000_000;
    private static final String EXPIRING = "expiring";
    private static final String RECENT = " FROM live WHERE _timestamp > now() - INTERVAL '5' MINUTE";
    private static final List<String> PANELS = List.of(
            "SELECT count(*)" + RECENT,
            "SELECT *" + RECENT + " ORDER BY _timestamp DESC LIMIT 100",
            "SELECT date_trunc('minute', _timestamp), level, count(*)" + RECENT + " GROUP BY 1, 2",
            "SELECT kubernetes_pod_name, count(*)" + RECENT
                    + " AND level = 'error' GROUP BY 1 ORDER BY 2 DESC LIMIT 10",
            "SELECT count(*)" + RECENT + " AND match_all('timeout')");

    @Mixin
    OwnServerOptions server = new OwnServerOptions();

    @Option(names = "--minutes", paramLabel = "N", description = "How long (${DEFAULT-VALUE})")
    int minutes = 30;

    @Option(
            names = "--senders",
            paramLabel = "N",
            description = "Connections that each offer 4 MB a second (${DEFAULT-VALUE})")
    int senders = 96;

    @Option(names = "--rules", paramLabel = "N", description = "Rules that run each minute (${DEFAULT-VALUE})")
    int ruleCount = 40;

    private final Queue<Double> panelMillis = new ConcurrentLinkedQueue<>();
    private final Multiset<String> panelFailures = ConcurrentHashMultiset.create();

    @Override
    public Integer call() throws Exception {
        try (O2Store store = server.start(server.data.dataset());
                BusyRules rules = store.busyRules();
                Connection connection = store.connect()) {
            LiveStream live = store.liveStream(BusyRules.STREAM, BODY_BYTES, Duration.ZERO);
            // Its rows pass their retention halfway through, and are refused from then on.
            LiveStream expiring = store.liveStream(
                    EXPIRING, Bench.BODY_BYTES, Duration.ofDays(1).minusSeconds(minutes * 30L));
            try (Statement statement = connection.createStatement()) {
                statement.execute("CREATE TABLE %s (batch varchar) WITH (data_retention = 1)".formatted(EXPIRING));
            }
            checkState(live.send(), "the first body was refused");
            rules.sendSamples();
            rules.create(ruleCount);
            try (Loops loops = new Loops()) {
                for (int sender = 0; sender < senders; sender++) {
                    loops.repeat(Duration.ofSeconds(1), live::send);
                }
                loops.repeat(Duration.ofSeconds(1), expiring::send);
                loops.repeat(Duration.ofSeconds(15), rules::sendSamples);
                PANELS.forEach(sql -> loops.repeat(Duration.ofSeconds(10), () -> refresh(connection, sql)));
                watch(store, live);
            }
            return report(store, live, rules, connection);
        }
    }

    private void refresh(Connection connection, String sql) {
        long startNanos = System.nanoTime();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                rows.getObject(1);
            }
            panelMillis.add((System.nanoTime() - startNanos) / 1e6);
        } catch (SQLException e) {
            panelFailures.add(String.valueOf(e.getMessage()).replaceFirst("^.*?\\): ", ""));
        }
    }

    private void watch(O2Store store, LiveStream live) throws IOException, InterruptedException {
        System.out.println(
                "| Minute | Million rows | Least heap, MB | Resident, MB | Files | Threads | WAL, MB |\n|--:|--:|--:|--:|--:|--:|--:|");
        Instant start = Instant.now();
        for (int minute = 1; minute <= minutes; minute++) {
            long leastHeap = Long.MAX_VALUE;
            do {
                Thread.sleep(Duration.ofSeconds(5));
                leastHeap = Math.min(leastHeap, store.metric("jvm_memory_used_bytes{area=\"heap\"}"));
            } while (Instant.now().isBefore(start.plus(Duration.ofMinutes(minute))));
            System.out.printf(
                    Locale.ROOT,
                    "| %d | %.1f | %d | %d | %d | %d | %d |%n",
                    minute,
                    (double) live.acknowledgedRows() / 1e6,
                    leastHeap / 1_000_000,
                    store.metric("process_resident_memory_bytes") / 1_000_000,
                    store.metric("process_open_fds"),
                    store.metric("jvm_threads_current"),
                    store.metric("o2_wal_bytes") / 1_000_000);
        }
    }

    private int report(O2Store store, LiveStream live, BusyRules rules, Connection connection) throws Exception {
        System.out.println("Replies to senders: " + live.replies());
        Map<Integer, Double> percentiles =
                Quantiles.percentiles().indexes(50, 99).compute(panelMillis);
        System.out.printf(
                Locale.ROOT,
                "Panels: %d, median %.0f ms, p99 %.0f ms; failures %s%n",
                panelMillis.size(),
                percentiles.get(50),
                percentiles.get(99),
                panelFailures);
        System.out.printf(
                "Rules: %s runs, %s late, %s failed; states %s. Merges: %s. Expired files: %s%n",
                store.metric("o2_rule_runs_total"),
                store.metric("o2_rule_late_runs_total"),
                store.metric("o2_rule_failures_total"),
                rules.states(),
                store.metric("o2_compaction_merges_total"),
                store.metric("o2_retention_expired_files_total"));
        int wrong = live.countWrong(connection);
        System.out.printf(
                "%s rows were acknowledged. Bodies that are not stored just as they were acknowledged: %s%n",
                live.acknowledgedRows(), wrong);
        boolean allRetryable = live.replies().elementSet().stream()
                .allMatch(reply -> reply.equals("200") || reply.endsWith("Retry-After"));
        return wrong == 0 && allRetryable && panelFailures.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
