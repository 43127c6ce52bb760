package io.o2lake.bench;

import io.o2lake.bench.store.DuckDbStore;
import io.o2lake.bench.store.Loader;
import io.o2lake.bench.store.MeteredProcess;
import io.o2lake.bench.store.O2Server;
import io.o2lake.bench.store.O2Store;
import io.o2lake.bench.store.OpenSearchStore;
import io.o2lake.bench.store.Peer;
import io.o2lake.bench.store.Store;
import io.o2lake.bench.store.VictoriaLogsStore;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which stores run, and where they are. */
final class StoreOptions {
    @Option(
            names = "--stores",
            split = ",",
            paramLabel = "NAME",
            description = "Any of ${COMPLETION-CANDIDATES} (o2, duckdb, and each peer whose URL is given)")
    List<StoreName> chosen = new ArrayList<>();

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting for o2; may be repeated")
    List<String> settings = new ArrayList<>();

    @Option(names = "--keep-data", description = "Keep o2's data folder and output")
    boolean keepData;

    @Mixin
    VictoriaLogsOptions victoriaLogs = new VictoriaLogsOptions();

    @Option(names = "--opensearch-url", paramLabel = "URL", description = "An empty OpenSearch on loopback")
    @Nullable
    URI openSearchUrl;

    @Option(names = "--opensearch-pid", paramLabel = "PID", description = "Its process id")
    @Nullable
    Long openSearchPid;

    @Option(names = "--opensearch-data", paramLabel = "DIR", description = "Its data folder")
    @Nullable
    Path openSearchData;

    /** Checks the options now, and leaves each store to be opened when its turn comes. */
    Map<StoreName, Callable<Store>> openers(Loader loader) {
        Map<StoreName, Callable<Store>> openers = new EnumMap<>(StoreName.class);
        for (StoreName name : StoreName.values()) {
            if (chosen.isEmpty() ? runsByDefault(name) : chosen.contains(name)) {
                openers.put(name, opener(name, loader));
            }
        }
        return openers;
    }

    private boolean runsByDefault(StoreName name) {
        return switch (name) {
            case O2, DUCKDB -> true;
            case VICTORIALOGS -> victoriaLogs.isGiven();
            case OPENSEARCH -> openSearchUrl != null;
        };
    }

    private Callable<Store> opener(StoreName name, Loader loader) {
        return switch (name) {
            case O2 -> () -> new O2Store(new O2Server.Launch(settings, keepData), loader);
            case VICTORIALOGS -> {
                Peer peer = victoriaLogs.peer();
                yield () -> new VictoriaLogsStore(peer, loader);
            }
            case OPENSEARCH -> {
                Peer peer = peer(name, openSearchUrl, openSearchPid, openSearchData);
                yield () -> new OpenSearchStore(peer, loader);
            }
            case DUCKDB -> () -> new DuckDbStore(loader.dataset());
        };
    }

    static Peer peer(StoreName name, @Nullable URI url, @Nullable Long pid, @Nullable Path dataFolder) {
        if (url == null || pid == null || dataFolder == null) {
            throw new IllegalArgumentException("%1$s needs --%1$s-url, --%1$s-pid and --%1$s-data".formatted(name));
        }
        return new Peer(url, new MeteredProcess(pid), dataFolder);
    }
}
