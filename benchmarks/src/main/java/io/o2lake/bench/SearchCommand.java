package io.o2lake.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.store.O2Store;
import io.o2lake.bench.suite.Expected;
import io.o2lake.bench.suite.Query;
import io.o2lake.bench.suite.Row;
import io.o2lake.bench.suite.Suite;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "search",
        description =
                "Asks the suite through JDBC, _search and _search_stream in turn, checks the answers and prints the medians.")
final class SearchCommand implements Callable<Integer> {
    private enum Way {
        JDBC,
        SEARCH,
        FIRST_STREAMED_HIT
    }

    @Mixin
    OwnServerOptions server = new OwnServerOptions();

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "How long the suite runs before it is timed (${DEFAULT-VALUE})")
    int warmUpSeconds = 90;

    @Option(names = "--runs", paramLabel = "N", description = "Timed runs of each query (${DEFAULT-VALUE})")
    int runs = 11;

    private final Map<String, ListMultimap<Way, Double>> millis = new LinkedHashMap<>();
    private final List<String> mistakes = new ArrayList<>();

    @Override
    public Integer call() throws Exception {
        Dataset dataset = server.data.dataset();
        List<List<Expected>> rounds = Suite.rounds(dataset, runs);
        try (O2Store store = server.start(dataset)) {
            store.load();
            System.err.println("loaded");
            RandomGenerator random = new SplittableRandom(server.data.seed);
            for (Stopwatch warming = Stopwatch.createStarted();
                    warming.elapsed().toSeconds() < warmUpSeconds; ) {
                for (Query query : Suite.anyRound(dataset, random)) {
                    store.answer(query);
                    store.searchApi().answer(query);
                }
            }
            // Whichever way asks first computes what the others find cached, so they take turns at that.
            List<Way> ways = new ArrayList<>(List.of(Way.values()));
            for (List<Expected> round : rounds) {
                for (Expected expected : round) {
                    for (Way way : ways) {
                        millis.computeIfAbsent(expected.query().name(), _ -> ArrayListMultimap.create())
                                .put(way, time(store, way, expected).toNanos() / 1e6);
                    }
                }
                Collections.rotate(ways, 1);
            }
        }
        System.out.println("| ms | JDBC | _search | First streamed hit |\n|---|--:|--:|--:|");
        millis.forEach((name, times) -> System.out.println(Stream.of(Way.values())
                .map(way ->
                        String.format(Locale.ROOT, "%.1f", Quantiles.median().compute(times.get(way))))
                .collect(joining(" | ", "| " + name + " | ", " |"))));
        mistakes.forEach(mistake -> System.out.println("WRONG: " + mistake));
        return mistakes.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private Duration time(O2Store store, Way way, Expected expected)
            throws IOException, SQLException, InterruptedException {
        if (way == Way.FIRST_STREAMED_HIT) {
            return store.searchApi().timeFirstHit(expected.query());
        }
        Stopwatch running = Stopwatch.createStarted();
        List<Row> answer = way == Way.JDBC
                ? store.answer(expected.query())
                : store.searchApi().answer(expected.query());
        Duration took = running.elapsed();
        expected.findMistake(answer)
                .ifPresent(mistake -> mistakes.add("%s, through %s, for %s".formatted(mistake, way, expected.query())));
        return took;
    }
}
