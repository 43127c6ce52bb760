package io.o2lake.bench.traces;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import com.google.errorprone.annotations.FormatMethod;
import io.o2lake.bench.store.O2Server;
import io.o2lake.bench.store.OtlpStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
        name = "traces",
        sortOptions = false,
        description = "Loads 30 days of traces, and a tenth as many beside them. It checks the service graph, times"
                + " lookups by id, and compares a span's cost with a log record's.")
public final class TracesCommand implements Callable<Integer> {
    private static final Duration LENGTH = Duration.ofDays(30);
    private static final int TRACES_A_BODY = 300;
    private static final int COST_SPANS = 240_000;
    private static final String FLOOR = "SELECT n FROM one_row";

    enum Step {
        LOAD,
        GRAPH,
        LOOKUPS,
        COST,
        COLD
    }

    @Option(names = "--spans", paramLabel = "N", description = "Of the larger stream (${DEFAULT-VALUE})")
    long spans = 20_000_000;

    @Option(
            names = "--steps",
            split = ",",
            paramLabel = "STEP",
            description = "Any of ${COMPLETION-CANDIDATES}; COLD needs a bucket, and is the default only with one")
    Set<Step> steps = EnumSet.noneOf(Step.class);

    @Option(
            names = "--folder",
            paramLabel = "DIR",
            description = "Keeps the server's data there, for later runs without LOAD")
    @Nullable
    Path folder;

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "Of lookups, before they are timed (${DEFAULT-VALUE})")
    int warmUpSeconds = 90;

    @Option(names = "--runs", paramLabel = "N", description = "Timed lookups of each kind (${DEFAULT-VALUE})")
    int runs = 201;

    @Option(names = "--rounds", paramLabel = "N", description = "Loads of each signal for COST (${DEFAULT-VALUE})")
    int rounds = 20;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting for o2; may be repeated")
    List<String> settings = new ArrayList<>();

    private final RandomGenerator random = new SplittableRandom(1);

    @Override
    public Integer call() throws Exception {
        boolean bucket = settings.stream().anyMatch(setting -> setting.matches("store\\.url=\\w+://.*"));
        checkArgument(
                spans >= 1000 && runs > 0 && rounds > 1, "--spans must be at least 1000, --runs 1 and --rounds 2");
        checkArgument(bucket || !steps.contains(Step.COLD), "COLD needs --set store.url=… with a bucket");
        if (steps.isEmpty()) {
            steps = EnumSet.range(Step.LOAD, bucket ? Step.COLD : Step.COST);
        }
        settings.add("sql.warm-up-rounds=0");
        O2Server.Launch launch = new O2Server.Launch(settings, false);
        try (OtlpStore store = new OtlpStore(launch, Optional.ofNullable(folder))) {
            Instant start = steps.contains(Step.LOAD)
                    ? Instant.now().truncatedTo(ChronoUnit.DAYS).minus(LENGTH)
                    : ((Timestamp) store.query("SELECT min(_timestamp) FROM default_traces.large")
                                    .getFirst()
                                    .getFirst())
                            .toInstant();
            Map<String, Traces> streams = ImmutableMap.of(
                    "small",
                    Traces.ofSpans(1, spans / 10, start, LENGTH),
                    "large",
                    Traces.ofSpans(2, spans, start, LENGTH));
            for (Step step : EnumSet.copyOf(steps)) {
                System.err.println(step);
                switch (step) {
                    case LOAD -> load(store, streams);
                    case GRAPH -> checkGraph(store, "large", requireNonNull(streams.get("large")));
                    case LOOKUPS -> timeLookups(store, streams);
                    case COST -> compareCosts(store, start);
                    case COLD -> countRequests(store, "large", requireNonNull(streams.get("large")));
                }
            }
        }
        return ExitCode.OK;
    }

    private static void load(OtlpStore store, Map<String, Traces> streams) throws Exception {
        store.publish("one_row", "{\"n\":1}");
        for (Map.Entry<String, Traces> stream : streams.entrySet()) {
            Traces traces = stream.getValue();
            long indexBytes = store.metric("o2_trace_index_bytes");
            store.load("traces", stream.getKey(), bodyCount(traces), body -> body(OtlpBodies::spans, traces, body));
            List<Object> files = store.query(
                            "SELECT count(*), sum(records), sum(compressed_size + index_size) FROM default_traces.\"%s$files\""
                                    .formatted(stream.getKey()))
                    .getFirst();
            checkState(files.get(1).equals(traces.spans()), "%s of %s spans are stored", files.get(1), traces.spans());
            print(
                    "%,d spans in %s files of %s bytes, with trace indexes of %,d bytes",
                    traces.spans(), files.get(0), files.get(2), store.metric("o2_trace_index_bytes") - indexBytes);
        }
    }

    private interface Encoder {
        byte[] encode(Traces traces, long from, long to);
    }

    private static int bodyCount(Traces traces) {
        return (int) Math.ceilDiv(traces.count(), TRACES_A_BODY);
    }

    private static byte[] body(Encoder encoder, Traces traces, long number) {
        return encoder.encode(traces, number * TRACES_A_BODY, Math.min(traces.count(), (number + 1) * TRACES_A_BODY));
    }

    /** A day at a time, so that calls across midnight are checked too. */
    private static void checkGraph(OtlpStore store, String stream, Traces traces) throws SQLException {
        Map<Traces.Edge, Traces.Counts> found = new HashMap<>();
        Stopwatch running = Stopwatch.createStarted();
        for (int day = 0; day < LENGTH.toDays(); day++) {
            long from = traces.start().plus(Duration.ofDays(day)).getEpochSecond();
            for (List<Object> row : store.query("""
                    SELECT client, client_type, server, server_type, sum(calls), sum(errors) FROM default_traces."%s$service_graph"
                    WHERE _timestamp >= from_unixtime(%s) AND _timestamp < from_unixtime(%s) + INTERVAL '1' DAY GROUP BY 1, 2, 3, 4
                    """.formatted(stream, from, from))) {
                found.merge(
                        new Traces.Edge(
                                (String) row.get(0), (String) row.get(1), (String) row.get(2), (String) row.get(3)),
                        new Traces.Counts((long) row.get(4), (long) row.get(5)),
                        Traces.Counts::plus);
            }
        }
        long millis = running.elapsed().toMillis() / LENGTH.toDays();
        Map<Traces.Edge, Traces.Counts> expected = traces.topology();
        checkState(found.equals(expected), "the service graph differs: %s", Maps.difference(found, expected));
        Traces.Counts total =
                found.values().stream().reduce(Traces.Counts::plus).orElseThrow();
        print(
                "The service graph is the generator's: %d edges, %,d calls, %,d errors. A day took %,d ms",
                found.size(), total.calls(), total.errors(), millis);
    }

    private interface Timed {
        long nanos() throws Exception;
    }

    /** The kinds take turns, and each lookup is of another trace. */
    private void timeLookups(OtlpStore store, Map<String, Traces> streams) throws Exception {
        Map<String, Timed> kinds = new LinkedHashMap<>();
        kinds.put("One row from one split", () -> {
            long start = System.nanoTime();
            checkState(store.query(FLOOR).size() == 1, "one_row has changed");
            return System.nanoTime() - start;
        });
        streams.forEach((stream, traces) -> kinds.put(
                String.format(Locale.ROOT, "Every column of a trace among %,d spans", traces.spans()),
                () -> lookUp(store, stream, traces.trace(random.nextLong(traces.count())))));
        for (Stopwatch warming = Stopwatch.createStarted(); warming.elapsed().toSeconds() < warmUpSeconds; ) {
            for (Timed kind : kinds.values()) {
                kind.nanos();
            }
        }
        ListMultimap<String, Double> millis = LinkedListMultimap.create();
        for (int run = 0; run < runs; run++) {
            for (Map.Entry<String, Timed> kind : kinds.entrySet()) {
                millis.put(kind.getKey(), kind.getValue().nanos() / 1e6);
            }
        }
        double floor =
                Quantiles.median().compute(millis.get(kinds.keySet().iterator().next()));
        print("%n| Query | Median, ms | p90, ms | To the first |%n|---|--:|--:|--:|");
        millis.asMap()
                .forEach((kind, times) -> print(
                        "| %s | %.1f | %.1f | %.2f |",
                        kind,
                        Quantiles.median().compute(times),
                        Quantiles.percentiles().index(90).compute(times),
                        Quantiles.median().compute(times) / floor));
        print("");
    }

    private static long lookUp(OtlpStore store, String stream, Traces.Trace trace) throws SQLException {
        long start = System.nanoTime();
        List<List<Object>> rows =
                store.query("SELECT * FROM default_traces.%s WHERE trace_id = '%s'".formatted(stream, trace.hexId()));
        long nanos = System.nanoTime() - start;
        // The third column is span_id.
        checkState(
                rows.stream()
                        .map(row -> (String) row.get(2))
                        .sorted()
                        .toList()
                        .equals(trace.parts().stream()
                                .map(part -> HexFormat.of().toHexDigits(part.id()))
                                .sorted()
                                .toList()),
                "trace %s is not whole",
                trace.hexId());
        return nanos;
    }

    /** The first half of the rounds is for the JVM's compiler. A round's CPU includes flushing, merging and indexing. */
    private void compareCosts(OtlpStore store, Instant start) throws Exception {
        Traces traces = Traces.ofSpans(3, COST_SPANS, start, Duration.ofHours(1));
        Map<String, List<byte[]>> signals = Maps.transformValues(
                ImmutableMap.<String, Encoder>of("logs", OtlpBodies::logs, "traces", OtlpBodies::spans),
                encoder -> IntStream.range(0, bodyCount(traces))
                        .mapToObj(body -> body(encoder, traces, body))
                        .toList());
        signals = ImmutableMap.copyOf(signals);
        ListMultimap<String, Double> micros = LinkedListMultimap.create();
        String prefix = "cost_" + System.currentTimeMillis() + "_";
        for (int round = 0; round < rounds; round++) {
            for (Map.Entry<String, List<byte[]>> signal : signals.entrySet()) {
                Duration before = store.cpuTime();
                store.load(signal.getKey(), prefix + round, signal.getValue().size(), signal.getValue()::get);
                double each = store.cpuTime().minus(before).toNanos() / 1e3 / traces.spans();
                System.err.printf(Locale.ROOT, "%s: %.2f%n", signal.getKey(), each);
                if (round >= rounds / 2) {
                    micros.put(signal.getKey(), each);
                }
            }
        }
        double log = Quantiles.median().compute(micros.get("logs"));
        print("%n| Signal | Bytes a record | Median CPU a record, µs | To logs |%n|---|--:|--:|--:|");
        signals.forEach((signal, bodies) -> print(
                "| %s | %d | %.2f | %.2f |",
                signal,
                bodies.stream().mapToLong(body -> body.length).sum() / traces.spans(),
                Quantiles.median().compute(micros.get(signal)),
                Quantiles.median().compute(micros.get(signal)) / log));
        print("");
    }

    /** Of a trace in one hour, and of one in two. */
    private void countRequests(OtlpStore store, String stream, Traces traces) throws Exception {
        for (int hours = 1; hours <= 2; hours++) {
            Traces.Trace trace;
            do {
                trace = traces.trace(random.nextLong(traces.count()));
            } while (trace.parts().stream()
                            .map(part -> TimeUnit.NANOSECONDS.toHours(part.startNanos()))
                            .distinct()
                            .count()
                    != hours);
            store.restart();
            lookUp(store, stream, trace);
            print(
                    "A trace in %d hourly file(s), just after a restart: %d requests for %,d bytes",
                    hours, store.metric("o2_disk_cache_misses_total"), store.metric("o2_bucket_read_bytes_total"));
        }
    }

    @FormatMethod
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
