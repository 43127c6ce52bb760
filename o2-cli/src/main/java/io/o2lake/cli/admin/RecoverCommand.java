package io.o2lake.cli.admin;

import io.o2lake.cli.Printable;
import io.o2lake.lake.Lake;
import io.o2lake.lake.recovery.Recovery;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
        name = "recover",
        description = "Rebuilds a lost catalog from the store alone, into an empty one. Stop all nodes first.")
public final class RecoverCommand extends LakeCommand {
    @Override
    boolean rebuilds() {
        return true;
    }

    @Override
    int run(Lake lake) throws IOException {
        rebuild(lake);
        System.out.println(
                "The store knows only the organizations that have streams, and no user, token or quota: add those again.");
        return 0;
    }

    static void rebuild(Lake lake) throws IOException {
        Recovery.Outcome outcome = Recovery.run(lake);
        outcome.notes().forEach(note -> System.out.println(Printable.of(note)));
        System.out.printf(
                "The catalog has %s streams, and %s files with %s rows. Start the ingesters first: they publish what their WALs hold.%n",
                outcome.streams(), outcome.files(), outcome.records());
    }
}
