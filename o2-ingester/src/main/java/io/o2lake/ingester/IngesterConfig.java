package io.o2lake.ingester;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.airlift.units.MaxDataSize;
import io.airlift.units.MinDataSize;
import io.airlift.units.MinDuration;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.concurrent.TimeUnit;

public class IngesterConfig {
    private DataSize memoryBudget = DataSize.of(512, DataSize.Unit.MEGABYTE);
    private DataSize flushSize = DataSize.of(128, DataSize.Unit.MEGABYTE);
    private Duration flushAge = new Duration(1, TimeUnit.MINUTES);
    private int maxActiveSeries = 2_000_000;
    private Duration replicaTimeout = new Duration(30, TimeUnit.SECONDS);

    @NotNull
    @MinDataSize("1MB")
    @MaxDataSize("64GB")
    public DataSize getMemoryBudget() {
        return memoryBudget;
    }

    @Config("ingester.memory-budget")
    @ConfigDescription("Memory for request bodies and unpublished rows; when it is spent, requests get 503")
    public IngesterConfig setMemoryBudget(DataSize memoryBudget) {
        this.memoryBudget = memoryBudget;
        return this;
    }

    @NotNull
    @MinDataSize("1kB")
    @MaxDataSize("512MB")
    public DataSize getFlushSize() {
        return flushSize;
    }

    @Config("ingester.flush-size")
    @ConfigDescription(
            "Uncompressed size at which a stream's rows are published; 131,072 rows are published at any size")
    public IngesterConfig setFlushSize(DataSize flushSize) {
        this.flushSize = flushSize;
        return this;
    }

    @NotNull
    @MinDuration("100ms")
    public Duration getFlushAge() {
        return flushAge;
    }

    @Config("ingester.flush-age")
    @ConfigDescription("How long rows wait at most to be published; queries see them at once all the same")
    public IngesterConfig setFlushAge(Duration flushAge) {
        this.flushAge = flushAge;
        return this;
    }

    @Min(1)
    public int getMaxActiveSeries() {
        return maxActiveSeries;
    }

    @Config("ingester.max-active-series")
    @ConfigDescription(
            "Series of one organization that an ingester takes samples of within 10 to 20 minutes; new ones past it are refused")
    public IngesterConfig setMaxActiveSeries(int maxActiveSeries) {
        this.maxActiveSeries = maxActiveSeries;
        return this;
    }

    @NotNull
    @MinDuration("100ms")
    public Duration getReplicaTimeout() {
        return replicaTimeout;
    }

    @Config("ingester.replica-timeout")
    @ConfigDescription(
            "How long the chosen replica of a Prometheus pair may be silent before the other is chosen; keep it above half the scrape interval")
    public IngesterConfig setReplicaTimeout(Duration replicaTimeout) {
        this.replicaTimeout = replicaTimeout;
        return this;
    }
}
