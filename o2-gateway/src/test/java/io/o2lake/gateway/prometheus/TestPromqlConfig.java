package io.o2lake.gateway.prometheus;

import static io.airlift.configuration.testing.ConfigAssertions.assertFullMapping;
import static io.airlift.configuration.testing.ConfigAssertions.assertRecordedDefaults;
import static io.airlift.configuration.testing.ConfigAssertions.recordDefaults;

import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class TestPromqlConfig {
    @Test
    void testDefaults() {
        assertRecordedDefaults(recordDefaults(PromqlConfig.class)
                .setMaxSamples(25_000_000)
                .setMemoryBudget(DataSize.valueOf("384MB"))
                .setTimeout(Duration.valueOf("2m"))
                .setMaxConcurrentQueries(20));
    }

    @Test
    void testMapping() {
        assertFullMapping(
                Map.of(
                        "promql.max-samples",
                        "5000",
                        "promql.memory-budget",
                        "2GB",
                        "promql.timeout",
                        "9s",
                        "promql.max-concurrent-queries",
                        "3"),
                new PromqlConfig()
                        .setMaxSamples(5000)
                        .setMemoryBudget(DataSize.valueOf("2GB"))
                        .setTimeout(Duration.valueOf("9s"))
                        .setMaxConcurrentQueries(3));
    }
}
