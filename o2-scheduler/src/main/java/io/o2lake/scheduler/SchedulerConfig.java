package io.o2lake.scheduler;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.Duration;
import io.airlift.units.MinDuration;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

public class SchedulerConfig {
    private @Nullable Path rulesFolder;
    private int threads = 16;
    private Duration catchUp = new Duration(15, TimeUnit.MINUTES);
    private Duration queryTimeout = new Duration(5, TimeUnit.MINUTES);
    private Duration retryTime = new Duration(1, TimeUnit.DAYS);
    private String externalUrl = "";

    public Optional<Path> getRulesFolder() {
        return Optional.ofNullable(rulesFolder);
    }

    @Config("scheduler.rules-dir")
    @ConfigDescription("Folder of YAML files with rules, the same on every scheduler; unset, etc/rules")
    public SchedulerConfig setRulesFolder(@Nullable Path rulesFolder) {
        this.rulesFolder = rulesFolder;
        return this;
    }

    @Min(1)
    public int getThreads() {
        return threads;
    }

    @Config("scheduler.threads")
    @ConfigDescription("Rules that one scheduler has under way at once; their SQL still waits in the background group")
    public SchedulerConfig setThreads(int threads) {
        this.threads = threads;
        return this;
    }

    @NotNull
    public Duration getCatchUp() {
        return catchUp;
    }

    @Config("scheduler.catch-up")
    @ConfigDescription("How far back alerts and reports make up for runs that they missed; derived streams always do")
    public SchedulerConfig setCatchUp(Duration catchUp) {
        this.catchUp = catchUp;
        return this;
    }

    @NotNull
    @MinDuration("1s")
    public Duration getQueryTimeout() {
        return queryTimeout;
    }

    @Config("scheduler.query-timeout")
    @ConfigDescription("How long the query of a rule may wait and run")
    public SchedulerConfig setQueryTimeout(Duration queryTimeout) {
        this.queryTimeout = queryTimeout;
        return this;
    }

    @NotNull
    public Duration getRetryTime() {
        return retryTime;
    }

    @Config("scheduler.retry-time")
    @ConfigDescription("How long a notice that its destination does not take is tried again")
    public SchedulerConfig setRetryTime(Duration retryTime) {
        this.retryTime = retryTime;
        return this;
    }

    @NotNull
    public String getExternalUrl() {
        return externalUrl;
    }

    @Config("scheduler.external-url")
    @ConfigDescription("The address at which people open the page, for links in notices")
    public SchedulerConfig setExternalUrl(String externalUrl) {
        this.externalUrl = externalUrl;
        return this;
    }
}
