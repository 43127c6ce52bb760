package io.o2lake.catalog;

import static io.o2lake.catalog.TestingCatalog.file;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableSet;
import io.o2lake.format.record.ColumnQuota;
import io.o2lake.testing.Concurrently;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TestMetricCatalog extends OnBothDatabases {
    private static final Duration LONG = Duration.ofDays(1);

    private StreamSchema ensure(String table, String... labels) {
        return catalog.metrics()
                .ensure("default", Map.of(table, ImmutableSet.copyOf(labels)))
                .get(table);
    }

    @Test
    void writersOfOneTableAgreeOnItAndLoseNoLabel() throws Exception {
        Set<Long> ids = ConcurrentHashMap.newKeySet();
        Concurrently.run(
                4, writer -> ids.add(ensure("up", "job", "Own.Label" + writer).id()));

        assertThat(ids).hasSize(1);
        assertThat(ensure("up", "_timestamp", "nul\0").columns())
                .containsOnlyKeys("job", "Own.Label0", "Own.Label1", "Own.Label2", "Own.Label3");
        assertThat(ensure(
                                "wide",
                                IntStream.range(0, 1200)
                                        .mapToObj(label -> "l" + label)
                                        .toArray(String[]::new))
                        .columns())
                .hasSize(ColumnQuota.MAX_COLUMNS);
        assertThat(catalog.metrics().count("default")).isEqualTo(2);
    }

    @Test
    void onlyAMetricWithARuleIsDescribedInTheStore() {
        ensure("plain");
        StreamSchema brief = ensure("brief");
        StreamSchema gone = ensure("gone");
        lake.setRetention(brief, 3);
        catalog.streams().delete(gone.id());

        assertThat(catalog.metrics().rules("default"))
                .isEqualTo(new MetricRules(Set.of(gone.id()), Map.of("brief", 3)));
        assertThat(catalog.streams().undescribed())
                .map(record -> record.schema().name().name())
                .containsExactlyInAnyOrder("app", "brief", "gone");
    }

    @Test
    void aFileOfSamplesStaysAsLongAsAnyMetric() {
        StreamSchema samples = catalog.streams().findOrCreate(MetricTables.samples("default"));
        lake.publish(samples, file(samples, lake.daysAgo(10)));
        StreamSchema kept = ensure("kept");
        lake.setRetention(kept, 20);
        lake.setRetention(samples, 5);
        assertThat(catalog.removals().expireByAge()).isZero();
        assertThat(catalog.metrics().sampleStreams()).map(StreamSchema::id).containsExactly(samples.id());

        catalog.streams().delete(kept.id());

        assertThat(catalog.removals().expireByAge()).isEqualTo(1);
    }

    @Test
    void aReplicaIsChosenUntilItIsSilent() {
        MetricTables metrics = catalog.metrics();
        assertThat(metrics.elect("default", "eu", "a", LONG)).isEqualTo("a");
        metrics.forgetSilentClusters();
        assertThat(metrics.elect("default", "eu", "b", LONG)).isEqualTo("a");
        assertThat(metrics.elect("other", "eu", "b", LONG)).isEqualTo("b");
        assertThat(metrics.elect("default", "eu", "b", Duration.ZERO)).isEqualTo("b");
        assertThat(metrics.elect("default", "eu", "a", LONG)).isEqualTo("b");
    }

    @Test
    void theLatestMetadataCounts() {
        MetricTables.Family latest = new MetricTables.Family("up", "gauge", "Whether it is", "");
        catalog.metrics().describe("default", List.of(new MetricTables.Family("up", "counter", "", "")));
        catalog.metrics().describe("default", List.of(latest));

        assertThat(catalog.metrics().families("default")).containsExactly(latest);
        assertThat(catalog.metrics().families("other")).isEmpty();
    }
}
