package io.o2lake.compactor.merge;

import static java.util.stream.Collectors.toSet;

import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.MetricRules;
import io.o2lake.compactor.CompactorConfig;
import io.o2lake.format.samples.MetricId;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;

/**
 * What must go from one hour of an organization's samples by now.
 *
 * @param elapsedDays the retentions in use that the whole hour is past
 * @param downsampling the interval to thin it to, if that is due
 */
public record HourRules(MetricRules rules, int defaultDays, Set<Integer> elapsedDays, Optional<Duration> downsampling) {
    /** The rules of each hour, counted from the epoch, as of now. */
    public static LongFunction<HourRules> read(Catalog catalog, String org, CompactorConfig config) {
        MetricRules rules = catalog.metrics().rules(org);
        int defaultDays = catalog.lake().settings().retentionDays();
        long nowMicros = catalog.removals().nowMicros();
        Duration downsampleAfter = config.getDownsampleAfter().toJavaTime();
        Set<Integer> days = new HashSet<>(rules.retentionDays().values());
        days.add(rules.retentionDays(MetricId.SAMPLES_STREAM, defaultDays));
        return hour -> {
            Duration age = Duration.of(nowMicros - (hour + 1) * FileKey.HOUR_MICROS, ChronoUnit.MICROS);
            return new HourRules(
                    rules,
                    defaultDays,
                    days.stream().filter(retention -> age.toDays() >= retention).collect(toSet()),
                    downsampleAfter.isPositive() && age.compareTo(downsampleAfter) >= 0
                            ? Optional.of(config.getDownsampleInterval().toJavaTime())
                            : Optional.empty());
        };
    }

    public boolean keepsAll() {
        return rules.deleted().isEmpty() && elapsedDays.isEmpty() && downsampling.isEmpty();
    }

    boolean keeps(MetricId metric) {
        return !rules.deleted().contains(metric.streamId())
                && !elapsedDays.contains(rules.retentionDays(metric.table(), defaultDays));
    }

    HourRules withoutDownsampling() {
        return new HourRules(rules, defaultDays, elapsedDays, Optional.empty());
    }
}
