package io.o2lake.catalog;

import io.o2lake.format.samples.MetricId;
import java.util.Map;
import java.util.Set;

/**
 * What sets some of an organization's metrics apart.
 *
 * @param deleted ids of tables whose samples no longer count
 * @param retentionDays by table, where it is not the default
 */
public record MetricRules(Set<Long> deleted, Map<String, Integer> retentionDays) {
    /** A table without a retention has that of the organization's samples, and else the lake's. */
    public int retentionDays(String table, int lakeDefault) {
        return retentionDays.getOrDefault(table, retentionDays.getOrDefault(MetricId.SAMPLES_STREAM, lakeDefault));
    }
}
