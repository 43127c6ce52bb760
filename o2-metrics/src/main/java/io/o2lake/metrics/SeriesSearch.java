package io.o2lake.metrics;

import static java.util.stream.Collectors.toSet;

import io.o2lake.format.samples.MetricId;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Selection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Which series are wanted, and when.
 *
 * @param tables those that they can be in, if that is known
 * @param range its matchers are in the tests
 */
public record SeriesSearch(Optional<Set<String>> tables, List<LabelTest> tests, Selection range) {
    public static SeriesSearch of(Selection selection) {
        return new SeriesSearch(
                selection.matchers().stream()
                        .filter(matcher -> matcher.name().equals(Labels.NAME))
                        .flatMap(matcher -> matcher.onlyValues().stream())
                        .findFirst()
                        .map(names -> names.stream().map(MetricId::tableOf).collect(toSet())),
                selection.matchers().stream().map(LabelTest::of).toList(),
                selection);
    }

    boolean wants(MetricId metric) {
        if (tables.isPresent() && !tables.get().contains(metric.table())) {
            return false;
        }
        for (LabelTest test : tests) {
            if (test.name().equals(Labels.NAME) && !test.test().test(metric.name())) {
                return false;
            }
        }
        return true;
    }

    boolean wantsWholeMetrics() {
        return tests.stream().allMatch(test -> test.name().equals(Labels.NAME));
    }

    /** Whether a sample from one time to another, both included, can count. */
    boolean overlaps(long minMillis, long maxMillis) {
        if (maxMillis < range.startMillis() || minMillis > range.endMillis()) {
            return false;
        }
        if (range.stepMillis() <= 0) {
            return true;
        }
        long firstStep = minMillis + (range.endMillis() - minMillis) % range.stepMillis();
        return firstStep - range.windowMillis() < maxMillis;
    }
}
