package io.o2lake.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.LimitExceededException;
import io.o2lake.catalog.access.AccessException;
import io.o2lake.cli.admin.AccountCommand;
import io.o2lake.cli.admin.BackupCommand;
import io.o2lake.cli.admin.CheckCommand;
import io.o2lake.cli.admin.NodesCommand;
import io.o2lake.cli.admin.OrgCommand;
import io.o2lake.cli.admin.RecoverCommand;
import io.o2lake.cli.admin.RestoreCommand;
import io.o2lake.cli.admin.RetentionCommand;
import io.o2lake.cli.admin.RetireCommand;
import io.o2lake.cli.admin.RulesCommand;
import io.o2lake.cli.client.ConnectCommand;
import io.o2lake.cli.client.LoadCommand;
import io.o2lake.cli.client.ReadyCommand;
import io.o2lake.cli.client.SqlCommand;
import io.o2lake.cli.demo.DemoCommand;
import io.o2lake.cli.server.StartCommand;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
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
            "  speed-up   Makes a cache of classes, with which the server starts sooner.",
            "  package    Builds the server archive and the plugin for a stock Trino.",
            "  format     Formats the sources."
        },
        mixinStandardHelpOptions = true,
        version = "o2 0.1.0",
        scope = ScopeType.INHERIT,
        showDefaultValues = true,
        subcommands = {
            StartCommand.class,
            LoadCommand.class,
            DemoCommand.class,
            SqlCommand.class,
            ConnectCommand.class,
            ReadyCommand.class,
            OrgCommand.class,
            AccountCommand.User.class,
            AccountCommand.ServiceAccount.class,
            AccountCommand.Token.class,
            RulesCommand.class,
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
        System.exit(run(System.err, arguments));
    }

    /** Returns the exit code. Whatever goes wrong is one line of {@code errors}. */
    static int run(PrintStream errors, String... arguments) {
        CommandLine commands = new CommandLine(new O2())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false);
        commands.getSubcommands()
                .values()
                .forEach(command -> command.getCommandSpec().usageMessage().footer());
        commands.setParameterExceptionHandler((mistake, _) -> {
            errors.println(oneLine("%s (see ./%s --help)"
                    .formatted(
                            mistake.getMessage(),
                            mistake.getCommandLine().getCommandSpec().qualifiedName())));
            return CommandLine.ExitCode.USAGE;
        });
        commands.setExecutionExceptionHandler((failure, _, _) -> {
            errors.println(oneLine(describe(failure)));
            if (Boolean.getBoolean("o2.stack-traces")) {
                failure.printStackTrace(errors);
            }
            return 1;
        });
        return commands.execute(arguments);
    }

    private static String oneLine(String message) {
        return "o2: "
                + Printable.of(message.lines()
                        .map(String::strip)
                        .filter(line -> !line.isEmpty())
                        .collect(joining(" ")));
    }

    private static String describe(Throwable failure) {
        return switch (failure) {
            case NoSuchFileException missing -> missing.getFile() + " does not exist";
            case FileAlreadyExistsException inTheWay -> inTheWay.getFile() + " is a file, where a folder is needed";
            case AccessDeniedException denied -> "Permission to use " + denied.getFile() + " is denied";
            case CommandException _,
                    AccessException _,
                    LimitExceededException _,
                    CatalogException _,
                    IOException _,
                    SQLException _ -> requireNonNullElse(failure.getMessage(), failure.toString());
            case UncheckedIOException wrapper -> describe(requireNonNull(wrapper.getCause()));
            default ->
                "Unexpected %s (O2_JAVA_OPTS=-Do2.stack-traces=true shows where)"
                        .formatted(Throwables.getRootCause(failure));
        };
    }
}
