package io.o2lake.lake;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.airlift.units.MinDuration;
import jakarta.validation.constraints.NotNull;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

public class LakeConfig {
    private @Nullable String storeUrl;

    private Duration leaseDuration = new Duration(10, TimeUnit.SECONDS);
    private @Nullable DataSize diskReserve;

    public Optional<String> getStoreUrl() {
        return Optional.ofNullable(storeUrl);
    }

    @Config("store.url")
    @ConfigDescription(
            "Where the files lie: a folder, or an s3://, gs:// or abfs:// URL; unset, lake/ in the data folder")
    public LakeConfig setStoreUrl(@Nullable String storeUrl) {
        this.storeUrl = storeUrl;
        return this;
    }

    @NotNull
    @MinDuration("500ms")
    public Duration getLeaseDuration() {
        return leaseDuration;
    }

    @Config("lake.lease-duration")
    @ConfigDescription("How long a node may be silent before others take over its work")
    public LakeConfig setLeaseDuration(Duration leaseDuration) {
        this.leaseDuration = leaseDuration;
        return this;
    }

    public Optional<DataSize> getDiskReserve() {
        return Optional.ofNullable(diskReserve);
    }

    @Config("lake.disk-reserve")
    @ConfigDescription("Free disk below which ingest and merges stop; unset, a twentieth of the disk and at most 1GB")
    public LakeConfig setDiskReserve(@Nullable DataSize diskReserve) {
        this.diskReserve = diskReserve;
        return this;
    }
}
