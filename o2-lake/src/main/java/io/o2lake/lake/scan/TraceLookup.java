package io.o2lake.lake.scan;

import static java.util.stream.Collectors.toSet;

import io.airlift.log.Logger;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.TraceIndexes;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.record.SpanColumns;
import io.o2lake.lake.Lake;
import io.o2lake.lake.store.ObjectStore;
import io.o2lake.lake.store.ReadStats;
import java.io.IOException;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Asks a stream's trace indexes where the ids are to which a filter limits its rows. */
public final class TraceLookup {
    /** A trace's rows lie on a page or two of each of many columns, and a request to a bucket costs more than this much data. */
    static final int READ_AHEAD_BYTES = 2 << 20;

    private static final Logger log = Logger.get(TraceLookup.class);

    private TraceLookup() {}

    /** The ids of which every row that passes has one, if there are only a few. */
    static Optional<List<String>> ids(Filter filter) {
        return switch (filter) {
            case Filter.And(List<Filter> operands) ->
                operands.stream().flatMap(operand -> ids(operand).stream()).min(Comparator.comparingInt(List::size));
            case Filter.Or(List<Filter> operands) -> {
                List<Optional<List<String>>> each =
                        operands.stream().map(TraceLookup::ids).toList();
                yield each.contains(Optional.<List<String>>empty())
                        ? Optional.empty()
                        : Optional.of(each.stream()
                                .flatMap(ids -> ids.orElseThrow().stream())
                                .toList());
            }
            case Filter.In in ->
                in.column().name().equals(SpanColumns.TRACE_ID) && !in.domain().isNullAllowed()
                        ? in.listedValues()
                        : Optional.empty();
            case Filter.Matches _ -> Optional.empty();
        };
    }

    /** By id, the slots that each index names. Empty if there is no index, or the filter has no use for one. */
    static Map<Long, BitSet> slots(Lake lake, long streamId, Filter filter, ScanStats stats) {
        List<String> ids = ids(filter).orElse(null);
        Map<Long, BitSet> found = new HashMap<>();
        if (ids != null) {
            for (TraceIndexes.Index index : lake.catalog().traceIndexes().live(streamId)) {
                read(lake, index, ids, stats).ifPresent(slots -> found.put(index.id(), slots));
            }
        }
        return found;
    }

    /**
     * Leaves out the parts that have none of the ids which a join has found since they were planned. Trino plans a scan
     * before the other side has finished if that takes long, or runs in the same task, as it does on one node.
     */
    public static List<ScanPart> narrow(ScanContext context, Filter planned, List<ScanPart> parts) {
        LongSummaryStatistics times = parts.stream()
                .filter(ScanPart.Published.class::isInstance)
                .mapToLong(part -> ((ScanPart.Published) part).file().maxMicros())
                .summaryStatistics();
        Map<Long, BitSet> slots = times.getCount() == 0 || ids(planned).isPresent()
                ? Map.of()
                : slots(context.lake(), context.stream().id(), context.spec().filter(), context.stats());
        if (slots.isEmpty()) {
            return parts;
        }
        Set<FileKey> possible = context
                .lake()
                .catalog()
                .traceIndexes()
                .candidates(context.spec().snapshot(), times.getMin(), times.getMax(), slots)
                .stream()
                .map(candidate -> candidate.file().key())
                .collect(toSet());
        return parts.stream()
                .filter(part -> !(part instanceof ScanPart.Published published)
                        || possible.contains(published.file().key()))
                .toList();
    }

    /** An index that cannot be read only costs time. */
    private static Optional<BitSet> read(Lake lake, TraceIndexes.Index index, List<String> ids, ScanStats stats) {
        ReadStats reads = new ReadStats();
        try (ObjectStore.Reader reader =
                lake.store().reader(index.key(), index.layout().bytes(), reads)) {
            BitSet slots =
                    index.layout().slotsWithAny(ids, lake.caches().bytes().over(reader));
            stats.add(ScanStats.Count.TRACE_INDEXES_READ, 1);
            return Optional.of(slots);
        } catch (IOException e) {
            if (UnreadableDataException.showsDamage(e)) {
                rebuild(lake, index, e);
            }
            return Optional.empty();
        } finally {
            stats.add(reads);
        }
    }

    private static void rebuild(Lake lake, TraceIndexes.Index index, IOException damage) {
        try {
            // It is also missing just after it was replaced, which is no news.
            if (lake.catalog().traceIndexes().drop(index.streamId(), index.id())) {
                log.warn("A trace index will be rebuilt: %s", damage.getMessage());
            }
        } catch (CatalogException e) {
            log.warn("Cannot have %s rebuilt: %s", index.key(), e.getMessage());
        }
    }
}
