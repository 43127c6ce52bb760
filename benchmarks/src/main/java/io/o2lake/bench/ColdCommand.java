package io.o2lake.bench;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.store.O2Store;
import io.o2lake.bench.suite.Expected;
import io.o2lake.bench.suite.Suite;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
        name = "cold",
        description = "Loads a bucket, and prints what each search fetches from it just after a restart.")
final class ColdCommand implements Callable<Integer> {
    private static final Set<String> SEARCHES = Set.of("rare token", "id lookup", "prefix count", "newest 100");

    @Mixin
    OwnServerOptions server = new OwnServerOptions();

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        checkArgument(
                server.settings.stream().anyMatch(setting -> setting.matches("store\\.url=\\w+://.*")),
                "name an empty place in a bucket with --set store.url=…");
        server.settings.add("sql.warm-up-rounds=0");
        Dataset dataset = server.data.dataset();
        List<Expected> searches = Suite.rounds(dataset, 1).getFirst().stream()
                .filter(expected -> SEARCHES.contains(expected.query().name()))
                .toList();
        try (O2Store store = server.start(dataset)) {
            store.load();
            long streamBytes = store.streamBytes();
            System.out.printf(Locale.ROOT, "%,d records in %,d bytes%n", dataset.records(), streamBytes);
            for (Expected search : searches) {
                store.restart();
                Optional<String> mistake = search.findMistake(store.answer(search.query()));
                checkState(mistake.isEmpty(), "%s: %s", search.query(), mistake);
                long bytes = store.metric("o2_bucket_read_bytes_total");
                System.out.printf(
                        Locale.ROOT,
                        "%s: %,d bytes (%.2f%%) in %d requests%n",
                        search.query().name(),
                        bytes,
                        100.0 * bytes / streamBytes,
                        store.metric("o2_disk_cache_misses_total"));
            }
        }
        return ExitCode.OK;
    }
}
