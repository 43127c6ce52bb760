package io.o2lake.scheduler.write;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Lists;
import io.airlift.log.Logger;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.MetricTables;
import io.o2lake.catalog.Rules;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.access.Principal;
import io.o2lake.ingester.IngesterConfig;
import io.o2lake.ingester.samples.KnownMetrics;
import io.o2lake.lake.Lake;
import io.o2lake.lake.publish.Insertion;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** Publishes the samples of many rules together, as a file for each would be a thousand a minute. Safe for many threads. */
public final class SampleOutput {
    public static final Duration INTERVAL = Duration.ofSeconds(2);

    private static final int MAX_WAITING_BYTES = 128 << 20;

    private record Waiting(SampleWriter samples, Optional<Rules.Run> run, CompletableFuture<Boolean> done) {}

    private final Lake lake;
    private final IngesterConfig config;
    private final Map<String, KnownMetrics> known = new ConcurrentHashMap<>();
    private final BlockingQueue<Waiting> waiting = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MAX_WAITING_BYTES, true);

    public SampleOutput(Lake lake, IngesterConfig config) {
        this.lake = lake;
        this.config = config;
    }

    public SampleWriter newWriter(String org, Principal owner, Instant arrival) {
        return new SampleWriter(
                org,
                owner,
                known.computeIfAbsent(org, _ -> new KnownMetrics(lake.catalog(), org, config, Clock.systemUTC())),
                lake.catalog().lake().settings().retentionDays(),
                arrival);
    }

    /** Completes with false if the claim has ended. */
    public CompletableFuture<Boolean> publish(SampleWriter samples, Rules.Run run) {
        if (samples.batches.isEmpty()) {
            return CompletableFuture.completedFuture(lake.catalog().rules().finish(run));
        }
        room.acquireUninterruptibly((int) samples.heldBytes());
        return add(samples, Optional.of(run));
    }

    /** For samples that no checkpoint depends on. They are dropped if they cannot be stored. */
    public void offer(SampleWriter samples) {
        if (!samples.batches.isEmpty() && room.tryAcquire((int) samples.heldBytes())) {
            var _ = add(samples, Optional.empty());
        }
    }

    private CompletableFuture<Boolean> add(SampleWriter samples, Optional<Rules.Run> run) {
        Waiting entry = new Waiting(samples, run, new CompletableFuture<>());
        waiting.add(entry);
        return entry.done().whenComplete((_, _) -> room.release((int) samples.heldBytes()));
    }

    /** For one thread at a time. */
    public void storeWaiting() {
        List<Waiting> taken = new ArrayList<>();
        waiting.drainTo(taken);
        taken.stream().collect(groupingBy(entry -> entry.samples().org)).forEach(this::store);
        known.values().forEach(KnownMetrics::expire);
    }

    private void store(String org, List<Waiting> entries) {
        try {
            if (publishTogether(org, entries)) {
                entries.forEach(entry -> entry.done().complete(true));
            } else if (entries.size() == 1) {
                entries.getFirst().done().complete(false);
            } else {
                // One of them was changed meanwhile, and must not cost the others their turn.
                Lists.partition(entries, (entries.size() + 1) / 2).forEach(half -> store(org, half));
            }
        } catch (IOException | RuntimeException e) {
            entries.forEach(entry -> entry.done().completeExceptionally(e));
        }
    }

    private boolean publishTogether(String org, List<Waiting> entries) throws IOException {
        StreamSchema stream = lake.catalog().streams().findOrCreate(MetricTables.samples(org));
        try (StagedFiles files = new StagedFiles(lake, Insertion.begin(stream, false))) {
            entries.forEach(entry -> entry.samples().batches.forEach(files::add));
            return files.publish(Rules.finishing(
                    entries.stream().flatMap(entry -> entry.run().stream()).toList()));
        }
    }

    /** What cannot be stored now is derived again by the next scheduler. */
    public void close() {
        try {
            storeWaiting();
        } catch (CatalogException e) {
            Logger.get(SampleOutput.class).debug(e, "Leaving samples to the next scheduler");
        }
    }
}
