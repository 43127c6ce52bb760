package io.o2lake.lake.aggregate;

import io.o2lake.format.sidecar.SecondCounts;
import io.o2lake.lake.scan.FileUnit;
import io.o2lake.lake.scan.Filter;
import io.o2lake.lake.scan.Run;
import io.o2lake.lake.scan.ScanContext;
import io.o2lake.lake.scan.ScanPart;
import io.o2lake.lake.scan.ScanStats;
import io.o2lake.lake.scan.ScanThreads;
import io.o2lake.lake.scan.Unit;
import io.o2lake.lake.scan.Walk;
import io.trino.spi.Page;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import org.apache.lucene.util.FixedBitSet;

/** Gives the final groups of a whole scan. */
public final class Aggregator implements Walk.Visitor {
    private record Question(Aggregation aggregation, Filter filter) {}

    private final ScanStats stats;
    private final Aggregation aggregation;
    private final LongConsumer memory;
    private final Partial total;

    private Aggregator(ScanStats stats, Aggregation aggregation, LongConsumer memory) {
        this.stats = stats;
        this.aggregation = aggregation;
        this.memory = memory;
        this.total = new Partial(aggregation);
    }

    /** {@code memory} is told the size of the groups as they grow. */
    public static CompletableFuture<List<Page>> aggregate(
            ScanContext context,
            List<ScanPart> parts,
            Aggregation aggregation,
            ScanThreads threads,
            LongConsumer memory) {
        Aggregator aggregator = new Aggregator(context.stats(), aggregation, memory);
        Deque<Unit> units = new ArrayDeque<>(parts.stream().map(context::unit).toList());
        // Depth first, so that no more than a few files and fresh batches are open at once.
        return ScanThreads.chain(
                threads.walk(Collections.asLifoQueue(units), aggregator),
                () -> CompletableFuture.completedFuture(aggregator.total.toPages()));
    }

    @Override
    public boolean settle(Unit unit) {
        boolean allPass = switch (unit) {
            case FileUnit file -> file.part().allRowsPass();
            case Run run -> run.filter().keepsAll();
            case Unit.Branch _ -> false;
        };
        if (!allPass || !aggregation.followsFromSpan(unit.minMicros(), unit.maxMicros())) {
            return false;
        }
        Partial partial = new Partial(aggregation);
        partial.addSpan(unit.minMicros(), unit.maxMicros(), unit.rowCount());
        stats.add(
                unit instanceof Run
                        ? ScanStats.Count.ROWS_ANSWERED_BY_SUMMARY
                        : ScanStats.Count.ROWS_ANSWERED_BY_CATALOG,
                unit.rowCount());
        add(partial);
        return true;
    }

    @Override
    public void visit(Run run) throws IOException {
        AtomicBoolean computed = new AtomicBoolean();
        add(run.remembered(new Question(aggregation, run.filter()), Partial.class, Partial::bytes, () -> {
            computed.set(true);
            return compute(run);
        }));
        stats.add(ScanStats.Count.ROWS_ANSWERED_BY_CACHE, computed.get() ? 0 : run.rowCount());
    }

    private Partial compute(Run run) throws IOException {
        Partial partial = new Partial(aggregation);
        boolean countsByTime = aggregation.onlyCounts() && aggregation.needsOnlyTime();
        Optional<SecondCounts> summary = countsByTime
                        && run.filter().keepsAll()
                        && aggregation.keys().stream()
                                .allMatch(key -> key.bucket().splitsNoSecond())
                ? run.secondCounts()
                : Optional.empty();
        if (summary.isPresent()) {
            addSeconds(summary.get(), partial);
            stats.add(ScanStats.Count.ROWS_ANSWERED_BY_SUMMARY, run.rowCount());
            return partial;
        }
        FixedBitSet rows = run.select();
        if (rows.scanIsEmpty()) {
            return partial;
        }
        if (countsByTime && aggregation.followsFromSpan(run.minMicros(), run.maxMicros())) {
            partial.addSpan(run.minMicros(), run.maxMicros(), rows.cardinality());
            return partial;
        }
        return RunGroups.of(aggregation, run, Run.toArray(rows));
    }

    private void addSeconds(SecondCounts summary, Partial partial) {
        long[] seconds = summary.seconds();
        for (int first = 0, next = 0; first < seconds.length; first = next) {
            long start = seconds[first] * SecondCounts.SECOND_MICROS;
            long count = 0;
            for (;
                    next < seconds.length && aggregation.isOneGroup(start, seconds[next] * SecondCounts.SECOND_MICROS);
                    next++) {
                count += summary.counts()[next];
            }
            partial.addSpan(start, start, count);
        }
    }

    private synchronized void add(Partial partial) {
        total.addAll(partial);
        memory.accept(total.bytes());
    }
}
