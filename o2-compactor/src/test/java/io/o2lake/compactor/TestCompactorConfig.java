package io.o2lake.compactor;

import io.airlift.configuration.testing.ConfigAssertions;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TestCompactorConfig {
    @Test
    void defaults() {
        ConfigAssertions.assertRecordedDefaults(ConfigAssertions.recordDefaults(CompactorConfig.class)
                .setTargetSize(DataSize.valueOf("256MB"))
                .setInterval(Duration.valueOf("10s"))
                .setQuietTime(Duration.valueOf("5m"))
                .setDeleteGrace(Duration.valueOf("2h"))
                .setUploadTimeout(Duration.valueOf("1h"))
                .setDownsampleAfter(Duration.valueOf("0d"))
                .setDownsampleInterval(Duration.valueOf("4m")));
    }

    @Test
    void names() {
        ConfigAssertions.assertFullMapping(
                Map.of(
                        "compactor.target-size",
                        "1GB",
                        "compactor.interval",
                        "1s",
                        "compactor.quiet-time",
                        "2s",
                        "compactor.delete-grace",
                        "3s",
                        "compactor.upload-timeout",
                        "4s",
                        "compactor.downsample-after",
                        "30d",
                        "compactor.downsample-interval",
                        "1m"),
                new CompactorConfig()
                        .setTargetSize(DataSize.valueOf("1GB"))
                        .setInterval(Duration.valueOf("1s"))
                        .setQuietTime(Duration.valueOf("2s"))
                        .setDeleteGrace(Duration.valueOf("3s"))
                        .setUploadTimeout(Duration.valueOf("4s"))
                        .setDownsampleAfter(Duration.valueOf("30d"))
                        .setDownsampleInterval(Duration.valueOf("1m")));
    }
}
