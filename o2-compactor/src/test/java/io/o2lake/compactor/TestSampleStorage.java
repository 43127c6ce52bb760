package io.o2lake.compactor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import io.airlift.json.JsonCodec;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Watermark;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.ingester.WriteRequest;
import io.o2lake.lake.Lake;
import io.o2lake.lake.cache.CacheConfig;
import io.o2lake.lake.cache.Caches;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.recovery.Check;
import io.o2lake.lake.scan.IngesterUnreachableException;
import io.o2lake.metrics.LakeSeries;
import io.o2lake.metrics.MetricsSnapshot;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.series.Selection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TestSampleStorage extends SampleLake {
    private static final double[] ODD = {
        Double.NaN,
        Samples.staleMarker(),
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        -0.0,
        Double.MIN_VALUE,
        0x1p63,
        -0x1p53,
        0.1 + 0.2
    };
    private static final List<String> TEXTS =
            List.of("a", "A", "b c", "\"q\"\\", "line\n\0", "温度", "\uD83D\uDE00", "\uFF21");

    private final Random random = new Random(8);
    private final Map<Labels, Map<Long, Long>> expected = new HashMap<>();

    /** Series of many shapes over three hours, in requests that are out of order and partly repeated. */
    private List<WriteRequest> randomRequests() {
        List<WriteRequest> requests =
                Stream.generate(WriteRequest::new).limit(12).toList();
        for (int series = 0; series < 200; series++) {
            Map<String, String> labels = new HashMap<>(Map.of(
                    "__name__", List.of("m", "M", "m.total", "温度", "_samples").get(series % 5), "n", "" + series));
            for (int label = random.nextInt(4); label > 0; label--) {
                labels.put(TEXTS.get(random.nextInt(TEXTS.size())), TEXTS.get(random.nextInt(TEXTS.size())));
            }
            DoubleSupplier values = values(series % 7);
            long step = series == 0 ? 400 : random.nextLong(15_000, series < 40 ? MINUTE : 20 * MINUTE);
            long end = start + (series == 0 ? HOUR : 3 * HOUR);
            for (long time = start + random.nextLong(series == 0 ? MINUTE : HOUR);
                    time < end;
                    time += step + random.nextInt(3)) {
                double value = random.nextInt(series % 2 == 0 ? 200 : 4) == 0
                        ? ODD[random.nextInt(ODD.length)]
                        : values.getAsDouble();
                expected.computeIfAbsent(Labels.of(labels), _ -> new HashMap<>())
                        .put(time, Double.doubleToRawLongBits(value));
                for (int copies = random.nextInt(10) == 0 ? 2 : 1; copies > 0; copies--) {
                    requests.get(random.nextInt(requests.size()))
                            .add(labels, WriteRequest.field(2, WriteRequest.sample(time, value)));
                }
            }
        }
        return requests;
    }

    private DoubleSupplier values(int shape) {
        long[] total = {random.nextLong(1L << 44)};
        return switch (shape) {
            case 0 -> () -> (double) (total[0] += random.nextInt(1000)) / 100;
            case 1 -> () -> (double) (total[0] -= random.nextInt(3));
            case 2 -> () -> (double) total[0];
            case 3 -> random::nextDouble;
            case 4 -> () -> (double) (random.nextLong() >> random.nextInt(11, 64));
            case 5 -> () -> random.nextInt(1000) / Math.pow(10, random.nextInt(16));
            default -> () -> 0;
        };
    }

    private void sendAll() throws IOException {
        List<WriteRequest> requests = randomRequests();
        for (int index = 0; index < requests.size(); index++) {
            send(requests.get(index));
            if (index % 4 == 1) {
                lake.flush();
            }
        }
    }

    private void assertRandomSelections() {
        assertThat(read(source(), always())).isEqualTo(expected);
        for (int round = 0; round < 10; round++) {
            List<Matcher> matchers = Stream.generate(this::randomMatcher)
                    .limit(random.nextInt(1, 3))
                    .toList();
            long from = start + random.nextLong(3 * HOUR);
            long to = from + random.nextLong(2 * HOUR);
            Map<Labels, Map<Long, Long>> matching =
                    Maps.filterKeys(expected, labels -> Matcher.allMatch(matchers, labels));
            assertThat(read(source(), new Selection(matchers, from, to)))
                    .as("%s", matchers)
                    .isEqualTo(Map.copyOf(Maps.filterValues(
                            Maps.transformValues(
                                    matching,
                                    samples ->
                                            Map.copyOf(Maps.filterKeys(samples, time -> time >= from && time <= to))),
                            samples -> !samples.isEmpty())));
            Selection always = always(matchers.toArray(Matcher[]::new));
            assertThat(source().labelValues("a", always))
                    .isEqualTo(matching.keySet().stream()
                            .map(labels -> labels.get("a"))
                            .filter(value -> !value.isEmpty())
                            .collect(toSet()));
            assertThat(source().labelNames(always))
                    .isEqualTo(matching.keySet().stream()
                            .flatMap(labels -> labels.toMap().keySet().stream())
                            .collect(toSet()));
        }
    }

    private Matcher randomMatcher() {
        Matcher.Kind kind = List.of(Matcher.Kind.values()).get(random.nextInt(4));
        boolean regex = kind == Matcher.Kind.REGEX || kind == Matcher.Kind.NOT_REGEX;
        List<String> values = regex
                ? List.of("a|A|", "m.*", ".+", "[0-9]*7", "m|温度")
                : List.of("", "m", "7", TEXTS.get(random.nextInt(TEXTS.size())));
        return new Matcher(
                List.of("__name__", "n", "a", "温度").get(random.nextInt(4)),
                kind,
                values.get(random.nextInt(values.size())));
    }

    @Test
    void everySampleComesBackOnceWithItsBits() throws Exception {
        sendAll();
        inEveryState(this::assertRandomSelections);

        assertThat(sampleFiles()).hasSize(3);
        assertThat(storedSamples())
                .isEqualTo(expected.values().stream().mapToLong(Map::size).sum());
        assertThat(new Check(lake.lake(), true).run())
                .isEqualTo(new Check.Outcome(3, storedSamples(), List.of(), List.of()));
    }

    @Test
    void duckDbReadsTheSameSamples() throws Exception {
        sendAll();
        compact();

        Map<Labels, Map<Long, Double>> found = new HashMap<>();
        String files = sampleFiles().stream()
                .map(file -> "'" + lake.path(file.key().dataKey()) + "'")
                .collect(joining(","));
        Map<String, Labels> parsed = new HashMap<>();
        try (Connection duck =
                        DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false;threads=1");
                Statement statement = duck.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT name, labels, time_ms, coalesce(value, digits / 10 ^ scale) FROM read_parquet([%s])"
                                .formatted(files))) {
            while (rows.next()) {
                Labels labels = parsed.computeIfAbsent(
                        rows.getString(2),
                        json -> Labels.of(JsonCodec.mapJsonCodec(String.class, String.class)
                                .fromJson(json)));
                found.computeIfAbsent(labels.with(Labels.NAME, rows.getString(1)), _ -> new HashMap<>())
                        .put(rows.getLong(3), rows.getDouble(4));
            }
        }
        assertThat(found)
                .isEqualTo(Map.copyOf(Maps.transformValues(
                        expected, samples -> Map.copyOf(Maps.transformValues(samples, Double::longBitsToDouble)))));
    }

    @Test
    void ofDifferentValuesForOneTimeTheSameWinsInEveryState() throws Exception {
        send(new WriteRequest()
                .add("a", start, 2)
                .add("b", start, Samples.staleMarker())
                .add("c", start, 1));
        lake.flush();
        send(new WriteRequest().add("a", start, 1).add("b", start, 3).add("c", start, 4));

        inEveryState(() -> assertThat(ask("{__name__=~'.+'}", start))
                .isEqualTo(Map.of("{__name__=\"a\"}", 2.0, "{__name__=\"b\"}", 3.0, "{__name__=\"c\"}", 4.0)));
    }

    @Test
    void fiveThousandNamesMakeOneObjectAFlushAsFiveDo() throws IOException {
        List<Integer> objects = new ArrayList<>();
        for (int names : List.of(5, 5000)) {
            WriteRequest request = new WriteRequest();
            IntStream.range(0, names)
                    .forEach(name -> IntStream.range(0, 3)
                            .forEach(n -> request.add("m" + name + ",n=" + n, start + names, name)));
            send(request);
            lake.flush();
            compactor.cleanUp();
            objects.add(objects().size() + lake.store().list("meta").size());
        }

        assertThat(objects.getLast() - objects.getFirst()).isEqualTo(1);
        assertThat(sampleFiles()).hasSize(2);
        assertThat(names()).hasSize(5000);
        compact();
        assertThat(askOne("sum(m4321)", start + 5000)).isEqualTo(3 * 4321);
        assertThat(askOne("count({n='1'})", start + 5000)).isEqualTo(5000);
    }

    @Test
    void aSnapshotFindsSamplesThatWerePublishedAndMergedSince() throws IOException {
        send(new WriteRequest().add("m", start, 1));
        MetricsSnapshot snapshot = MetricsSnapshot.take(catalog, "default");
        lake.flush();
        send(new WriteRequest().add("m", start + 1, 2));
        compact();
        send(new WriteRequest().add("m", start + 2, 4));
        assertThat(askOne("sum_over_time(m[1m])", start + 2)).isEqualTo(7);

        assertThat(ask(source(snapshot, lake), "sum_over_time(m[1m])", start + 2))
                .containsValue(7.0);
    }

    @Test
    void aQueryDoesNotSeeSamplesThatComeWhileItRuns() {
        send(new WriteRequest().add("m", start, 1));
        LakeSeries running = source();
        assertThat(ask(running, "sum_over_time(m[1m])", start + 1)).containsValue(1.0);
        send(new WriteRequest().add("m", start + 1, 2));

        assertThat(askOne("sum_over_time(m[1m])", start + 1)).isEqualTo(3);
        assertThat(ask(running, "sum_over_time(m[1m])", start + 1)).containsValue(1.0);
    }

    @Test
    void aSilentIngesterFailsTheQueryUnlessItMayBePartial() throws IOException {
        send(new WriteRequest().add("m", start, 1));
        lake.flush();
        send(new WriteRequest().add("m", start + 1, 2));
        MetricsSnapshot snapshot = MetricsSnapshot.take(catalog, "default");
        FreshRows silent = new FreshRows() {
            @Override
            public Reply read(Watermark after, int schemaVersion) throws IOException {
                throw new IOException("refused");
            }

            @Override
            public void publish(Watermark of) throws IOException {
                throw new IOException("refused");
            }
        };

        assertThatThrownBy(() -> ask(source(snapshot, silent), "m", start + 1))
                .hasCauseInstanceOf(IngesterUnreachableException.class)
                .hasMessageContaining("test-ingester");
        LakeSeries partial = new LakeSeries(lake.lake(), silent, snapshot, _ -> true, true);
        assertThat(ask(partial, "m", start + 1)).containsValue(1.0);
        assertThat(partial.missing()).singleElement().asString().contains("test-ingester");
    }

    @Test
    void freshSamplesThatComeInPartsAndAreTooManyToKeepAreAllRead() {
        String wide = "x".repeat(63_000);
        for (int part = 0; part < 16; part++) {
            WriteRequest request = new WriteRequest().add("small", start + part, 1);
            for (int series = 0; series < 100; series++) {
                request.add(
                        Map.of("__name__", "wide", "n", part + "-" + series + wide),
                        WriteRequest.field(2, WriteRequest.sample(start, 1)));
            }
            send(request);
        }
        FreshRows oneBatchAtATime = new FreshRows() {
            @Override
            public Reply read(Watermark after, int schemaVersion) throws IOException {
                Reply all = lake.read(after, schemaVersion);
                return new Reply(
                        all.publishedThrough(),
                        all.heldThrough(),
                        all.batches().stream().limit(1).toList());
            }

            @Override
            public void publish(Watermark of) throws IOException {
                lake.publish(of);
            }
        };

        assertThat(ask(
                        source(MetricsSnapshot.take(catalog, "default"), oneBatchAtATime),
                        "sum_over_time(small[1m])",
                        start + 16))
                .containsValue(16.0);
        assertThat(sampleFiles()).isEmpty();
    }

    @Test
    void aReaderSeesOnlyTheTablesThatTheyMay() throws Exception {
        send(new WriteRequest().add("App.Requests,a=1", start, 1).add("secret,b=1", start, 2));

        inEveryState(() -> {
            LakeSeries limited = new LakeSeries(
                    lake.lake(), lake, MetricsSnapshot.take(catalog, "default"), "app_requests"::equals, false);
            assertThat(limited.series(always())).containsExactly(Labels.of("__name__", "App.Requests", "a", "1"));
            assertThat(limited.labelNames(always())).containsExactlyInAnyOrder("__name__", "a");
            assertThat(limited.labelValues("b", always())).isEmpty();
        });
    }

    @Test
    void damageToAnyByteIsNoticedOrHarmless() throws IOException {
        WriteRequest request = new WriteRequest();
        IntStream.range(0, 40)
                .forEach(index ->
                        request.add("m,n=" + index % 2, start + index, index % 2 == 0 ? index : Math.sqrt(index)));
        send(request);
        lake.flush();
        Map<Labels, Map<Long, Long>> sound = read(source(), always());
        Path file = lake.path(sampleFiles().getFirst().key().dataKey());
        byte[] bytes = Files.readAllBytes(file);
        MetricsSnapshot snapshot = MetricsSnapshot.take(catalog, "default");

        int noticed = 0;
        for (int position = 0; position < bytes.length; position += position < 700 ? 1 : 17) {
            byte[] damaged = bytes.clone();
            damaged[position] ^= (byte) (1 << position % 8);
            Files.write(file, damaged);
            Lake cold = lake.lake().withCaches(Caches.create(new CacheConfig(), Optional.empty()));
            try {
                assertThat(read(new LakeSeries(cold, lake, snapshot, _ -> true, false), always()))
                        .isEqualTo(sound);
            } catch (UncheckedIOException e) {
                assertThat(e).hasCauseInstanceOf(UnreadableDataException.class).hasMessageContaining(".parquet");
                noticed++;
            }
        }
        assertThat(noticed).isGreaterThan(200);
    }

    @Test
    void aDamagedFileIsFoundByTheCheckAndLeftOutOfMerges() throws IOException {
        for (int index = 0; index < 3; index++) {
            send(new WriteRequest().add("m,label=some-long-value", start + index, index));
            lake.flush();
        }
        Path file = lake.path(sampleFiles().getFirst().key().dataKey());
        byte[] bytes = Files.readAllBytes(file);
        bytes[Bytes.indexOf(bytes, "some-long".getBytes(UTF_8))]++;
        Files.write(file, bytes);

        compact();

        assertThat(sampleFiles()).map(LakeFile::records).containsExactlyInAnyOrder(1L, 2L);
        assertThat(new Check(lake.lake(), true).run().faults())
                .singleElement()
                .asString()
                .contains("damaged");
    }
}
