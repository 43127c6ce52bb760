package io.o2lake.metrics;

import com.google.common.math.LongMath;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.MetricTables;
import io.o2lake.catalog.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An organization's samples at one moment, which any node can read.
 *
 * @param samples empty if it has none
 * @param deleted ids of tables whose samples no longer count
 */
public record MetricsSnapshot(String org, Optional<Snapshot> samples, Set<Long> deleted) {
    public static MetricsSnapshot take(Catalog catalog, String org) {
        Optional<MetricTables.Samples> found = catalog.metrics().snapshot(org);
        return new MetricsSnapshot(
                org,
                found.map(MetricTables.Samples::snapshot),
                found.map(MetricTables.Samples::deleted).orElse(Set.of()));
    }

    /** The published files that overlap a range, whose ends are inclusive. */
    public List<LakeFile> files(Catalog catalog, long startMillis, long endMillis) {
        return samples.map(snapshot -> catalog.files()
                        .list(
                                snapshot.schema(),
                                snapshot.filesVersion(),
                                LongMath.saturatedMultiply(startMillis, 1000),
                                LongMath.saturatedMultiply(endMillis, 1000)))
                .orElse(List.of());
    }
}
