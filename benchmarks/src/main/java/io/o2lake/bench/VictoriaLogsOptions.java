package io.o2lake.bench;

import io.o2lake.bench.store.Peer;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a VictoriaLogs runs. */
public final class VictoriaLogsOptions {
    @Option(names = "--victorialogs-url", paramLabel = "URL", description = "An empty VictoriaLogs on loopback")
    @Nullable
    URI url;

    @Option(names = "--victorialogs-pid", paramLabel = "PID", description = "Its process id")
    @Nullable
    Long pid;

    @Option(names = "--victorialogs-data", paramLabel = "DIR", description = "Its data folder")
    @Nullable
    Path dataFolder;

    public boolean isGiven() {
        return url != null;
    }

    public Peer peer() {
        return StoreOptions.peer(StoreName.VICTORIALOGS, url, pid, dataFolder);
    }
}
