package io.o2lake.bench.protocols;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.o2lake.bench.VictoriaLogsOptions;
import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.store.O2Server;
import io.o2lake.bench.store.Peer;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import okhttp3.Headers;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "protocols",
        sortOptions = false,
        description =
                "Sends the same records by every protocol, in large bodies and in small ones, and prints the server's"
                        + " CPU time for each record beside that of _multi and of VictoriaLogs.")
public final class ProtocolsCommand implements Callable<Integer> {
    private static final int LARGE_BODY_BYTES = 1_000_000;
    private static final int SMALL_BODY_RECORDS = 10;
    // Those queries would run beside the first rounds.
    private static final List<String> SETTINGS = List.of("sql.warm-up-rounds=0");

    @Option(
            names = "--records",
            paramLabel = "N",
            description = "Records of a run with large bodies (${DEFAULT-VALUE})")
    int records = 120_000;

    @Option(
            names = "--small-records",
            paramLabel = "N",
            description = "Records of a run with small bodies (${DEFAULT-VALUE})")
    int smallRecords = 40_000;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Runs of each protocol, of which the cheapest counts (${DEFAULT-VALUE})")
    int rounds = 4;

    @Option(
            names = "--warm-ups",
            paramLabel = "N",
            description = "Runs before those, for o2's compiler (${DEFAULT-VALUE})")
    int warmUps = 4;

    @Option(
            names = "--protocols",
            split = ",",
            paramLabel = "NAME",
            description = "Any of ${COMPLETION-CANDIDATES} (all)")
    Set<Protocol> protocols = EnumSet.noneOf(Protocol.class);

    @Mixin
    VictoriaLogsOptions victoriaLogs = new VictoriaLogsOptions();

    private record Load(String title, List<List<Sample>> batches, int connections) {
        long records() {
            return batches.stream().mapToLong(List::size).sum();
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        checkArgument(
                rounds > 0 && smallRecords > 0 && smallRecords <= records,
                "--rounds must be positive, and --small-records from 1 to --records");
        Optional<Target> peer = peer();
        List<Sample> samples = Sample.all(new Dataset(1, records, Instant.now().truncatedTo(ChronoUnit.HOURS), null));
        int perLargeBody = (int) (LARGE_BODY_BYTES
                / samples.stream()
                        .mapToInt(sample -> sample.line().length)
                        .average()
                        .orElseThrow());
        List<Load> loads = List.of(
                new Load(
                        "The records of 1 MB of JSON in each body, on 4 connections",
                        Lists.partition(samples, perLargeBody),
                        4),
                new Load(
                        "10 records in each body, on 64 connections",
                        Lists.partition(samples.subList(0, smallRecords), SMALL_BODY_RECORDS),
                        64));
        try (O2Server server = O2Server.start(new O2Server.Launch(SETTINGS, false))) {
            Target o2 = new Target(Target.Api.O2, server.url(), Headers.of(server.headers()), server.process());
            for (Load load : loads) {
                Map<Protocol, List<byte[]>> bodies = encode(load);
                measure("o2, warming up", o2, load, bodies, warmUps);
                print(
                        load,
                        measure("o2", o2, load, bodies, rounds),
                        peer.isPresent() ? measure("victorialogs", peer.get(), load, bodies, rounds) : Map.of());
            }
            o2.checkAllStored();
            if (peer.isPresent()) {
                peer.get().checkAllStored();
            }
        }
        return ExitCode.OK;
    }

    private Optional<Target> peer() {
        if (!victoriaLogs.isGiven()) {
            return Optional.empty();
        }
        Peer peer = victoriaLogs.peer();
        return Optional.of(new Target(Target.Api.VICTORIA_LOGS, peer.url(), Headers.of(), peer.process()));
    }

    private Map<Protocol, List<byte[]>> encode(Load load) throws IOException {
        Map<Protocol, List<byte[]>> bodies = new EnumMap<>(Protocol.class);
        for (Protocol protocol : Protocol.values()) {
            if (protocols.isEmpty() || protocols.contains(protocol) || protocol == Protocol.MULTI) {
                List<byte[]> encoded = new ArrayList<>();
                for (List<Sample> batch : load.batches()) {
                    encoded.add(protocol.encoder.encode(batch));
                }
                bodies.put(protocol, encoded);
            }
        }
        return bodies;
    }

    /** Microseconds for each record. The protocols take turns, and the cheapest run has the least compiling and merging in it. */
    private static Map<Protocol, Double> measure(
            String name, Target target, Load load, Map<Protocol, List<byte[]>> bodies, int rounds)
            throws IOException, InterruptedException, ExecutionException {
        Map<Protocol, Double> costs = new EnumMap<>(Protocol.class);
        for (int round = 1; round <= rounds; round++) {
            StringBuilder progress = new StringBuilder(name + ":");
            for (Map.Entry<Protocol, List<byte[]>> each : bodies.entrySet()) {
                if (target.speaks(each.getKey())) {
                    double micros = target.load(each.getKey(), each.getValue(), load.records(), load.connections())
                                    .toNanos()
                            / 1e3
                            / load.records();
                    costs.merge(each.getKey(), micros, Math::min);
                    progress.append(String.format(Locale.ROOT, " %.1f", micros));
                }
            }
            System.err.println(progress);
        }
        return costs;
    }

    private static void print(Load load, Map<Protocol, Double> o2, Map<Protocol, Double> peer) {
        System.out.printf("%s, in microseconds of CPU for each record:%n%n", load.title());
        System.out.println("| Protocol | o2 | To _multi | VictoriaLogs | To VictoriaLogs |\n|---|--:|--:|--:|--:|");
        o2.forEach((protocol, micros) -> {
            Double theirs = peer.get(protocol);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.1f | %.2f | %s |%n",
                    protocol.title,
                    micros,
                    micros / requireNonNull(o2.get(Protocol.MULTI)),
                    theirs == null ? "|" : String.format(Locale.ROOT, "%.1f | %.2f", theirs, micros / theirs));
        });
        System.out.println();
    }
}
