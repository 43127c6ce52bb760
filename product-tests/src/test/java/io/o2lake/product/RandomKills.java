package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Kills ingesters and compactors at random, some of them again as they start, under ingest, merging and queries. */
final class RandomKills {
    private static final int LONGEST_PAUSE_MILLIS = 1000;
    private static final int LONGEST_START_MILLIS = 5000;
    private static final int SEND_PAUSE_MILLIS = 50;
    private static final int QUERY_PAUSE_MILLIS = 200;

    private interface Step {
        void run() throws Exception;
    }

    private final Cluster cluster;
    private final Ledger ledger;
    private final Random random = new Random(Long.getLong("o2.seed", 1));
    private final List<Future<?>> loops = new ArrayList<>();
    private final Map<String, Long> counts = new ConcurrentSkipListMap<>();
    private final AtomicLong answered = new AtomicLong();
    private volatile boolean done;

    RandomKills(Cluster cluster, Ledger ledger) {
        this.cluster = cluster;
        this.ledger = ledger;
    }

    /** Returns what happened, and how often. */
    Map<String, Long> run(int kills) throws Exception {
        List<ServerProcess> victims = Stream.concat(cluster.ingesters.stream(), cluster.compactors.stream())
                .toList();
        for (ServerProcess victim : victims) {
            assertThat(victim.stop()).as(victim.log()).isZero();
            victim.addArguments(
                    "--set=ingester.flush-age=300ms",
                    "--set=compactor.interval=200ms",
                    "--set=compactor.quiet-time=1s",
                    "--set=compactor.delete-grace=5s");
        }
        ServerProcess.startAll(victims);
        assertThat(ledger.send(cluster.ingesters.getFirst())).isEqualTo(Ledger.Fate.ACKNOWLEDGED);

        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            try {
                cluster.ingesters.forEach(ingester ->
                        repeat(threads, SEND_PAUSE_MILLIS, () -> count("batches " + ledger.send(ingester), 1)));
                repeat(threads, QUERY_PAUSE_MILLIS, this::query);
                for (int left = kills; left > 0; ) {
                    awaitAnswer();
                    Thread.sleep(random.nextInt(LONGEST_PAUSE_MILLIS));
                    left -= killAndRestart(
                            victims.get(random.nextInt(victims.size())), left > 1 && random.nextInt(5) == 0);
                }
                awaitAnswer();
                Await.until(
                        "a compactor has merged unasked",
                        () -> Cluster.sum(cluster.compactors, "o2_compaction_merges_total") > 0);
            } finally {
                done = true;
            }
        }
        for (Future<?> loop : loops) {
            loop.get();
        }
        count("merges", (long) Cluster.sum(cluster.compactors, "o2_compaction_merges_total"));
        count("queries answered", answered.get());
        return counts;
    }

    /** Returns the number of kills. */
    private int killAndRestart(ServerProcess victim, boolean twice) throws Exception {
        String role = cluster.roleOf(victim) + "s";
        count(
                "merges",
                victim.metrics().getOrDefault("o2_compaction_merges_total", 0.0).longValue());
        victim.kill();
        count("kills of " + role, 1);
        if (twice) {
            victim.launch();
            victim.awaitJvm();
            Thread.sleep(random.nextInt(LONGEST_START_MILLIS));
            victim.kill();
            count("kills of starting " + role, 1);
        }
        victim.start();
        return twice ? 2 : 1;
    }

    /** A query may fail for a dead ingester, or for outlasting the short grace, but it may not be wrong. */
    private void query() throws IOException {
        ledger.tryToVerify(cluster.coordinator)
                .ifPresentOrElse(
                        failure -> {
                            assertThat(failure).containsPattern("cannot supply them|is missing|delete-grace");
                            count(
                                    "queries failed for "
                                            + (failure.contains("cannot supply them") ? "an ingester" : "the grace"),
                                    1);
                        },
                        answered::incrementAndGet);
    }

    private void awaitAnswer() throws Exception {
        long before = answered.get();
        Await.until("a query is answered", () -> {
            for (Future<?> loop : loops) {
                if (loop.isDone()) {
                    loop.get();
                }
            }
            return answered.get() > before;
        });
    }

    private void repeat(ExecutorService threads, int pauseMillis, Step step) {
        loops.add(threads.submit(() -> {
            while (!done) {
                step.run();
                Thread.sleep(pauseMillis);
            }
            return null;
        }));
    }

    private void count(String what, long times) {
        counts.merge(what, times, Long::sum);
    }
}
