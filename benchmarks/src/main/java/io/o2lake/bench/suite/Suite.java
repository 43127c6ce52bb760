package io.o2lake.bench.suite;

import static io.o2lake.bench.suite.Query.Shape.COUNT;
import static io.o2lake.bench.suite.Query.Shape.NEWEST;
import static io.o2lake.bench.suite.Query.Shape.PERCENTILE_BY_SERVICE;
import static io.o2lake.bench.suite.Query.Shape.PER_MINUTE;
import static io.o2lake.bench.suite.Query.Shape.TOP_PODS;
import static java.util.Objects.requireNonNull;

import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.data.LogRecord;
import io.o2lake.bench.data.SearchWords;
import io.o2lake.bench.suite.Condition.Level;
import io.o2lake.bench.suite.Condition.Prefix;
import io.o2lake.bench.suite.Condition.Substring;
import io.o2lake.bench.suite.Condition.Token;
import io.o2lake.bench.suite.Condition.TraceId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** The queries that an on-call engineer would ask. */
public final class Suite {
    /** How far the bounds move into the data, at each end, over all the rounds. */
    private static final Duration BOUNDS_TRAVEL = Duration.ofMinutes(5);

    private static final int SLOW_MILLIS = 1000;

    private Suite() {}

    /** Returns the rounds in order, each with its expected answers. This takes one pass over the data set. */
    public static List<List<Expected>> rounds(Dataset dataset, int count) {
        // The extra round keeps the last bounds off a whole minute.
        long stepMillis = BOUNDS_TRAVEL.toMillis() / (count + 1) + 1;
        List<List<Expected>> rounds = new ArrayList<>();
        for (int round = 1; round <= count; round++) {
            Instant from = dataset.start().plusMillis(round * stepMillis);
            Instant to = dataset.end().minusMillis(round * stepMillis);
            long tenth = dataset.records() / 10;
            LogRecord traced = tracedFrom(dataset, tenth + 8 * tenth * round / count);
            rounds.add(queries(from, to, traced).stream().map(Expected::of).toList());
        }
        Expected.computeAll(dataset, rounds.stream().flatMap(List::stream).toList());
        return rounds;
    }

    /** With bounds and an id that no other round is likely to have. */
    public static List<Query> anyRound(Dataset dataset, RandomGenerator random) {
        long travelMillis = random.nextLong(BOUNDS_TRAVEL.toMillis());
        return queries(
                dataset.start().plusMillis(travelMillis),
                dataset.end().minusMillis(travelMillis),
                tracedFrom(dataset, random.nextLong(dataset.records() * 9 / 10)));
    }

    /** The panels of a dashboard over the half hour before each time. */
    public static List<List<Expected>> dashboards(Dataset dataset, List<Instant> times) {
        List<List<Expected>> views = times.stream()
                .map(to -> {
                    Instant from = to.minus(Duration.ofMinutes(30));
                    List<Condition> errors = List.of(new Level("error"));
                    return Stream.of(
                                    new Query("count", COUNT, from, to, List.of()),
                                    new Query("newest 100", NEWEST, from, to, List.of()),
                                    new Query("per-minute histogram", PER_MINUTE, from, to, List.of()),
                                    new Query(
                                            "histogram of a token",
                                            PER_MINUTE,
                                            from,
                                            to,
                                            List.of(new Token(SearchWords.FAILURE))),
                                    new Query("top 10 pods by errors", TOP_PODS, from, to, errors),
                                    new Query("p99 by service", PERCENTILE_BY_SERVICE, from, to, List.of()))
                            .map(Expected::of)
                            .toList();
                })
                .toList();
        Expected.computeAll(dataset, views.stream().flatMap(List::stream).toList());
        return views;
    }

    private static List<Query> queries(Instant from, Instant to, LogRecord traced) {
        Condition errors = new Level("error");
        List<Condition> twoTokens = List.of(new Token(SearchWords.FIRST_OF_TWO), new Token(SearchWords.SECOND_OF_TWO));
        List<Condition> failures = List.of(new Token(SearchWords.FAILURE), errors);
        Instant hourBefore = to.minus(Duration.ofHours(1));
        return List.of(
                new Query("count", COUNT, from, to, List.of()),
                new Query("newest 100", NEWEST, from, to, List.of()),
                new Query("rare token", NEWEST, from, to, List.of(new Token(SearchWords.RARE))),
                new Query("common-token count", COUNT, from, to, List.of(new Token(SearchWords.COMMON))),
                new Query("two tokens, newest 100", NEWEST, from, to, twoTokens),
                new Query("prefix count", COUNT, from, to, List.of(new Prefix(SearchWords.PREFIX))),
                new Query("substring count", COUNT, from, to, List.of(new Substring(SearchWords.SUBSTRING))),
                new Query("id lookup", NEWEST, from, to, List.of(new TraceId(requireNonNull(traced.traceId())))),
                new Query("per-minute histogram", PER_MINUTE, from, to, List.of()),
                new Query("histogram, token and level", PER_MINUTE, from, to, failures),
                new Query("top 10 pods by errors", TOP_PODS, from, to, List.of(errors)),
                new Query("p99 by service, one hour", PERCENTILE_BY_SERVICE, hourBefore, to, List.of()),
                new Query(
                        "one pod, newest 100",
                        NEWEST,
                        from,
                        to,
                        List.of(new Condition.FromPod(traced.pod().name()))),
                new Query(
                        "slow requests, newest 100", NEWEST, from, to, List.of(new Condition.SlowerThan(SLOW_MILLIS))),
                new Query(
                        "one service's histogram",
                        PER_MINUTE,
                        from,
                        to,
                        List.of(new Condition.FromService(traced.pod().service().name()))),
                new Query("top 10 pods under a prefix", TOP_PODS, from, to, List.of(new Prefix(SearchWords.PREFIX))));
    }

    private static LogRecord tracedFrom(Dataset dataset, long firstIndex) {
        for (long index = firstIndex; index < dataset.records(); index++) {
            LogRecord record = dataset.record(index);
            if (record.traceId() != null) {
                return record;
            }
        }
        throw new IllegalStateException("no trace id from record " + firstIndex + " on");
    }
}
