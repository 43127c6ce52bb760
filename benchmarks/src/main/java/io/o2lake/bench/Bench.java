package io.o2lake.bench;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Stopwatch;
import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.metrics.MetricsCommand;
import io.o2lake.bench.planning.PlanningCommand;
import io.o2lake.bench.protocols.ProtocolsCommand;
import io.o2lake.bench.shapes.ShapesCommand;
import io.o2lake.bench.store.Loader;
import io.o2lake.bench.store.Store;
import io.o2lake.bench.suite.Expected;
import io.o2lake.bench.suite.Query;
import io.o2lake.bench.suite.Suite;
import io.o2lake.bench.traces.TracesCommand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Progress goes to standard error, and the report to standard output. */
@Command(
        name = "o2 bench",
        sortOptions = false,
        abbreviateSynopsis = true,
        subcommands = {
            GenerateCommand.class,
            PlanningCommand.class,
            ProtocolsCommand.class,
            ColdCommand.class,
            SearchCommand.class,
            ShapesCommand.class,
            TracesCommand.class,
            DashboardsCommand.class,
            RulesCommand.class,
            SoakCommand.class,
            MetricsCommand.class
        },
        description = "Loads the same logs into o2 and its peers, one after another, asks each the same queries,"
                + " checks the answers and prints the ratios.")
public final class Bench implements Callable<Integer> {
    static final int BODY_BYTES = 1_000_000;
    static final int CONNECTIONS = 4;

    @Mixin
    DatasetOptions data = new DatasetOptions();

    @Option(names = "--body-bytes", paramLabel = "N", description = "Size of an ingest request (${DEFAULT-VALUE})")
    int bodyBytes = BODY_BYTES;

    @Option(names = "--connections", paramLabel = "N", description = "Ingest requests at a time (${DEFAULT-VALUE})")
    int connections = CONNECTIONS;

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "How long each store runs the suite before it is timed (${DEFAULT-VALUE})")
    int warmUpSeconds = 90;

    @Option(names = "--runs", paramLabel = "N", description = "Timed runs of each query (${DEFAULT-VALUE})")
    int runs = 11;

    @Option(names = "--skip-queries", description = "Only load")
    boolean skipQueries;

    @Mixin
    StoreOptions stores = new StoreOptions();

    @Option(names = "--help", usageHelp = true, scope = ScopeType.INHERIT, description = "Show this help")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((exception, command, _) -> {
                    boolean badOption = exception instanceof IllegalArgumentException;
                    command.getErr().println(badOption ? exception.getMessage() : exception.toString());
                    return badOption ? ExitCode.USAGE : ExitCode.SOFTWARE;
                })
                .execute(args));
    }

    @Override
    public Integer call() throws IOException {
        checkArgument(runs > 0 && warmUpSeconds >= 0, "--runs must be positive, and --warm-up cannot be negative");
        Dataset dataset = data.dataset();
        Map<StoreName, Callable<Store>> openers = stores.openers(new Loader(dataset, bodyBytes, connections));
        List<List<Expected>> rounds = skipQueries ? List.of() : expectedAnswers(dataset);

        List<StoreResult> results = new ArrayList<>();
        StoreResult uncached = null;
        boolean failed = false;
        for (Map.Entry<StoreName, Callable<Store>> entry : openers.entrySet()) {
            StoreName name = entry.getKey();
            System.err.println(name + ": starting");
            try (Store store = entry.getValue().call()) {
                StoreResult result = measure(name, store, dataset, rounds);
                results.add(result);
                failed |= name == StoreName.O2 && result.hasWrongAnswer();
                if (!rounds.isEmpty() && store.turnOffResultCache()) {
                    uncached = new StoreResult(
                            name,
                            result.load(),
                            QueryResult.measure(store, rounds),
                            store.process().peakResidentBytes());
                    failed |= uncached.hasWrongAnswer();
                }
            } catch (Exception e) {
                // The other stores' figures took minutes, and are still worth having.
                System.err.println(name + ": failed");
                e.printStackTrace(System.err);
                failed = true;
            }
        }
        if (!results.isEmpty()) {
            System.out.print(Report.render(dataset.records(), results));
        }
        if (uncached != null) {
            results.set(0, uncached);
            System.out.print(Report.renderQueries("With o2's result cache off:", results));
        }
        return failed ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private List<List<Expected>> expectedAnswers(Dataset dataset) {
        System.err.println("working out the expected answers");
        return Suite.rounds(dataset, runs);
    }

    private StoreResult measure(StoreName name, Store store, Dataset dataset, List<List<Expected>> rounds)
            throws Exception {
        System.err.println(name + ": loading, process " + store.process().pid());
        LoadCost load = LoadCost.measure(store);
        System.err.println(name + ": loaded in " + load.elapsed().toSeconds() + " s");
        RandomGenerator random = new SplittableRandom(data.seed);
        for (Stopwatch warming = Stopwatch.createStarted();
                !skipQueries && warming.elapsed().toSeconds() < warmUpSeconds; ) {
            for (Query query : Suite.anyRound(dataset, random)) {
                store.answer(query);
            }
        }
        Map<String, QueryResult> queries = QueryResult.measure(store, rounds);
        return new StoreResult(name, load, queries, store.process().peakResidentBytes());
    }
}
