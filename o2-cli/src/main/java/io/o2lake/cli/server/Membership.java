package io.o2lake.cli.server;

import com.google.common.collect.Comparators;
import io.airlift.log.Logger;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.Nodes;
import io.o2lake.host.TrinoHost;
import io.o2lake.lake.Lake;
import io.o2lake.lake.Periodic;
import java.net.URI;
import java.util.Optional;
import java.util.function.Consumer;

/** Keeps a process in the catalog's list of nodes, and tells a coordinator of the workers there. */
final class Membership implements AutoCloseable {
    private static final Logger log = Logger.get(Membership.class);

    private final Nodes nodes;
    private final Nodes.Node node;
    private final Periodic heartbeat;

    Membership(Lake lake, Nodes.Node node, Optional<Consumer<URI>> onWorker) {
        this.nodes = lake.catalog().nodes();
        this.node = node;
        nodes.join(node, lake.leaseDuration());
        onWorker.ifPresent(this::findWorkers);
        this.heartbeat = new Periodic(
                "heartbeat", Comparators.min(lake.renewalInterval(), TrinoHost.ANNOUNCEMENT_INTERVAL), () -> {
                    nodes.heartbeat(node, lake.leaseDuration());
                    onWorker.ifPresent(this::findWorkers);
                });
    }

    private void findWorkers(Consumer<URI> onWorker) {
        nodes.list().stream()
                .filter(other -> other.alive() && other.node().role().equals(Role.WORKER.toString()))
                .forEach(worker -> onWorker.accept(URI.create(worker.node().trinoUrl())));
    }

    @Override
    public void close() {
        heartbeat.close();
        try {
            nodes.leave(node.id());
        } catch (CatalogException e) {
            log.warn("This node will be listed as silent: %s", e.getMessage());
        }
    }
}
