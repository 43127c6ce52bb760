package io.o2lake.bench.metrics;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Streams;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import io.o2lake.bench.store.MetricStore;
import io.o2lake.bench.store.O2Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "metrics",
        sortOptions = false,
        description =
                "Sends the same samples to o2, prometheus and victoria-metrics, which it starts from the PATH, times the"
                        + " same PromQL on each, and checks o2's answers against Prometheus's.")
public final class MetricsCommand implements Callable<Integer> {
    private static final String END_FILE = "loaded-until";

    @Option(names = "--hosts", paramLabel = "N", description = "Hosts of 1,000 series each (${DEFAULT-VALUE})")
    int hosts = 100;

    @Option(names = "--minutes", paramLabel = "N", description = "How long they are scraped (${DEFAULT-VALUE})")
    int minutes = 360;

    @Option(names = "--interval", paramLabel = "SECONDS", description = "Time between scrapes (${DEFAULT-VALUE})")
    int intervalSeconds = 15;

    @Option(names = "--stores", split = ",", paramLabel = "NAME", description = "Any of ${COMPLETION-CANDIDATES} (all)")
    Set<MetricStore.Name> names = EnumSet.noneOf(MetricStore.Name.class);

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description =
                    "How long o2 runs the suite before it is timed; the others, with no compiler, a tenth (${DEFAULT-VALUE})")
    int warmUpSeconds = 60;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description =
                    "Least timed runs of each query, which also runs for a second; 0 only loads (${DEFAULT-VALUE})")
    int runs = 11;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Keeps the stores' data here. A later run with it only queries")
    @Nullable
    Path data;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting for o2; may be repeated")
    List<String> settings = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        checkArgument(
                hosts >= 2
                        && intervalSeconds > 0
                        && 60 * minutes >= 2 * intervalSeconds
                        && runs >= 0
                        && warmUpSeconds >= 0,
                "It takes at least 2 hosts and 2 scrapes, and no number is negative");
        Path folder = data == null ? Files.createTempDirectory("o2-bench-") : data.toAbsolutePath();
        boolean loaded = Files.exists(folder.resolve(END_FILE));
        Instant end = loaded
                ? Instant.parse(Files.readString(folder.resolve(END_FILE)))
                : Instant.now().truncatedTo(ChronoUnit.HOURS);
        Fleet fleet =
                new Fleet(hosts, Duration.ofSeconds(intervalSeconds), end.minus(Duration.ofMinutes(minutes)), end);
        O2Server.Launch launch = new O2Server.Launch(

                // Those queries of SQL would count as the cost of ingest.
                Stream.concat(Stream.of("sql.warm-up-rounds=0"), settings.stream())
                        .toList(),
                false);
        try (Closer closer = Closer.create()) {
            if (data == null) {
                closer.register(() -> MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE));
            }
            Map<MetricStore.Name, MetricStore> stores = new EnumMap<>(MetricStore.Name.class);
            for (MetricStore.Name name : names.isEmpty() ? EnumSet.allOf(MetricStore.Name.class) : names) {
                MetricStore store = MetricStore.start(name, folder.resolve(name.toString()), launch);
                closer.register(store::close);
                stores.put(name, store);
            }
            System.out.printf(Locale.ROOT, "%,d series, %,d samples%n%n| |", fleet.series(), fleet.samples());
            stores.keySet().forEach(name -> System.out.print(" " + name + " |"));
            System.out.println("\n|---|" + "--:|".repeat(stores.size()));
            if (!loaded) {
                load(fleet, List.copyOf(stores.values()));
                Files.writeString(folder.resolve(END_FILE), end.toString());
            }
            return runs == 0 || query(PromQuery.suite(fleet), stores) ? 0 : 1;
        }
    }

    private static void load(Fleet fleet, List<MetricStore> stores)
            throws IOException, InterruptedException, ExecutionException {
        List<Duration> before = new ArrayList<>();
        for (MetricStore store : stores) {
            store.settle();
            before.add(store.process().cpuTime());
        }
        fleet.sendTo(stores);
        double[][] rows = new double[3][stores.size()];
        for (int index = 0; index < stores.size(); index++) {
            MetricStore store = stores.get(index);
            store.settle();
            rows[0][index] =
                    (double) store.process().cpuTime().minus(before.get(index)).toNanos() / (double) fleet.samples();
            rows[1][index] = (double) store.process().peakResidentBytes() / 1e6;
            rows[2][index] = (double) store.storedBytes() / (double) fleet.samples();
        }
        print("CPU a sample, compaction included (ns)", "%,.0f", rows[0]);
        print("Peak resident memory (MB)", "%,.0f", rows[1]);
        print("Bytes a sample", "%.2f", rows[2]);
    }

    private boolean query(List<PromQuery> suite, Map<MetricStore.Name, MetricStore> stores)
            throws IOException, InterruptedException {
        double[][] millis = new double[suite.size()][stores.size()];
        int column = 0;
        for (Map.Entry<MetricStore.Name, MetricStore> store : stores.entrySet()) {
            System.err.println("Asking " + store.getKey());
            store.getValue().settle();
            warmUp(
                    suite,
                    store.getValue(),
                    Duration.ofSeconds(warmUpSeconds).dividedBy(store.getKey() == MetricStore.Name.O2 ? 1 : 10));
            for (int row = 0; row < suite.size(); row++) {
                List<Double> times = new ArrayList<>();
                for (Stopwatch all = Stopwatch.createStarted();
                        times.size() < runs || all.elapsed().toSeconds() < 1; ) {
                    long start = System.nanoTime();
                    store.getValue().ask(suite.get(row).call());
                    times.add((double) (System.nanoTime() - start) / 1e6);
                }
                millis[row][column] = Quantiles.median().compute(times);
            }
            column++;
        }
        Streams.forEachPair(
                suite.stream(), Arrays.stream(millis), (query, row) -> print(query.title() + " (ms)", "%,.2f", row));
        print(
                "Geometric mean (ms)",
                "%,.1f",
                IntStream.range(0, stores.size())
                        .mapToDouble(store -> Math.exp(Arrays.stream(millis)
                                .mapToDouble(row -> Math.log(row[store]))
                                .average()
                                .orElseThrow()))
                        .toArray());
        return check(suite, stores);
    }

    /** Each query gets the same time, so that the quick ones are compiled too. */
    private void warmUp(List<PromQuery> suite, MetricStore store, Duration time)
            throws IOException, InterruptedException {
        int passes = 2;
        for (int turn = 0; turn < passes * suite.size(); turn++) {
            long end = System.nanoTime()
                    + time.dividedBy((long) passes * suite.size()).toNanos();
            while (System.nanoTime() < end) {
                store.ask(suite.get(turn % suite.size()).call());
            }
        }
    }

    /** VictoriaMetrics defines {@code rate} otherwise, so it need only answer. */
    private static boolean check(List<PromQuery> suite, Map<MetricStore.Name, MetricStore> stores)
            throws IOException, InterruptedException {
        List<String> faults = new ArrayList<>();
        for (PromQuery query : suite) {
            Map<MetricStore.Name, Map<String, Double>> answers = new EnumMap<>(MetricStore.Name.class);
            for (Map.Entry<MetricStore.Name, MetricStore> store : stores.entrySet()) {
                Map<String, Double> points = PromQuery.points(store.getValue().ask(query.call()));
                answers.put(store.getKey(), points);
                if (points.isEmpty()) {
                    faults.add("%s: %s has no answer".formatted(query.title(), store.getKey()));
                }
            }
            Map<String, Double> expected = answers.get(MetricStore.Name.PROMETHEUS);
            Map<String, Double> ours = answers.get(MetricStore.Name.O2);
            if (expected != null && ours != null) {
                PromQuery.difference(expected, ours)
                        .ifPresent(fault -> faults.add(query.title() + ": in o2, " + fault));
            }
        }
        faults.forEach(System.err::println);
        return faults.isEmpty();
    }

    private static void print(String title, String format, double[] values) {
        System.out.println(Arrays.stream(values)
                .mapToObj(value -> String.format(Locale.ROOT, format, value))
                .collect(joining(" | ", "| " + title + " | ", " |")));
    }
}
