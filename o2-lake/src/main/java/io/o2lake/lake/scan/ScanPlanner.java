package io.o2lake.lake.scan;

import com.google.common.collect.Lists;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Snapshot;
import io.o2lake.catalog.TraceIndexes;
import io.o2lake.format.parquet.ColumnBounds;
import io.o2lake.format.partition.PartitionKey;
import io.o2lake.lake.Lake;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.BigintType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds the parts of a snapshot that may hold a filter's rows. It reads only the catalog and trace indexes. */
public final class ScanPlanner {
    private ScanPlanner() {}

    /** From the catalog alone. */
    public static List<ScanPart> plan(Catalog catalog, Snapshot snapshot, Filter filter) {
        return plan(catalog, snapshot, filter, Map.of(), LakeFile::decodeBounds, new ScanStats());
    }

    public static List<ScanPart> plan(
            Lake lake, Snapshot snapshot, Filter filter, Function<LakeFile, ColumnBounds> decode, ScanStats stats) {
        Map<Long, BitSet> slots = TraceLookup.slots(lake, snapshot.schema().id(), filter, stats);
        return plan(lake.catalog(), snapshot, filter, slots, decode, stats);
    }

    private static List<ScanPart> plan(
            Catalog catalog,
            Snapshot snapshot,
            Filter filter,
            Map<Long, BitSet> traceSlots,
            Function<LakeFile, ColumnBounds> decode,
            ScanStats stats) {
        List<ScanPart> parts = new ArrayList<>();
        Domain times = times(filter);
        if (times.getValues().isNone()) {
            return parts;
        }
        snapshot.watermarks().forEach(watermark -> parts.add(new ScanPart.Fresh(watermark)));
        Range span = times.getValues().getRanges().getSpan();
        long minMicros = (long) span.getLowValue().orElse(Long.MIN_VALUE);
        long maxMicros = (long) span.getHighValue().orElse(Long.MAX_VALUE);
        Map<String, Boolean> partitions = new HashMap<>();
        List<TraceIndexes.Candidate> candidates = traceSlots.isEmpty()
                ? Lists.transform(
                        catalog.files().list(snapshot.schema(), snapshot.filesVersion(), minMicros, maxMicros),
                        TraceIndexes.Candidate::whole)
                : catalog.traceIndexes().candidates(snapshot, minMicros, maxMicros, traceSlots);
        for (TraceIndexes.Candidate candidate : candidates) {
            LakeFile file = candidate.file();
            stats.add(ScanStats.Count.FILES_IN_TIME_RANGE, 1);
            if (!partitions.computeIfAbsent(
                    file.key().partition(), partition -> partition.isEmpty() || mayPass(filter, partition))) {
                stats.add(ScanStats.Count.FILES_REMOVED_BY_PARTITION, 1);
                stats.add(ScanStats.Count.ROWS_REMOVED_BY_PARTITION, file.records());
                continue;
            }
            Filter rest = filter.within(
                    column -> column.equals(Column.TIMESTAMP) ? times(file) : bounds(column, decode.apply(file)));
            if (rest.keepsNone()) {
                stats.add(ScanStats.Count.FILES_REMOVED_BY_BOUNDS, 1);
                stats.add(ScanStats.Count.ROWS_REMOVED_BY_BOUNDS, file.records());
            } else {
                candidate.shares().stream()
                        .forEach(share -> parts.add(
                                new ScanPart.Published(file, rest.keepsAll(), share, candidate.shareCount())));
            }
        }
        return parts;
    }

    private static boolean mayPass(Filter filter, String partition) {
        return switch (filter) {
            case Filter.And(List<Filter> operands) ->
                operands.stream().allMatch(operand -> mayPass(operand, partition));
            case Filter.Or(List<Filter> operands) -> operands.stream().anyMatch(operand -> mayPass(operand, partition));
            case Filter.In in ->
                in.listedValues()
                        .map(values -> PartitionKey.mayHold(
                                partition,
                                in.column().name(),
                                values,
                                in.domain().isNullAllowed()))
                        .orElse(true);
            case Filter.Matches _ -> true;
        };
    }

    /** The times outside which the filter keeps no row. */
    private static Domain times(Filter filter) {
        Domain all = Domain.all(BigintType.BIGINT);
        return switch (filter) {
            case Filter.And(List<Filter> operands) ->
                operands.stream().map(ScanPlanner::times).reduce(all, Domain::intersect);
            case Filter.Or(List<Filter> operands) ->
                operands.stream().map(ScanPlanner::times).reduce(all.complement(), Domain::union);
            case Filter.In(Column column, Domain domain, boolean _) -> column.equals(Column.TIMESTAMP) ? domain : all;
            case Filter.Matches _ -> all;
        };
    }

    static Domain times(LakeFile file) {
        return Domain.create(
                ValueSet.ofRanges(Range.range(BigintType.BIGINT, file.minMicros(), true, file.maxMicros(), true)),
                false);
    }

    private static Domain bounds(Column column, ColumnBounds bounds) {
        ColumnBounds.Bound bound = bounds.columns().get(column.name());
        return bound != null && bound.type().isStoredLike(column.type())
                ? bound.toDomain()
                : Domain.all(column.type().sqlType());
    }
}
