package io.o2lake.cli;

import static io.airlift.configuration.testing.ConfigAssertions.assertFullMapping;
import static io.airlift.configuration.testing.ConfigAssertions.assertRecordedDefaults;
import static io.airlift.configuration.testing.ConfigAssertions.recordDefaults;

import io.o2lake.host.WorkloadConfig;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class TestWorkloadConfig {
    @Test
    void testDefaults() {
        assertRecordedDefaults(recordDefaults(WorkloadConfig.class)
                .setInteractive(64)
                .setInteractivePerOrganization(16)
                .setBackground(4)
                .setBackgroundPerOrganization(2)
                .setWaitingPerOrganization(1000));
    }

    @Test
    void testMapping() {
        assertFullMapping(
                Map.of(
                        "sql.interactive.max-running",
                        "5",
                        "sql.interactive.max-running-per-organization",
                        "6",
                        "sql.background.max-running",
                        "7",
                        "sql.background.max-running-per-organization",
                        "8",
                        "sql.max-waiting-per-organization",
                        "9"),
                new WorkloadConfig()
                        .setInteractive(5)
                        .setInteractivePerOrganization(6)
                        .setBackground(7)
                        .setBackgroundPerOrganization(8)
                        .setWaitingPerOrganization(9));
    }
}
