package io.o2lake.gateway.prometheus;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.airlift.units.MaxDuration;
import io.airlift.units.MinDataSize;
import io.airlift.units.MinDuration;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.concurrent.TimeUnit;

public class PromqlConfig {
    private long maxSamples = 25_000_000;
    private DataSize memoryBudget = DataSize.of(384, DataSize.Unit.MEGABYTE);
    private Duration timeout = new Duration(2, TimeUnit.MINUTES);
    private int maxConcurrentQueries = 20;

    @Min(1000)
    public long getMaxSamples() {
        return maxSamples;
    }

    @Config("promql.max-samples")
    @ConfigDescription("Samples that one PromQL query may hold at once, at 8 bytes each")
    public PromqlConfig setMaxSamples(long maxSamples) {
        this.maxSamples = maxSamples;
        return this;
    }

    @NotNull
    @MinDataSize("1MB")
    public DataSize getMemoryBudget() {
        return memoryBudget;
    }

    @Config("promql.memory-budget")
    @ConfigDescription("Memory for the samples of all queries to the Prometheus API; when it is spent, they get 503")
    public PromqlConfig setMemoryBudget(DataSize memoryBudget) {
        this.memoryBudget = memoryBudget;
        return this;
    }

    @NotNull
    @MinDuration("1s")
    @MaxDuration("1h")
    public Duration getTimeout() {
        return timeout;
    }

    @Config("promql.timeout")
    @ConfigDescription("How long a query to the Prometheus API may wait and run")
    public PromqlConfig setTimeout(Duration timeout) {
        this.timeout = timeout;
        return this;
    }

    @Min(1)
    public int getMaxConcurrentQueries() {
        return maxConcurrentQueries;
    }

    @Config("promql.max-concurrent-queries")
    @ConfigDescription("Queries to the Prometheus API that run at once; the others wait")
    public PromqlConfig setMaxConcurrentQueries(int maxConcurrentQueries) {
        this.maxConcurrentQueries = maxConcurrentQueries;
        return this;
    }
}
