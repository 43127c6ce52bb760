package io.o2lake.lake.recovery;

import io.airlift.slice.Slice;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.MetricTables;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.StreamType;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.parquet.SampleFile;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.format.samples.LabelSet;
import io.o2lake.format.samples.MetricId;
import io.o2lake.format.samples.SampleBatch;
import io.o2lake.lake.fresh.FreshBatch;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A metric is described in the store only once it has a setting. Otherwise its files and batches tell of it. */
public final class MetricNames {
    private MetricNames() {}

    /** The table of each metric in a file of samples. */
    static List<StreamSchema> in(DataFile footer, String org) throws IOException {
        return new SampleFile(footer)
                .sections().stream()
                        .map(section -> MetricTables.withLabels(
                                new StreamSchema(
                                        section.metric().streamId(),
                                        new StreamName(
                                                org,
                                                StreamType.METRICS,
                                                section.metric().table()),
                                        0,
                                        Map.of(),
                                        StreamSettings.DEFAULT),
                                section.labelNames()))
                        .toList();
    }

    /** Gives a catalog that was rebuilt from the store the tables and columns of a batch from a WAL. */
    public static void restore(Catalog catalog, String org, FreshBatch fresh, Map<MetricId, Set<Slice>> known)
            throws IOException {
        Map<MetricId, Set<String>> news = new HashMap<>();
        for (SampleBatch batch = fresh.samples(); batch.next(); ) {
            MetricId metric = batch.metric();
            Set<Slice> labels = known.computeIfAbsent(metric, _ -> {
                news.put(metric, new LinkedHashSet<>());
                return new HashSet<>();
            });
            if (batch.startsSeries()) {
                LabelSet.forEach(batch.labels(), (name, _) -> {
                    if (!labels.contains(name)) {
                        labels.add(name.copy());
                        news.computeIfAbsent(metric, _ -> new LinkedHashSet<>()).add(LabelSet.unescape(name));
                    }
                });
            }
        }
        if (!news.isEmpty()) {
            catalog.metrics().restore(org, news);
        }
    }
}
