package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Stops and starts each ingester in turn, under a sender for each and one query after another. */
final class RollingRestart {
    /** For the ingesters' first start. */
    static final String DELAY = "--set=node.shutdown-delay=1s";

    private static final int SEND_PAUSE_MILLIS = 50;

    private final Cluster cluster;
    private final Ledger ledger;
    private final AtomicLong answered = new AtomicLong();
    private volatile boolean done;

    RollingRestart(Cluster cluster, Ledger ledger) {
        this.cluster = cluster;
        this.ledger = ledger;
    }

    void run() throws Exception {
        List<Future<?>> loops = new ArrayList<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            try {
                for (ServerProcess ingester : cluster.ingesters) {
                    assertThat(ledger.send(ingester)).isEqualTo(Ledger.Fate.ACKNOWLEDGED);
                    loops.add(threads.submit(() -> send(ingester)));
                }
                loops.add(threads.submit(this::query));
                for (ServerProcess ingester : cluster.ingesters) {
                    restart(ingester, threads);
                }
            } finally {
                done = true;
            }
        }
        for (Future<?> loop : loops) {
            loop.get();
        }
        ledger.verify(cluster.coordinator);
        System.out.printf("%s rows, each once, and %s queries, of which none failed%n", ledger.seenRows(), answered);
    }

    private Void send(ServerProcess ingester) throws InterruptedException {
        while (!done) {
            ledger.send(ingester);
            Thread.sleep(SEND_PAUSE_MILLIS);
        }
        return null;
    }

    private Void query() throws IOException, SQLException {
        while (!done) {
            ledger.verify(cluster.coordinator);
            answered.incrementAndGet();
        }
        return null;
    }

    private void restart(ServerProcess ingester, ExecutorService threads) throws Exception {
        assertThat(ingester.metrics().get("o2_wal_unpublished_rows")).isPositive();
        long start = System.nanoTime();
        Future<Integer> exit = threads.submit(ingester::stop);
        Await.until("it is unready", () -> status(ingester, "/healthz") == 503);
        assertThat(status(ingester, "/livez")).isEqualTo(200);
        assertThat(exit.get()).as(ingester.log()).isZero();
        System.out.printf("%s left after %s ms%n", ingester.url(), (System.nanoTime() - start) / 1_000_000);
        try (Stream<Path> wal = Files.walk(ingester.dataFolder().resolve("wal"))) {
            assertThat(wal.filter(Files::isRegularFile)).isEmpty();
        }
        ledger.verify(cluster.coordinator);
        ingester.addArguments("--set=node.shutdown-delay=0s");
        ingester.start();
    }

    private static int status(ServerProcess node, String path) throws IOException, InterruptedException {
        return node.send(node.anonymousRequest(path)).statusCode();
    }
}
