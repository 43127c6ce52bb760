package io.o2lake.cli.admin;

import io.airlift.units.DataSize;
import io.o2lake.catalog.Database;
import io.o2lake.catalog.LakeRow;
import io.o2lake.cli.CommandException;
import io.o2lake.cli.DataFolder;
import io.o2lake.cli.LocalServer;
import io.o2lake.cli.ServerLog;
import io.o2lake.cli.Settings;
import io.o2lake.cli.TablePrinter;
import io.o2lake.lake.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that opens the lake of a data folder: with a running server's settings, or else as a start would. */
abstract class LakeCommand implements Callable<Integer> {
    @Mixin
    DataFolder folder = new DataFolder();

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "Overrides a setting, such as catalog.url or store.url.")
    private Map<String, String> overrides = new HashMap<>();

    /** Returns the exit code. */
    abstract int run(Lake lake) throws IOException;

    /** Whether the command fills an empty catalog, and so may create one. */
    boolean rebuilds() {
        return false;
    }

    @Override
    public final Integer call() throws IOException {
        ServerLog.silenceLibraries();
        Optional<LocalServer> running = LocalServer.running(folder);
        if (rebuilds() && running.isPresent()) {
            throw new CommandException(
                    "A server is running in %s: stop it, and all other nodes, first".formatted(folder.root()));
        }
        Map<String, String> given =
                new HashMap<>(running.map(LocalServer::settings).orElse(Map.of()));
        given.putAll(overrides);
        Settings settings = Settings.load(given);
        if (settings.catalog().getUrl().isEmpty() && !Files.exists(folder.catalog())) {
            if (!rebuilds()) {
                throw new CommandException("%s has no catalog: name the data folder with --data-dir, or set catalog.url"
                        .formatted(folder.root()));
            }
            folder.create();
        }
        try (Database database = settings.openDatabase(folder)) {
            Lake lake = settings.openLake(database, folder);
            if (!rebuilds() && lake.catalog().lake().state() != LakeRow.State.ATTACHED) {
                throw new CommandException(
                        "The catalog belongs to no lake yet: run ./o2 start, ./o2 restore or ./o2 recover");
            }
            return run(lake);
        }
    }

    static void printTable(List<String> header, List<List<String>> rows) throws IOException {
        TablePrinter.print(header, rows, System.out);
    }

    static String size(long bytes) {
        return DataSize.succinctBytes(bytes).toString();
    }

    static String time(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
