package io.o2lake.ingester;

import static io.airlift.configuration.testing.ConfigAssertions.assertFullMapping;
import static io.airlift.configuration.testing.ConfigAssertions.assertRecordedDefaults;
import static io.airlift.configuration.testing.ConfigAssertions.recordDefaults;

import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TestIngesterConfig {
    @Test
    void defaults() {
        assertRecordedDefaults(recordDefaults(IngesterConfig.class)
                .setMemoryBudget(DataSize.valueOf("512MB"))
                .setFlushSize(DataSize.valueOf("128MB"))
                .setFlushAge(Duration.valueOf("1m"))
                .setMaxActiveSeries(2_000_000)
                .setReplicaTimeout(Duration.valueOf("30s")));
    }

    @Test
    void mapping() {
        assertFullMapping(
                Map.of(
                        "ingester.memory-budget",
                        "2GB",
                        "ingester.flush-size",
                        "16MB",
                        "ingester.flush-age",
                        "5s",
                        "ingester.max-active-series",
                        "10",
                        "ingester.replica-timeout",
                        "2m"),
                new IngesterConfig()
                        .setMemoryBudget(DataSize.valueOf("2GB"))
                        .setFlushSize(DataSize.valueOf("16MB"))
                        .setFlushAge(Duration.valueOf("5s"))
                        .setMaxActiveSeries(10)
                        .setReplicaTimeout(Duration.valueOf("2m")));
    }
}
