package io.o2lake.lake.cache;

import io.airlift.configuration.testing.ConfigAssertions;
import io.airlift.units.DataSize;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TestCacheConfig {
    @Test
    void defaults() {
        ConfigAssertions.assertRecordedDefaults(ConfigAssertions.recordDefaults(CacheConfig.class)
                .setIndexSize(DataSize.valueOf("160MB"))
                .setPageSize(DataSize.valueOf("128MB"))
                .setResultSize(DataSize.valueOf("64MB"))
                .setFreshSize(DataSize.valueOf("64MB"))
                .setDiskSize(DataSize.valueOf("10GB")));
    }

    @Test
    void names() {
        ConfigAssertions.assertFullMapping(
                Map.of(
                        "cache.index-size",
                        "1MB",
                        "cache.page-size",
                        "2MB",
                        "cache.result-size",
                        "3MB",
                        "cache.fresh-size",
                        "4MB",
                        "cache.disk-size",
                        "5MB"),
                new CacheConfig()
                        .setIndexSize(DataSize.valueOf("1MB"))
                        .setPageSize(DataSize.valueOf("2MB"))
                        .setResultSize(DataSize.valueOf("3MB"))
                        .setFreshSize(DataSize.valueOf("4MB"))
                        .setDiskSize(DataSize.valueOf("5MB")));
    }
}
