package io.o2lake.compactor.merge;

import com.google.common.collect.Iterables;
import io.o2lake.catalog.FileHealth;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.MergeJob;
import io.o2lake.lake.Lake;
import io.o2lake.lake.publish.Input;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The next merge in an hour of samples, which may be a file's rewriting for the sake of its {@link HourRules}. */
public record SamplePlan(List<FileList.Entry> inputs, HourRules rules) {
    // Each input holds a row group's labels.
    private static final int MAX_INPUTS = 64;

    public static Optional<SamplePlan> next(Lake lake, MergeJob job, MergePolicy policy, boolean whole, HourRules rules)
            throws IOException {
        List<FileList.Entry> hour = lake.catalog().files().mergeable(job);
        List<FileList.Entry> chosen = Iterables.getFirst(policy.choose(hour, whole), List.of());
        if (!chosen.isEmpty()) {
            return Optional.of(new SamplePlan(chosen.stream().limit(MAX_INPUTS).toList(), rules.withoutDownsampling()));
        }
        List<FileList.Entry> sound = hour.stream()
                .filter(entry -> entry.health() != FileHealth.BAD_DATA)
                .toList();
        for (FileList.Entry entry : rules.keepsAll() ? List.<FileList.Entry>of() : sound) {
            try (Input input = new Input(lake, job.streamId(), entry)) {
                long thinnedTo =
                        Long.parseLong(input.footer().footerEntries().getOrDefault(SampleMerge.DOWNSAMPLED, "0"));
                if (rules.downsampling()
                        .filter(interval -> interval.toMillis() > thinnedTo)
                        .isPresent()) {
                    // All together, since a delta that two files have would be added up twice.
                    return Optional.of(new SamplePlan(sound, rules));
                }
                if (!SampleMerge.metrics(input).allMatch(rules::keeps)) {
                    return Optional.of(new SamplePlan(List.of(entry), rules.withoutDownsampling()));
                }
            }
        }
        return Optional.empty();
    }
}
