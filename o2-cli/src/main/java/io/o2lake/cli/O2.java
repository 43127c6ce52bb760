package io.o2lake.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import io.o2lake.catalog.CatalogException;
import io.o2lake.cli.admin.BackupCommand;
import io.o2lake.cli.admin.CheckCommand;
import io.o2lake.cli.admin.NodesCommand;
import io.o2lake.cli.admin.RecoverCommand;
import io.o2lake.cli.admin.RestoreCommand;
import io.o2lake.cli.admin.RetentionCommand;
import io.o2lake.cli.admin.RetireCommand;
import io.o2lake.cli.client.LoadCommand;
import io.o2lake.cli.client.SqlCommand;
import io.o2lake.cli.server.StartCommand;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

@Command(
        name = "o2",
        description = "An observability lake: logs in Parquet and Lucene, queried through Trino.",
        footer = {
            "  test       Runs every check and test.",
            "  bench      Measures ingest and queries beside other stores.",
            "  format     Formats the sources."
        },
        mixinStandardHelpOptions = true,
        version = "o2 0.1.0",
        scope = ScopeType.INHERIT,
        showDefaultValues = true,
        subcommands = {
            StartCommand.class,
            LoadCommand.class,
            SqlCommand.class,
            RetentionCommand.class,
            NodesCommand.class,
            RetireCommand.class,
            CheckCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            RecoverCommand.class
        })
public final class O2 {
    private O2() {}

    public static void main(String[] arguments) {
        // The server's logging takes over the standard streams.
        PrintStream errors = System.err;
        CommandLine commands = new CommandLine(new O2())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false);
        commands.getSubcommands()
                .values()
                .forEach(command -> command.getCommandSpec().usageMessage().footer());
        commands.setExecutionExceptionHandler((failure, _, _) -> {
            errors.println("o2: " + describe(failure));
            return 1;
        });
        System.exit(commands.execute(arguments));
    }

    private static String describe(Exception failure) {
        return switch (failure) {
            case NoSuchFileException missing -> missing.getFile() + " does not exist";
            case AccessDeniedException denied -> "Permission to use " + denied.getFile() + " is denied";
            case CommandException _, CatalogException _, IOException _, SQLException _ ->
                requireNonNullElse(failure.getMessage(), failure.toString());
            default -> Throwables.getStackTraceAsString(failure);
        };
    }
}
