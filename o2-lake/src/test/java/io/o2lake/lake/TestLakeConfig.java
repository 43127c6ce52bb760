package io.o2lake.lake;

import io.airlift.configuration.testing.ConfigAssertions;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TestLakeConfig {
    @Test
    void defaults() {
        ConfigAssertions.assertRecordedDefaults(ConfigAssertions.recordDefaults(LakeConfig.class)
                .setStoreUrl(null)
                .setLeaseDuration(Duration.valueOf("10s"))
                .setDiskReserve(null));
    }

    @Test
    void names() {
        ConfigAssertions.assertFullMapping(
                Map.of("store.url", "s3://bucket/lake", "lake.lease-duration", "1m", "lake.disk-reserve", "5GB"),
                new LakeConfig()
                        .setStoreUrl("s3://bucket/lake")
                        .setLeaseDuration(Duration.valueOf("1m"))
                        .setDiskReserve(DataSize.valueOf("5GB")));
    }
}
