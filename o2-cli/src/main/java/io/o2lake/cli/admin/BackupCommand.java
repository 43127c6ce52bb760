package io.o2lake.cli.admin;

import io.o2lake.cli.CommandException;
import io.o2lake.host.PrivateFiles;
import io.o2lake.lake.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Writes the whole catalog to a file, while the lake runs or not.")
public final class BackupCommand extends LakeCommand {
    @Parameters(
            paramLabel = "FILE",
            description =
                    "Replaced once the backup is whole. It holds the cluster's secret and password hashes, so it is owner-only.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private Path file = Path.of("");

    @Override
    int run(Lake lake) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new CommandException("%s is not a file that a backup could replace".formatted(file));
        }
        PrivateFiles.write(file, lake.catalog().backup()::write);
        System.out.printf("Wrote the catalog to %s (%s)%n", file, size(Files.size(file)));
        return 0;
    }
}
