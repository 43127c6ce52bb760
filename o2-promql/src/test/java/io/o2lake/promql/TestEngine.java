package io.o2lake.promql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.promql.QueryException.Kind;
import io.o2lake.promql.Result.Series;
import io.o2lake.promql.script.MemoryStorage;
import io.o2lake.promql.script.Script;
import io.o2lake.promql.script.Scripts;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.series.Selection;
import io.o2lake.promql.series.SeriesCursor;
import io.o2lake.promql.series.SeriesSource;
import io.o2lake.promql.syntax.Parser;
import io.o2lake.promql.syntax.Printer;
import io.o2lake.promql.syntax.Signature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TestEngine {
    private static final int SERIES = 600;
    private static final long HOUR = 3_600_000;
    private static final Engine ENGINE = new Engine(ForkJoinPool.commonPool(), 4);
    private static final MemoryStorage STORAGE = new MemoryStorage(7);

    static {
        Random random = new Random(1);
        for (int i = 0; i < SERIES; i++) {
            Samples samples = new Samples();
            double value = 0;
            for (long time = random.nextInt(60_000); time < HOUR; time += 60_000) {
                value = random.nextInt(30) == 0 ? 0 : value + random.nextDouble() * Math.pow(10, i % 9);
                samples.add(time, random.nextInt(30) == 0 ? Samples.staleMarker() : value);
            }
            STORAGE.load(
                    List.of(new Series(Labels.of(Labels.NAME, "a_total", "id", "" + i, "le", "" + i % 5), samples)));
        }
    }

    private static Result range(Engine engine, String query, SeriesSource source, Limits limits) {
        return engine.execute(Query.range(query, 0, HOUR, 60_000), source, limits);
    }

    private static List<String> bits(Result result) {
        return ((Result.Matrix) result.value())
                .series().stream()
                        .map(series -> series.labels()
                                + Arrays.toString(series.samples().times())
                                + Arrays.toString(series.samples().values()))
                        .toList();
    }

    @Test
    void givesTheSameBitsWhicheverThreadsAreFree() {
        Engine alone = new Engine(_ -> {}, 4);
        for (String query : List.of(
                "sum by (le) (rate(a_total[5m]))",
                "stddev(a_total)",
                "topk by (le) (3, a_total > bool 9)",
                "limitk(5, a_total)")) {
            List<String> expected = bits(range(alone, query, STORAGE, Limits.DEFAULT));
            assertThat(expected).isNotEmpty();
            for (int i = 0; i < 5; i++) {
                assertThat(bits(range(ENGINE, query, STORAGE, Limits.DEFAULT)))
                        .as(query)
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void ratesOfPlainFloatsEqualThoseOfTheGeneralPath() {
        // Start times that say nothing new keep a series off the fast path.
        MemoryStorage general = new MemoryStorage(7);
        for (SeriesSource.Partition partition : STORAGE.select(new Selection(List.of(), 0, HOUR))) {
            for (SeriesCursor cursor = partition.open(); cursor.next(); ) {
                Samples samples = new Samples();
                cursor.read(samples);
                IntStream.range(0, samples.size()).forEach(i -> samples.setStartTime(i, -HOUR));
                general.load(List.of(new Series(cursor.labels(), samples)));
            }
        }
        for (String query : List.of("rate(a_total[5m])", "increase(a_total[2m])", "delta(a_total[10m])")) {
            assertThat(bits(range(ENGINE, query, STORAGE, Limits.DEFAULT)))
                    .hasSize(SERIES)
                    .isEqualTo(bits(range(ENGINE, query, general, Limits.DEFAULT)));
        }
    }

    @Test
    void aggregationsStreamWithinALimitThatTheirInputPasses() {
        Limits small = new Limits(SERIES * 61 / 2, Duration.ofMinutes(1), () -> false);
        Engine engine = new Engine(ForkJoinPool.commonPool(), 2);
        for (String query : List.of(
                "sum by (le) (abs(rate(a_total[5m])) * 2)", "topk(1, a_total)", "max(avg_over_time(a_total[5m:]))")) {
            assertThat(bits(range(engine, query, STORAGE, small))).as(query).isNotEmpty();
        }
        for (String query : List.of(
                "a_total",
                "quantile(0.5, a_total)",
                "sum by (id) (a_total)",
                "sum(a_total / a_total)",
                "count(count_values('v', a_total))",
                "count_over_time(vector(1)[100y:1ms])")) {
            assertFails(() -> range(engine, query, STORAGE, small), Kind.TOO_MANY_SAMPLES);
        }
    }

    @Test
    void moreThreadsDoNotTakeAQueryPastItsLimit() {
        // Every lane meets every group, and could hold a fifth of the limit.
        Limits limits = new Limits(6000, Duration.ofMinutes(1), () -> false);
        assertThat(bits(range(new Engine(ForkJoinPool.commonPool(), 16), "sum by (le) (a_total)", STORAGE, limits)))
                .hasSize(5);
    }

    @Test
    void stopsWhenOutOfTimeOrCancelled() {
        String slow = "quantile_over_time(0.5, vector(time())[1d:1s])[1d:1s]";
        Limits brief = new Limits(50_000_000, Duration.ofMillis(50), () -> false);
        assertFails(() -> ENGINE.execute(Query.instant(slow, 0), STORAGE, brief), Kind.TIMEOUT);

        AtomicInteger asked = new AtomicInteger();
        Limits cancelled = new Limits(50_000_000, Duration.ofMinutes(1), () -> asked.incrementAndGet() > 20);
        assertFails(() -> range(ENGINE, "sum(a_total)", STORAGE, cancelled), Kind.CANCELLED);
        assertThat(asked.get()).isLessThan(SERIES / 10);
    }

    @Test
    void theLargestQueriesFitTheStack() {
        for (String query : List.of(
                "vector(1)" + " or vector(2)".repeat(400),
                "sum(".repeat(98) + "vector(1)" + " * 1".repeat(400) + ")".repeat(98),
                "max_over_time(".repeat(98) + "vector(1)" + "[1m:1m])".repeat(98))) {
            assertThat(bits(range(ENGINE, Printer.pretty(Parser.parse(query)), STORAGE, Limits.DEFAULT)))
                    .singleElement()
                    .asString()
                    .contains("[1.0, ");
        }
        assertFails(() -> Parser.parse("1" + "+1".repeat(401)), Kind.INVALID);
        assertFails(() -> Parser.parse("(".repeat(100_000)), Kind.INVALID);
        assertFails(() -> Parser.parse("-".repeat(100_000) + "1"), Kind.INVALID);
        assertFails(() -> Parser.parse("a{b=~'" + "(".repeat(100_000) + "'}"), Kind.INVALID);
    }

    @Test
    void everyFunctionEvaluates() {
        for (Signature function : Signature.functions()) {
            String query = IntStream.range(0, function.least())
                    .mapToObj(i -> switch (function.parameter(i)) {
                        case SCALAR -> "0.5";
                        case STRING -> "'x'";
                        case VECTOR -> "a_total{id='1'}";
                        case MATRIX -> "a_total{id='1'}[5m]";
                    })
                    .collect(Collectors.joining(", ", function.name() + "(", ")"));
            assertThat(bits(range(ENGINE, query, STORAGE, Limits.DEFAULT)))
                    .as(query)
                    .hasSizeLessThan(2);
        }
    }

    @Test
    void garbledQueriesAreAnsweredOrRefused() throws IOException {
        List<String> queries = new ArrayList<>();
        try (Stream<Path> files = Files.list(Scripts.own())) {
            for (Path file : files.sorted().toList()) {
                Files.readAllLines(file).stream()
                        .filter(line -> line.startsWith("eval"))
                        .forEach(line -> queries.add(line.replaceFirst("eval (instant at|range .*? step) \\S+ ", "")
                                .replaceAll("\\w+_total|used|size|temperature", "a_total")));
            }
        }
        MemoryStorage few = new MemoryStorage(1);
        Script.run(
                "",
                "load 1m\na_total{host='a'} 1 NaN stale Inf {{count:1 buckets:[1]}}x2 3\na_total{host='b'} {{schema:-53 count:1 buckets:[1]}}x3 0x9",
                ENGINE,
                few);
        Random random = new Random(1);
        int answered = 0;
        for (int i = 0; i < 20_000; i++) {
            String first = queries.get(random.nextInt(queries.size()));
            String second = queries.get(random.nextInt(queries.size()));
            String query = first.substring(0, random.nextInt(first.length() + 1))
                    + second.substring(random.nextInt(second.length() + 1));
            try {
                ENGINE.execute(
                        Query.range(query, 0, 600_000, 60_000),
                        few,
                        new Limits(100_000, Duration.ofMinutes(1), () -> false));
                answered++;
            } catch (QueryException _) {
                // Any other exception is a fault of the engine.
            }
        }
        assertThat(answered).isGreaterThan(500);
    }

    private static void assertFails(Runnable action, Kind kind) {
        assertThatThrownBy(action::run)
                .isInstanceOfSatisfying(
                        QueryException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }
}
