package io.o2lake.cli.server;

import java.util.Locale;

/** What a process does. Every one serves {@code /healthz}, {@code /metrics} and the streams API. */
enum Role {
    ALL,
    INGESTER,
    COMPACTOR,
    COORDINATOR,
    WORKER,
    GATEWAY,
    SCHEDULER;

    boolean includes(Role part) {
        return this == ALL || this == part;
    }

    /** Itself, or by passing them on. */
    boolean takesRecords() {
        return includes(INGESTER) || this == GATEWAY;
    }

    boolean runsTrino() {
        return includes(COORDINATOR) || includes(WORKER);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
