package io.o2lake.cli.admin;

import io.o2lake.catalog.Wals;
import io.o2lake.lake.Lake;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "nodes", description = "Lists the cluster's processes, and the WALs that hold unpublished rows.")
public final class NodesCommand extends LakeCommand {
    @Override
    int run(Lake lake) throws IOException {
        printTable(
                List.of("role", "address", "state", "last heard"),
                lake.catalog().nodes().list().stream()
                        .map(status -> List.of(
                                status.node().role(),
                                status.node().url(),
                                status.alive() ? "up" : "silent",
                                time(status.lastHeard())))
                        .toList());
        List<Wals.Status> wals = lake.catalog().wals().unfinished();
        if (!wals.isEmpty()) {
            System.out.println();
            printTable(
                    List.of("WAL", "ingester", "state", "unpublished rows", "as of"),
                    wals.stream()
                            .map(wal -> List.of(
                                    wal.id(),
                                    wal.ingester(),
                                    wal.leased() ? "up" : "silent",
                                    Long.toString(wal.backlogs().values().stream()
                                            .mapToLong(Wals.Backlog::rows)
                                            .sum()),
                                    time(wal.reportedAt())))
                            .toList());
        }
        return 0;
    }
}
