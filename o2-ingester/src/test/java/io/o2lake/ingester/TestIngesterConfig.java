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
                .setFlushAge(Duration.valueOf("1m")));
    }

    @Test
    void mapping() {
        assertFullMapping(
                Map.of("ingester.memory-budget", "2GB", "ingester.flush-size", "16MB", "ingester.flush-age", "5s"),
                new IngesterConfig()
                        .setMemoryBudget(DataSize.valueOf("2GB"))
                        .setFlushSize(DataSize.valueOf("16MB"))
                        .setFlushAge(Duration.valueOf("5s")));
    }
}
