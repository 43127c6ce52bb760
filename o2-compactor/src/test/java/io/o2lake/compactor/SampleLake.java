package io.o2lake.compactor;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.StreamType;
import io.o2lake.ingester.WriteRequest;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.metrics.LakeSeries;
import io.o2lake.metrics.MetricsSnapshot;
import io.o2lake.promql.Engine;
import io.o2lake.promql.Limits;
import io.o2lake.promql.Query;
import io.o2lake.promql.Result;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.series.Selection;
import io.o2lake.promql.series.SeriesCursor;
import io.o2lake.promql.series.SeriesSource;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A lake with metrics, which are read through the series source and PromQL. */
abstract class SampleLake extends CompactedLake {
    static final long MINUTE = 60_000;
    static final long HOUR = 60 * MINUTE;

    final long start = pastHour.toEpochMilli();

    void send(WriteRequest request) {
        assertThat(request.sendTo(lake.ingester()).refusals().described()).isEmpty();
    }

    LakeSeries source() {
        return source(MetricsSnapshot.take(catalog, "default"), lake);
    }

    LakeSeries source(MetricsSnapshot snapshot, FreshRows ingesters) {
        return new LakeSeries(lake.lake(), ingesters, snapshot, _ -> true, false);
    }

    static Selection always(Matcher... matchers) {
        return new Selection(List.of(matchers), 0, Long.MAX_VALUE / 2);
    }

    /** The bits of each value, by series and time. */
    static Map<Labels, Map<Long, Long>> read(SeriesSource source, Selection selection) {
        Map<Labels, Map<Long, Long>> series = new HashMap<>();
        for (SeriesSource.Partition partition : source.select(selection)) {
            try (SeriesCursor cursor = partition.open()) {
                while (cursor.next()) {
                    Samples samples = new Samples();
                    cursor.read(samples);
                    Map<Long, Long> values = new LinkedHashMap<>();
                    for (int index = 0; index < samples.size(); index++) {
                        assertThat(index == 0 || samples.times()[index] > samples.times()[index - 1])
                                .isTrue();
                        values.put(samples.times()[index], Double.doubleToRawLongBits(samples.values()[index]));
                    }
                    assertThat(values.isEmpty() ? null : series.put(cursor.labels(), values))
                            .isNull();
                }
            }
        }
        return series;
    }

    Set<String> names() {
        return source().labelValues(Labels.NAME, always());
    }

    /** Each float of an instant query, by its labels as text. */
    Map<String, Double> ask(String query, long timeMillis) {
        return ask(source(), query, timeMillis);
    }

    static Map<String, Double> ask(SeriesSource source, String query, long timeMillis) {
        Result result = new Engine(Runnable::run, 1).execute(Query.instant(query, timeMillis), source, Limits.DEFAULT);
        return ((Result.Vector) result.value())
                .series().stream()
                        .collect(toMap(
                                series -> series.labels().toString(),
                                series -> series.samples().values()[0]));
    }

    double askOne(String query, long timeMillis) {
        return Iterables.getOnlyElement(ask(query, timeMillis).values());
    }

    List<LakeFile> sampleFiles() {
        return MetricsSnapshot.take(catalog, "default").files(catalog, 0, Long.MAX_VALUE);
    }

    long storedSamples() {
        return sampleFiles().stream().mapToLong(LakeFile::records).sum();
    }

    StreamSchema table(String name) {
        return catalog.streams()
                .find(new StreamName("default", StreamType.METRICS, name))
                .orElseThrow();
    }

    void compact() throws IOException {
        lake.flush();
        compactor.compactAll();
    }

    interface Assertion {
        void check() throws Exception;
    }

    /** Fresh, published from the WAL after a crash, and merged. */
    void inEveryState(Assertion assertion) throws Exception {
        assertion.check();
        lake.crash();
        lake.restart();
        assertion.check();
        compact();
        assertion.check();
    }
}
