package io.o2lake.compactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.catalog.CatalogConfig;
import io.o2lake.catalog.Database;
import io.o2lake.catalog.LakeFile;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.parquet.SampleFile;
import io.o2lake.format.samples.MetricId;
import io.o2lake.ingester.TestingLake;
import io.o2lake.ingester.WriteRequest;
import io.o2lake.lake.LakeConfig;
import io.o2lake.lake.recovery.Check;
import io.o2lake.lake.recovery.Recovery;
import io.o2lake.lake.store.ObjectStore;
import io.o2lake.lake.store.ReadStats;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Samples;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TestSampleLifetimes extends SampleLake {
    private static final long DAY = 24 * HOUR;

    private void keep(String table, int days) {
        catalog.streams()
                .update(
                        table(table).id(),
                        stream -> stream.with(stream.settings().withRetentionDays(days)));
    }

    private Set<String> storedNames() throws IOException {
        Set<String> names = new HashSet<>();
        for (LakeFile file : sampleFiles()) {
            try (ObjectStore.Reader data =
                    lake.store().reader(file.key().dataKey(), file.dataBytes(), new ReadStats())) {
                new SampleFile(new DataFile(data))
                        .sections()
                        .forEach(section ->
                                names.add(section.metric().name() + "@" + (start - file.minMicros() / 1000) / DAY));
            }
        }
        return names;
    }

    /** Gives the lake a new catalog, which is rebuilt from the store, and publishes what the WAL has. */
    private void recover() throws IOException {
        compactor.close();
        lake.close();
        lake = new TestingLake(
                folder,
                TestingLake.onlyWhenAsked(),
                new LakeConfig(),
                Database.open(new CatalogConfig(), folder.resolve("new.sqlite")));
        catalog = lake.lake().catalog();
        assertThat(Recovery.run(lake.lake()).notes()).isEmpty();
        lake.start();
        compactor = newCompactor();
    }

    @Test
    void eachNameHasItsOwnRetention() throws IOException {
        WriteRequest request = new WriteRequest();
        for (String name : List.of("Short", "usual", "long")) {
            List.of(0, 10, 20, 40).forEach(days -> request.add(name, start - days * DAY, 1));
        }
        send(request.add("usual", start - 25 * DAY, 1));
        compact();
        List<LakeFile> before = sampleFiles();

        keep("short", 5);
        keep("long", 30);
        keep(MetricId.SAMPLES_STREAM, 15);
        compact();

        Set<String> kept = Set.of("Short@0", "usual@0", "usual@10", "long@0", "long@10", "long@20");
        assertThat(storedNames()).isEqualTo(kept);
        assertThat(sampleFiles()).hasSize(3).contains(before.getFirst());
        assertThat(new WriteRequest()
                        .add("Short", start - 10 * DAY, 1)
                        .add("long", start - 20 * DAY, 1)
                        .sendTo(lake.ingester())
                        .refusals()
                        .described())
                .singleElement()
                .asString()
                .contains("5 days for which Short is kept");
        recover();
        assertThat(storedNames()).isEqualTo(kept);
        assertThat(table("long").settings().retentionDays()).isEqualTo(30);
    }

    @Test
    void aDeletedMetricStaysDeletedWhenItsNameComesBack() throws Exception {
        send(new WriteRequest()
                .add("gone,old=1", start, 1)
                .add("stays", start, 1)
                .add("gone,old=1", start - DAY, 1));
        lake.flush();
        send(new WriteRequest().add("gone,old=2", start, 1));

        lake.delete(table("gone").id());
        assertThat(names()).containsExactly("stays");
        send(new WriteRequest().add("gone,new=1", start, 5));

        Assertion onlyTheNew = () -> {
            assertThat(source().series(always(Matcher.equal(Labels.NAME, "gone"))))
                    .containsExactly(Labels.of(Labels.NAME, "gone", "new", "1"));
            assertThat(table("gone").columns()).containsOnlyKeys("new");
        };
        inEveryState(onlyTheNew);
        assertThat(storedSamples()).isEqualTo(2);
        recover();
        onlyTheNew.check();
        assertThat(storedSamples()).isEqualTo(2);
    }

    @Test
    void aRecoveryFindsTablesAndColumnsInFilesAndInTheWal() throws IOException {
        for (int flush = 0; flush < 3; flush++) {
            send(new WriteRequest()
                    .add("Merged,a" + flush + "=1", start + flush, 1)
                    .add("Merged,a0=1", start, 1));
            lake.flush();
        }
        compact();
        send(new WriteRequest().add("Merged,b=1", start, 1).add("fresh,c=1", start, 1));
        Map<Labels, Map<Long, Long>> before = read(source(), always());
        long freshId = table("fresh").id();

        recover();

        assertThat(read(source(), always())).hasSize(5).isEqualTo(before);
        assertThat(storedSamples()).isEqualTo(5);
        assertThat(table("merged").columns()).containsOnlyKeys("a0", "a1", "a2", "b");
        assertThat(table("fresh").columns()).containsOnlyKeys("c");
        assertThat(table("fresh").id()).isEqualTo(freshId);
        assertThat(new Check(lake.lake(), true).run().faults()).isEmpty();
        lake.delete(table("merged").id());
        assertThat(names()).containsExactly("fresh");
    }

    @Test
    void downsamplingKeepsResetsAndTheBucketsOfAHistogramTogether() throws IOException {
        Random random = new Random(8);
        WriteRequest request = new WriteRequest();
        long common = 0;
        long rare = 0;
        for (int scrape = 0; scrape < 480; scrape++) {
            long time = start + scrape * 15_000L + 7;
            // One restart is between two hours, and after another the rare bucket is as high as it was before.
            boolean restart = scrape == 101 || scrape == 103 || scrape == 240 || scrape == 333;
            common = (restart ? 0 : common) + (restart ? 1 : random.nextInt(2, 9));
            rare = restart ? 0 : rare + (scrape > 350 ? random.nextInt(2) : 0);
            request.add("jobs", time, (double) common)
                    .add("took_bucket,le=1", time, (double) rare)
                    .add("took_bucket,le=+Inf", time, (double) (common + rare))
                    .add("load", time, scrape == 50 ? Samples.staleMarker() : random.nextInt(100))
                    .add(
                            WriteRequest.labels("size"),
                            WriteRequest.field(4, WriteRequest.histogram(time, common, rare)));
        }
        long now = System.currentTimeMillis();
        send(request.add("recent", now - 2, 1).add("recent", now - 1, 1).add("recent", now, 1));
        List<String> queries = List.of(
                "increase(jobs[3h] anchored)",
                "resets(jobs[3h])",
                "increase(took_bucket[3h] anchored)",
                "resets(size[3h])",
                "histogram_count(increase(size[3h] anchored))",
                "load offset 20m",
                "load offset 1h");
        List<Map<String, Double>> before =
                queries.stream().map(query -> ask(query, start + 2 * HOUR)).toList();
        compact();
        long all = storedSamples();

        config.setDownsampleAfter(io.airlift.units.Duration.valueOf("1d"));
        compact();

        assertThat(queries).map(query -> ask(query, start + 2 * HOUR)).isEqualTo(before);
        assertThat(storedSamples()).isLessThan(all / 10);
        assertThat(askOne("count_over_time(recent[1h])", now)).isEqualTo(3);
        assertThat(ask("load", start + 50 * 15_000L + 7)).isEmpty();
        assertThat(read(source(), always(Matcher.equal(Labels.NAME, "took_bucket"))).values().stream()
                        .map(Map::keySet)
                        .distinct())
                .hasSize(1);
        List<LakeFile> thinned = sampleFiles();
        newCompactor().compactAll();
        assertThat(sampleFiles()).isEqualTo(thinned);
    }
}
