package io.o2lake.lake.cache;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import jakarta.validation.constraints.NotNull;

public class CacheConfig {
    private DataSize indexSize = DataSize.of(160, DataSize.Unit.MEGABYTE);
    private DataSize pageSize = DataSize.of(128, DataSize.Unit.MEGABYTE);
    private DataSize resultSize = DataSize.of(64, DataSize.Unit.MEGABYTE);
    private DataSize freshSize = DataSize.of(64, DataSize.Unit.MEGABYTE);
    private DataSize diskSize = DataSize.of(10, DataSize.Unit.GIGABYTE);

    @NotNull
    public DataSize getIndexSize() {
        return indexSize;
    }

    @Config("cache.index-size")
    @ConfigDescription("Memory for the Parquet footers and sidecars that queries keep open")
    public CacheConfig setIndexSize(DataSize indexSize) {
        this.indexSize = indexSize;
        return this;
    }

    @NotNull
    public DataSize getPageSize() {
        return pageSize;
    }

    @Config("cache.page-size")
    @ConfigDescription("Memory for decoded pages that were read for few of their rows")
    public CacheConfig setPageSize(DataSize pageSize) {
        this.pageSize = pageSize;
        return this;
    }

    @NotNull
    public DataSize getResultSize() {
        return resultSize;
    }

    @Config("cache.result-size")
    @ConfigDescription("Memory for partial aggregates and the rows that searches found")
    public CacheConfig setResultSize(DataSize resultSize) {
        this.resultSize = resultSize;
        return this;
    }

    @NotNull
    public DataSize getFreshSize() {
        return freshSize;
    }

    @Config("cache.fresh-size")
    @ConfigDescription("Memory for indexed copies of rows that are not yet published")
    public CacheConfig setFreshSize(DataSize freshSize) {
        this.freshSize = freshSize;
        return this;
    }

    @NotNull
    public DataSize getDiskSize() {
        return diskSize;
    }

    @Config("cache.disk-size")
    @ConfigDescription(
            "Disk in the data folder for bytes read from a bucket, and at most half of what is free at the start")
    public CacheConfig setDiskSize(DataSize diskSize) {
        this.diskSize = diskSize;
        return this;
    }
}
