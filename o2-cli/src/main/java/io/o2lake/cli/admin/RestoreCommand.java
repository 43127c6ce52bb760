package io.o2lake.cli.admin;

import io.o2lake.cli.CommandException;
import io.o2lake.lake.Lake;
import io.o2lake.lake.recovery.Recovery;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description =
                "Loads a backup into an empty catalog, and brings it up to date from the store. Stop all nodes first.")
public final class RestoreCommand extends LakeCommand {
    @Parameters(
            paramLabel = "FILE",
            description = "What ./o2 backup wrote.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private Path file = Path.of("");

    @Override
    boolean rebuilds() {
        return true;
    }

    @Override
    int run(Lake lake) throws IOException {
        Recovery.checkUnattached(lake.catalog());
        if (Files.isDirectory(file)) {
            throw new CommandException("%s is a folder, not a backup".formatted(file));
        }
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            lake.catalog().backup().load(in, file.toString());
        }
        RecoverCommand.rebuild(lake);
        System.out.println("Users, tokens and quotas are as in the backup: revoke again whatever was revoked since.");
        return 0;
    }
}
