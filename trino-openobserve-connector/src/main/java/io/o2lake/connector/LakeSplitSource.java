package io.o2lake.connector;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import io.o2lake.catalog.Watermark;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.lake.scan.ScanPart;
import io.o2lake.lake.scan.ScanStats;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans a scan when the scheduler first asks, by when a join may have narrowed it. */
final class LakeSplitSource implements ConnectorSplitSource {
    // A split costs the engine about as much as a search of a few files, so small files share one and large ones are
    // divided.
    private static final int SPLIT_ROWS = 4 * RowGroupLimits.MAX_ROWS;
    private static final int SPLIT_PARTS = 64;
    private static final Duration DYNAMIC_FILTER_WAIT = Duration.ofSeconds(1);

    private final LakeTable table;
    private final ScanPlans plans;
    private final int nodeCount;
    private @Nullable Iterator<ConnectorSplit> splits;
    private volatile ScanStats stats = new ScanStats();

    LakeSplitSource(LakeTable table, ScanPlans plans, int nodeCount) {
        this.table = table;
        this.plans = plans;
        this.nodeCount = nodeCount;
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis() {
        return table.givesAllRows() ? DYNAMIC_FILTER_WAIT.toMillis() : 0;
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter) {
        if (splits == null) {
            ScanPlans.Plan plan = plans.of(table.narrowed(dynamicFilter.currentPredicate()));
            stats = plan.stats();
            splits = List.<ConnectorSplit>copyOf(split(plan)).iterator();
        }
        return CompletableFuture.completedFuture(ImmutableList.copyOf(Iterators.limit(splits, maxSize)));
    }

    private List<LakeSplit> split(ScanPlans.Plan plan) {
        if (table.aggregation().isPresent()) {
            // The engine takes the groups as final. The same question goes to the node that has its partial results.
            return List.of(LakeSplit.of(
                    plan.parts(),
                    table.snapshot().schema().id()
                            + table.aggregation().get().keys().toString()));
        }
        if (table.top().isPresent()) {
            // One split stops earliest; but a search that finds little reads everything, and the nodes share that.
            boolean mayReadAll = plan.files().anyMatch(file -> !file.allRowsPass())
                    && plan.rowCount() > AggregationPushdown.MAX_ROWS_ON_ONE_OF_MANY_NODES;
            return plan.parts().stream()
                    .collect(groupingBy(part -> Math.floorMod(affinity(part).hashCode(), mayReadAll ? nodeCount : 1)))
                    .entrySet()
                    .stream()
                    .map(share -> LakeSplit.of(
                            share.getValue(), table.snapshot().schema().id() + "/" + share.getKey()))
                    .toList();
        }
        return divide(plan.parts().stream()
                .<ScanPart>flatMap(part ->
                        part instanceof ScanPart.Published file ? file.divide(SPLIT_ROWS).stream() : Stream.of(part))
                .toList());
    }

    private static List<LakeSplit> divide(List<ScanPart> parts) {
        List<LakeSplit> splits = new ArrayList<>();
        int start = 0;
        long rows = 0;
        for (int end = 1; end <= parts.size(); end++) {
            ScanPart part = parts.get(end - 1);
            rows += part instanceof ScanPart.Published published ? published.rowCount() : SPLIT_ROWS;
            // Where a split ends depends on its last file more than on its first, so a moved time range regroups few
            // files.
            boolean full = rows >= SPLIT_ROWS / 2
                    || Math.floorMod(affinity(part).hashCode(), SPLIT_PARTS / 4) == 0
                    || end - start == SPLIT_PARTS;
            if (full || end == parts.size()) {
                splits.add(LakeSplit.of(parts.subList(start, end), affinity(part)));
                start = end;
                rows = 0;
            }
        }
        return splits;
    }

    private static String affinity(ScanPart part) {
        return switch (part) {
            case ScanPart.Published file -> file.file().key().file() + "#" + file.share();
            case ScanPart.Fresh(Watermark watermark) -> watermark.walId() + "/" + watermark.streamId();
        };
    }

    @Override
    public boolean isFinished() {
        return splits != null && !splits.hasNext();
    }

    @Override
    public Metrics getMetrics() {
        return LakePageSource.metrics(stats);
    }

    @Override
    public void close() {}
}
