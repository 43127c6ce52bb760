package io.o2lake.compactor;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.airlift.units.MaxDataSize;
import io.airlift.units.MaxDuration;
import io.airlift.units.MinDataSize;
import io.airlift.units.MinDuration;
import jakarta.validation.constraints.NotNull;
import java.util.concurrent.TimeUnit;

public class CompactorConfig {
    private DataSize targetSize = DataSize.of(256, DataSize.Unit.MEGABYTE);
    private Duration interval = new Duration(10, TimeUnit.SECONDS);
    private Duration quietTime = new Duration(5, TimeUnit.MINUTES);
    private Duration deleteGrace = new Duration(2, TimeUnit.HOURS);
    private Duration uploadTimeout = new Duration(1, TimeUnit.HOURS);
    private Duration downsampleAfter = new Duration(0, TimeUnit.DAYS);
    private Duration downsampleInterval = new Duration(4, TimeUnit.MINUTES);

    @NotNull
    @MinDataSize("64kB")
    @MaxDataSize("4GB")
    public DataSize getTargetSize() {
        return targetSize;
    }

    @Config("compactor.target-size")
    @ConfigDescription("Size up to which the files of an hour and partition are merged")
    public CompactorConfig setTargetSize(DataSize targetSize) {
        this.targetSize = targetSize;
        return this;
    }

    @NotNull
    @MinDuration("10ms")
    public Duration getInterval() {
        return interval;
    }

    @Config("compactor.interval")
    @ConfigDescription("How often to look for files to merge, expire or delete; trace ids are indexed every sixth time")
    public CompactorConfig setInterval(Duration interval) {
        this.interval = interval;
        return this;
    }

    @NotNull
    public Duration getQuietTime() {
        return quietTime;
    }

    @Config("compactor.quiet-time")
    @ConfigDescription("How long a past hour must get no new file before it is merged whole")
    public CompactorConfig setQuietTime(Duration quietTime) {
        this.quietTime = quietTime;
        return this;
    }

    @NotNull
    public Duration getDeleteGrace() {
        return deleteGrace;
    }

    @Config("compactor.delete-grace")
    @ConfigDescription("How long replaced and expired files stay readable; keep it above the longest query")
    public CompactorConfig setDeleteGrace(Duration deleteGrace) {
        this.deleteGrace = deleteGrace;
        return this;
    }

    @NotNull
    public Duration getUploadTimeout() {
        return uploadTimeout;
    }

    @Config("compactor.upload-timeout")
    @ConfigDescription("Age at which a file that was never published is deleted; keep it above the longest merge")
    public CompactorConfig setUploadTimeout(Duration uploadTimeout) {
        this.uploadTimeout = uploadTimeout;
        return this;
    }

    @NotNull
    public Duration getDownsampleAfter() {
        return downsampleAfter;
    }

    @Config("compactor.downsample-after")
    @ConfigDescription("Age at which samples of metrics are thinned, for good; 0 keeps them all")
    public CompactorConfig setDownsampleAfter(Duration downsampleAfter) {
        this.downsampleAfter = downsampleAfter;
        return this;
    }

    @NotNull
    @MinDuration("1s")
    @MaxDuration("1h")
    public Duration getDownsampleInterval() {
        return downsampleInterval;
    }

    @Config("compactor.downsample-interval")
    @ConfigDescription("Time between the samples that downsampling keeps; below 5m, queries see no gaps")
    public CompactorConfig setDownsampleInterval(Duration downsampleInterval) {
        this.downsampleInterval = downsampleInterval;
        return this;
    }
}
