package io.o2lake.cli;

import static io.airlift.configuration.testing.ConfigAssertions.assertFullMapping;
import static io.airlift.configuration.testing.ConfigAssertions.assertRecordedDefaults;
import static io.airlift.configuration.testing.ConfigAssertions.recordDefaults;

import java.util.Map;
import org.junit.jupiter.api.Test;

final class TestNodeConfig {
    @Test
    void testDefaults() {
        assertRecordedDefaults(recordDefaults(NodeConfig.class).setAdvertisedHost(null));
    }

    @Test
    void testMapping() {
        assertFullMapping(
                Map.of("node.advertised-host", "node-7.example"), new NodeConfig().setAdvertisedHost("node-7.example"));
    }
}
