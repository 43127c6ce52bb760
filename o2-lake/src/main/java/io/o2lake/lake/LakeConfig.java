package io.o2lake.lake;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import jakarta.validation.constraints.NotNull;

public class LakeConfig {
    private DataSize indexCacheSize = DataSize.of(128, DataSize.Unit.MEGABYTE);

    @NotNull
    public DataSize getIndexCacheSize() {
        return indexCacheSize;
    }

    @Config("lake.index-cache-size")
    @ConfigDescription("Memory for the Parquet footers and sidecars that queries keep open")
    public LakeConfig setIndexCacheSize(DataSize indexCacheSize) {
        this.indexCacheSize = indexCacheSize;
        return this;
    }
}
