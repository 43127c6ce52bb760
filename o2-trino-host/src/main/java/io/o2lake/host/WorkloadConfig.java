package io.o2lake.host;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.Min;

/** How many queries a coordinator runs at once. The rest wait their turn. */
public class WorkloadConfig {
    private int interactive = 64;
    private int interactivePerOrganization = 16;
    private int background = 4;
    private int backgroundPerOrganization = 2;
    private int waitingPerOrganization = 1000;

    @Min(1)
    public int getInteractive() {
        return interactive;
    }

    @Config("sql.interactive.max-running")
    @ConfigDescription("Interactive queries that run at once")
    public WorkloadConfig setInteractive(int interactive) {
        this.interactive = interactive;
        return this;
    }

    @Min(1)
    public int getInteractivePerOrganization() {
        return interactivePerOrganization;
    }

    @Config("sql.interactive.max-running-per-organization")
    @ConfigDescription("How many of those one organization may have")
    public WorkloadConfig setInteractivePerOrganization(int interactivePerOrganization) {
        this.interactivePerOrganization = interactivePerOrganization;
        return this;
    }

    @Min(1)
    public int getBackground() {
        return background;
    }

    @Config("sql.background.max-running")
    @ConfigDescription("Inserts, deletes and queries with the client tag background that run at once")
    public WorkloadConfig setBackground(int background) {
        this.background = background;
        return this;
    }

    @Min(1)
    public int getBackgroundPerOrganization() {
        return backgroundPerOrganization;
    }

    @Config("sql.background.max-running-per-organization")
    @ConfigDescription("How many of those one organization may have")
    public WorkloadConfig setBackgroundPerOrganization(int backgroundPerOrganization) {
        this.backgroundPerOrganization = backgroundPerOrganization;
        return this;
    }

    @Min(1)
    public int getWaitingPerOrganization() {
        return waitingPerOrganization;
    }

    @Config("sql.max-waiting-per-organization")
    @ConfigDescription("Queries of each kind that one organization may have waiting; further ones are refused")
    public WorkloadConfig setWaitingPerOrganization(int waitingPerOrganization) {
        this.waitingPerOrganization = waitingPerOrganization;
        return this;
    }
}
