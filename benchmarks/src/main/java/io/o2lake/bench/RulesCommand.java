package io.o2lake.bench;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.store.BusyRules;
import io.o2lake.bench.store.LiveStream;
import io.o2lake.bench.store.O2Store;
import io.o2lake.bench.suite.Query;
import io.o2lake.bench.suite.Suite;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rules",
        description =
                "Times the suite with and without rules that run each minute, and tells whether those ran on time.")
final class RulesCommand implements Callable<Integer> {
    private static final int LIVE_BODY_BYTES = 700_000;
    private static final Duration THINKING_TIME = Duration.ofMillis(100);

    @Mixin
    OwnServerOptions server = new OwnServerOptions();

    @Option(names = "--rules", paramLabel = "N", description = "How many (${DEFAULT-VALUE})")
    int ruleCount = 1000;

    @Option(
            names = "--minutes",
            paramLabel = "N",
            description = "How long they are watched, after one to warm up (${DEFAULT-VALUE})")
    int minutes = 3;

    @Override
    public Integer call() throws Exception {
        Dataset dataset = server.data.dataset();
        RandomGenerator random = new SplittableRandom(server.data.seed);
        try (O2Store store = server.start(dataset);
                BusyRules rules = store.busyRules();
                Loops loops = new Loops()) {
            store.load();
            LiveStream live = store.liveStream(BusyRules.STREAM, LIVE_BODY_BYTES, Duration.ZERO);
            loops.repeat(Duration.ofSeconds(1), live::send);
            loops.repeat(Duration.ofSeconds(15), rules::sendSamples);
            ask(store, dataset, random, Duration.ofSeconds(60), Duration.ZERO);

            rules.create(ruleCount);
            ask(store, dataset, random, Duration.ofMinutes(1), THINKING_TIME);
            long runs = store.metric("o2_rule_runs_total");
            Duration cpu = store.process().cpuTime();
            print(
                    "With %s rules".formatted(ruleCount),
                    ask(store, dataset, random, Duration.ofMinutes(minutes), THINKING_TIME));
            long late = store.metric("o2_rule_late_runs_total");
            long failed = store.metric("o2_rule_failures_total");
            System.out.printf(
                    Locale.ROOT,
                    "%d runs in %d minutes. Since their creation %d were late and %d failed; the longest has not run for %d s.%n"
                            + "States %s, %d notices. The server used %.0f%% of a core.%n",
                    store.metric("o2_rule_runs_total") - runs,
                    minutes,
                    late,
                    failed,
                    rules.longestRest().toSeconds(),
                    rules.states(),
                    rules.notices(),
                    (double) store.process().cpuTime().minus(cpu).toMillis() / (minutes * 600));

            // Afterwards, so that the JVM's compiler favours this figure and not the other.
            rules.deleteAll();
            print("Without rules", ask(store, dataset, random, Duration.ofSeconds(30), THINKING_TIME));
            return failed == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    private static List<Double> ask(
            O2Store store, Dataset dataset, RandomGenerator random, Duration length, Duration pause)
            throws SQLException, InterruptedException {
        List<Double> millis = new ArrayList<>();
        Deque<Query> round = new ArrayDeque<>();
        for (Stopwatch asking = Stopwatch.createStarted();
                asking.elapsed().compareTo(length) < 0;
                Thread.sleep(pause)) {
            if (round.isEmpty()) {
                round.addAll(Suite.anyRound(dataset, random));
            }
            long startNanos = System.nanoTime();
            store.answer(round.removeFirst());
            millis.add((System.nanoTime() - startNanos) / 1e6);
        }
        return millis;
    }

    private static void print(String phase, List<Double> millis) {
        Map<Integer, Double> percentiles =
                Quantiles.percentiles().indexes(50, 90, 99).compute(millis);
        System.out.printf(
                Locale.ROOT,
                "%s: %d queries, median %.1f ms, mean %.1f, p90 %.1f, p99 %.1f%n",
                phase,
                millis.size(),
                percentiles.get(50),
                Stats.meanOf(millis),
                percentiles.get(90),
                percentiles.get(99));
    }
}
