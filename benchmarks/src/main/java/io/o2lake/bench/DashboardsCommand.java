package io.o2lake.bench;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.store.O2Store;
import io.o2lake.bench.suite.Expected;
import io.o2lake.bench.suite.Row;
import io.o2lake.bench.suite.Suite;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "dashboards",
        description =
                "Refreshes dashboards over the newest rows during a full-speed load, checks every answer and prints the percentiles.")
final class DashboardsCommand implements Callable<Integer> {
    /** The points of the load at which the dashboards' window moves on. */
    private static final int STEPS = 100;

    private static final String HEAVY =
            "SELECT max(sha512(to_utf8(CAST(a * b AS varchar)))) FROM TABLE(sequence(0, 999999999)) t(a), UNNEST(sequence(1, 10000)) u(b)";

    @Mixin
    OwnServerOptions server = new OwnServerOptions();

    @Option(names = "--dashboards", paramLabel = "N", description = "Dashboards of six panels each (${DEFAULT-VALUE})")
    int dashboards = 8;

    @Option(
            names = "--refresh",
            paramLabel = "SECONDS",
            description = "From one refresh's start to the next (${DEFAULT-VALUE})")
    int refreshSeconds = 5;

    @Option(
            names = "--heavy",
            paramLabel = "N",
            description = "Queries that run beside them throughout, each on all cores (${DEFAULT-VALUE})")
    int heavyQueries;

    private final Queue<Double> millis = new ConcurrentLinkedQueue<>();
    private final Queue<String> mistakes = new ConcurrentLinkedQueue<>();
    private volatile boolean loaded;

    @Override
    public Integer call() throws Exception {
        checkArgument(
                dashboards > 0 && refreshSeconds >= 0,
                "--dashboards must be positive, and --refresh cannot be negative");
        Dataset dataset = server.data.dataset();
        long step = dataset.records() / STEPS;
        List<List<Expected>> views = Suite.dashboards(
                dataset,
                LongStream.rangeClosed(1, STEPS)
                        .mapToObj(index -> dataset.record(index * step - 1).time())
                        .toList());
        LoadCost load;
        try (O2Store store = server.start(dataset);
                ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<?>> viewers = new ArrayList<>();
            for (int index = 0; index < dashboards; index++) {
                Duration offset =
                        Duration.ofSeconds(refreshSeconds).multipliedBy(index).dividedBy(dashboards);
                viewers.add(threads.submit(() -> {
                    awaitRecords(store, step);
                    Thread.sleep(offset);
                    while (!loaded && store.acknowledgedRecords() < dataset.records()) {
                        refresh(store, views.get((int) Math.min(STEPS, store.acknowledgedRecords() / step) - 1));
                    }
                    return null;
                }));
            }
            for (int index = 0; index < heavyQueries; index++) {
                viewers.add(threads.submit(() -> {
                    awaitRecords(store, 1);
                    try (Statement _ = store.begin(HEAVY)) {
                        awaitRecords(store, dataset.records());
                    }
                    return null;
                }));
            }
            try {
                load = LoadCost.measure(store);
            } finally {
                loaded = true;
            }
            for (Future<?> viewer : viewers) {
                viewer.get();
            }
        }
        checkState(!millis.isEmpty(), "the load was over before the first refresh");
        Map<Integer, Double> percentiles =
                Quantiles.percentiles().indexes(50, 99, 100).compute(millis);
        System.out.printf(
                Locale.ROOT,
                "%d queries during %.0f MB/s of ingest, %d wrong: median %.0f ms, p99 %.0f ms, slowest %.0f ms; peak memory %.0f MB%n",
                millis.size(),
                load.megabytesPerSecond(),
                mistakes.size(),
                percentiles.get(50),
                percentiles.get(99),
                percentiles.get(100),
                load.peakResidentBytes() / 1e6);
        mistakes.forEach(mistake -> System.out.println("WRONG: " + mistake));
        return mistakes.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private void awaitRecords(O2Store store, long records) throws InterruptedException {
        while (!loaded && store.acknowledgedRecords() < records) {
            Thread.sleep(10);
        }
    }

    private void refresh(O2Store store, List<Expected> panels) throws SQLException, InterruptedException {
        Stopwatch whole = Stopwatch.createStarted();
        for (Expected panel : panels) {
            long startNanos = System.nanoTime();
            List<Row> answer = store.answer(panel.query());
            millis.add((System.nanoTime() - startNanos) / 1e6);
            panel.findMistake(answer).ifPresent(mistake -> mistakes.add(mistake + ", for " + panel.query()));
        }
        Thread.sleep(Duration.ofSeconds(refreshSeconds).minus(whole.elapsed()));
    }
}
