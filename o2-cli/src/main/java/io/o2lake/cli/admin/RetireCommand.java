package io.o2lake.cli.admin;

import io.o2lake.catalog.Wals;
import io.o2lake.catalog.Watermark;
import io.o2lake.cli.CommandException;
import io.o2lake.lake.Lake;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "retire",
        description =
                "Gives up a lost ingester's unpublished rows, so that queries work again. Shows first what is lost.")
public final class RetireCommand extends LakeCommand {
    @Parameters(
            paramLabel = "INGESTER",
            description = "Its address or its WAL, as ./o2 nodes shows them.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private String ingester = "";

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Override
    int run(Lake lake) throws IOException {
        Wals wals = lake.catalog().wals();
        List<Wals.Status> named = wals.unfinished().stream()
                .filter(wal -> wal.id().equals(ingester) || wal.ingester().equals(ingester))
                .toList();
        List<Wals.Status> lost = named.stream().filter(wal -> !wal.leased()).toList();
        if (lost.isEmpty()) {
            throw new CommandException(
                    named.isEmpty()
                            ? "No unpublished rows belong to %s: ./o2 nodes lists who has some".formatted(ingester)
                            : "%s is up, or was a moment ago: only a silent ingester can be retired"
                                    .formatted(ingester));
        }
        for (Wals.Status wal : lost) {
            System.out.printf(
                    "WAL %s of %s last reported at %s. These rows are lost, and any that it acknowledged after that:%n",
                    wal.id(), wal.ingester(), time(wal.reportedAt()));
            printTable(
                    List.of("stream", "rows", "which"),
                    wals.registered(wal.id()).stream()
                            .map(watermark -> loss(lake, wal, watermark))
                            .toList());
        }
        System.out.println(
                "If its data folder turns up after all, start an ingester on it: the rows are then published, once.");
        if (confirmation.obtain()) {
            for (Wals.Status wal : lost) {
                if (!wals.retire(wal.id())) {
                    throw new CommandException("WAL %s is in use again, and was not retired".formatted(wal.id()));
                }
            }
            System.out.println("Retired " + ingester);
        }
        return 0;
    }

    private static List<String> loss(Lake lake, Wals.Status wal, Watermark watermark) {
        Wals.Backlog backlog = wal.backlogs().get(watermark.streamId());
        return List.of(
                lake.catalog()
                        .streams()
                        .find(watermark.streamId())
                        .orElseThrow()
                        .schema()
                        .name()
                        .toString(),
                backlog == null || backlog.through() <= watermark.publishedThrough()
                        ? "0"
                        : Long.toString(backlog.rows()),
                // A row's number is its time of arrival.
                watermark.publishedThrough() == 0
                        ? "all that this start received"
                        : "received after "
                                + time(Instant.EPOCH.plus(watermark.publishedThrough(), ChronoUnit.MICROS)));
    }
}
