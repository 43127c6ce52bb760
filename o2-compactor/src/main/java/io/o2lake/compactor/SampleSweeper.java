package io.o2lake.compactor;

import static java.util.stream.Collectors.toMap;

import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.compactor.merge.HourRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;

/**
 * Makes a job for each hour of samples whose rules have changed: a metric was deleted, or the hour has passed a
 * retention or the age of downsampling. The job reads the footers, and rewrites only what needs it.
 */
final class SampleSweeper {
    /** What this process has made jobs for. The rules of an hour change only with the first two. */
    private record Sweep(long tick, HourRules ofFirstHour, Map<Long, HourRules> byHour) {}

    private final Catalog catalog;
    private final CompactorConfig config;
    private Map<Long, Sweep> sweeps = Map.of();

    SampleSweeper(Catalog catalog, CompactorConfig config) {
        this.catalog = catalog;
        this.config = config;
    }

    synchronized void run() {
        long now = catalog.removals().nowMicros();
        long downsampled =
                now - TimeUnit.MICROSECONDS.convert(config.getDownsampleAfter().toJavaTime());
        // It moves on whenever another hour reaches a retention, or the age of downsampling.
        long tick = now / FileKey.HOUR_MICROS + downsampled / FileKey.HOUR_MICROS;
        sweeps = catalog.metrics().sampleStreams().stream()
                .collect(toMap(StreamSchema::id, stream -> sweep(stream, tick)));
        catalog.metrics().forgetSilentClusters();
    }

    private Sweep sweep(StreamSchema stream, long tick) {
        LongFunction<HourRules> rules = HourRules.read(catalog, stream.name().org(), config);
        Sweep last = sweeps.get(stream.id());
        if (last != null && last.tick() == tick && last.ofFirstHour().equals(rules.apply(0))) {
            return last;
        }
        Map<Long, HourRules> byHour = new HashMap<>();
        List<LakeFile> due = new ArrayList<>();
        for (FileList.Entry entry : catalog.files().live(stream.id(), Long.MIN_VALUE, Long.MAX_VALUE)) {
            long hour = entry.file().minMicros() / FileKey.HOUR_MICROS;
            HourRules own = rules.apply(hour);
            if (!own.keepsAll()
                    && byHour.put(hour, own) == null
                    && (last == null || !own.equals(last.byHour().get(hour)))) {
                due.add(entry.file());
            }
        }
        if (!due.isEmpty()) {
            catalog.jobs().touch(stream.id(), due);
        }
        return new Sweep(tick, rules.apply(0), byHour);
    }
}
