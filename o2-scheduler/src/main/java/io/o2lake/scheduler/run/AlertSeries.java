package io.o2lake.scheduler.run;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.samples.MetricId;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import io.o2lake.scheduler.rule.Rule;
import io.o2lake.scheduler.write.SampleOutput;
import io.o2lake.scheduler.write.SampleWriter;
import java.util.List;
import java.util.Set;

/** Prometheus's series for active alerts, which other rules may read. */
final class AlertSeries {
    private static final String ALERTS = "ALERTS";

    private AlertSeries() {}

    /** A store that is away must not keep an alert from firing, so they follow its commit. */
    static void write(Turn turn, SampleOutput samples) {
        Set<Labels> active = series(turn.rule, turn.instances());
        Set<Labels> ended = Sets.difference(series(turn.rule, turn.before.instances()), active);
        if ((!active.isEmpty() || !ended.isEmpty())
                && turn.owner.may(
                        Right.INGEST,
                        new StreamName(turn.stored.org(), StreamType.METRICS, MetricId.tableOf(ALERTS)))) {
            SampleWriter written = samples.newWriter(turn.stored.org(), turn.owner, turn.now);
            active.forEach(series -> written.add(series, turn.doneThrough, 1));
            ended.forEach(series -> written.add(series, turn.doneThrough, Samples.staleMarker()));
            written.finish();
            samples.offer(written);
        }
    }

    private static Set<Labels> series(Rule rule, List<Instance> instances) {
        return instances.stream()
                .filter(instance -> instance.phase() != Instance.Phase.OK
                        && instance.finding().reason() == Instance.Reason.THRESHOLD)
                .map(instance -> Labels.of(instance.finding().labels())
                        .with(Labels.NAME, ALERTS)
                        .with("alertname", rule.name())
                        .with("alertstate", instance.state()))
                .collect(toSet());
    }
}
