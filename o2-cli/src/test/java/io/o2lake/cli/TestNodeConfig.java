package io.o2lake.cli;

import static io.airlift.configuration.testing.ConfigAssertions.assertFullMapping;
import static io.airlift.configuration.testing.ConfigAssertions.assertRecordedDefaults;
import static io.airlift.configuration.testing.ConfigAssertions.recordDefaults;

import io.airlift.units.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class TestNodeConfig {
    @Test
    void testDefaults() {
        assertRecordedDefaults(recordDefaults(NodeConfig.class)
                .setAdvertisedHost(null)
                .setHostNames(List.of())
                .setShutdownDelay(Duration.valueOf("0s")));
    }

    @Test
    void testMapping() {
        assertFullMapping(
                Map.of(
                        "node.advertised-host",
                        "node-7.example",
                        "tls.host-names",
                        "a.example, 192.0.2.7",
                        "node.shutdown-delay",
                        "5s"),
                new NodeConfig()
                        .setHostNames(List.of("a.example", "192.0.2.7"))
                        .setShutdownDelay(Duration.valueOf("5s"))
                        .setAdvertisedHost("node-7.example"));
    }
}
