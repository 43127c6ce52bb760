package io.o2lake.bench.shapes;

import static java.util.Objects.requireNonNull;

import io.o2lake.bench.VictoriaLogsOptions;
import io.o2lake.bench.store.LogStreams;
import io.o2lake.bench.store.O2Server;
import io.o2lake.bench.store.O2Streams;
import io.o2lake.bench.store.Peer;
import io.o2lake.bench.store.VictoriaLogsStreams;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "shapes",
        sortOptions = false,
        description = "Stores and queries unusual inputs at a small size and at ten times that, and prints how the cost"
                + " grows and how far it is from that of VictoriaLogs, or from a floor.")
public final class ShapesCommand implements Callable<Integer> {
    private static final int GROWTH = 10;

    @Option(names = "--shapes", split = ",", paramLabel = "NAME", description = "Any of ${COMPLETION-CANDIDATES} (all)")
    Set<Shape> shapes = EnumSet.noneOf(Shape.class);

    @Mixin
    VictoriaLogsOptions victoriaLogs = new VictoriaLogsOptions();

    @Override
    public Integer call() throws Exception {
        Optional<Peer> peer = victoriaLogs.isGiven() ? Optional.of(victoriaLogs.peer()) : Optional.empty();
        // Those queries would run beside the first shapes.
        try (O2Server server = O2Server.start(new O2Server.Launch(List.of("sql.warm-up-rounds=0"), false));
                O2Streams o2 = new O2Streams(server)) {
            System.err.println("o2 is process " + server.process().pid());
            System.out.println("| Input | Step | Time, ms | Growth | Distance | CPU, ms | Growth | Distance |");
            System.out.println("|---|---|" + "--:|".repeat(6));
            for (Shape shape : shapes.isEmpty() ? EnumSet.allOf(Shape.class) : EnumSet.copyOf(shapes)) {
                measure(shape, o2, peer);
            }
        }
        return ExitCode.OK;
    }

    private static void measure(Shape shape, O2Streams o2, Optional<Peer> peer) throws Exception {
        Trial smallTrial = new Trial(shape, shape.smallRecords);
        Trial largeTrial = new Trial(shape, GROWTH * shape.smallRecords);
        // For the compiler.
        largeTrial.runWhole(o2);
        Map<String, Cost> small = smallTrial.runWhole(o2);
        Map<String, Cost> large = largeTrial.runWhole(o2);
        Map<String, Cost> references = peer.isPresent() ? references(largeTrial, peer.get()) : new HashMap<>();
        // Every file has one of the erased rows, and so is written anew.
        references.put(Trial.DELETE, large.get(Trial.STORING));
        large.forEach((step, cost) -> print(shape, step, requireNonNull(small.get(step)), cost, references.get(step)));
        if (shape == Shape.PLAIN) {
            print(shape, "start after `kill -9`", smallTrial.replay(o2), largeTrial.replay(o2), Cost.of(o2, o2::crash));
        }
    }

    private static Map<String, Cost> references(Trial trial, Peer peer) throws Exception {
        try (LogStreams victoriaLogs = new VictoriaLogsStreams(peer)) {
            Map<String, Cost> costs = trial.run(victoriaLogs);
            // It divides this work otherwise, and most of its last step is a wait for a timer.
            costs.remove(Trial.FLUSH);
            Duration waited = requireNonNull(costs.remove(Trial.COMPACTION)).time();
            costs.computeIfPresent(
                    Trial.STORING, (_, all) -> new Cost(all.time().minus(waited), all.cpu()));
            costs.put(Trial.JDBC, costs.get(Trial.EXPORT));
            costs.put(Trial.LOAD, costs.get(Trial.INGEST));
            return costs;
        }
    }

    private static void print(Shape shape, String step, Cost small, Cost large, @Nullable Cost reference) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %,d | %s | %s | %,d | %s | %s |%n",
                shape.title,
                step,
                large.time().toMillis(),
                ratio(large.time(), small.time()),
                reference == null ? "" : ratio(large.time(), reference.time()),
                large.cpu().toMillis(),
                ratio(large.cpu(), small.cpu()),
                reference == null ? "" : ratio(large.cpu(), reference.cpu()));
    }

    /** Empty where CPU time, which comes in steps of 10 ms, shows none. */
    private static String ratio(Duration one, Duration other) {
        return other.isZero() ? "" : String.format(Locale.ROOT, "%.1f", (double) one.toNanos() / other.toNanos());
    }
}
