package io.o2lake.connector;

import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Snapshot;
import io.o2lake.format.parquet.ColumnBounds;
import io.o2lake.lake.Lake;
import io.o2lake.lake.scan.Filter;
import io.o2lake.lake.scan.ScanPart;
import io.o2lake.lake.scan.ScanPlanner;
import io.o2lake.lake.scan.ScanStats;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The files that each filtered table of one query needs. The optimizer and the scheduler share one look at the catalog. */
final class ScanPlans {
    /** @param stats what the catalog's layers removed */
    record Plan(List<ScanPart> parts, ScanStats stats) {
        Stream<ScanPart.Published> files() {
            return parts.stream().filter(ScanPart.Published.class::isInstance).map(ScanPart.Published.class::cast);
        }

        long rowCount() {
            return files().mapToLong(ScanPart.Published::rowCount).sum();
        }
    }

    private record Request(Snapshot snapshot, Filter filter) {}

    private final Lake lake;
    private final Map<Request, Plan> plans = new ConcurrentHashMap<>();

    ScanPlans(Lake lake) {
        this.lake = lake;
    }

    Plan of(LakeTable table) {
        return plans.computeIfAbsent(new Request(table.snapshot(), table.conditions()), request -> {
            ScanStats stats = new ScanStats();
            return new Plan(
                    LakeErrorCode.coded(
                            () -> ScanPlanner.plan(lake, request.snapshot(), request.filter(), this::bounds, stats)),
                    stats);
        });
    }

    ColumnBounds bounds(LakeFile file) {
        return LakeErrorCode.coded(() -> lake.caches()
                .indexes()
                .get(file.key(), ColumnBounds.class, _ -> 4L * file.bounds().length(), file::decodeBounds));
    }

    void clear() {
        plans.clear();
    }
}
