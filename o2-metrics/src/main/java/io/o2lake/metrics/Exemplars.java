package io.o2lake.metrics;

import static java.util.Objects.requireNonNull;

import io.o2lake.format.samples.LabelSet;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.SampleList;
import io.o2lake.promql.QueryException;
import io.o2lake.promql.series.Exemplar;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Selection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads the runs of exemplars. */
final class Exemplars {
    private static final int MAX_EXEMPLARS = 500_000;

    private Exemplars() {}

    static Map<Labels, List<Exemplar>> read(FoundSeries found, Selection range) {
        Map<Labels, List<Exemplar>> bySeries = new TreeMap<>();
        int count = 0;
        try (LakeCursor cursor = new LakeCursor(found, 0, found.size(), range)) {
            while (cursor.next()) {
                List<Exemplar> exemplars =
                        within(requireNonNull(cursor.readStored().get(SampleKind.EXEMPLAR)), range);
                count += exemplars.size();
                if (count > MAX_EXEMPLARS) {
                    throw new QueryException(
                            QueryException.Kind.TOO_MANY_SAMPLES,
                            "a selector has more than the limit of 500,000 exemplars: choose fewer series or a shorter range");
                }
                if (!exemplars.isEmpty()) {
                    bySeries.put(cursor.labels(), exemplars);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
        return bySeries;
    }

    private static List<Exemplar> within(SampleList stored, Selection range) {
        List<Exemplar> exemplars = new ArrayList<>();
        for (int index = 0; index < stored.size(); index++) {
            long time = stored.times()[index];
            if (time >= range.startMillis() && time <= range.endMillis()) {
                Map<String, String> labels = new HashMap<>();
                LabelSet.forEach(
                        stored.detail(index),
                        (name, value) -> labels.put(LabelSet.unescape(name), LabelSet.unescape(value)));
                exemplars.add(new Exemplar(Labels.of(labels), time, stored.values()[index]));
            }
        }
        return exemplars;
    }
}
