package io.o2lake.scheduler.run;

import io.airlift.json.JsonCodec;
import io.o2lake.catalog.Json;
import io.o2lake.catalog.StoredRule;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a rule remembers from one turn to the next.
 *
 * @param groups those that it has seen, if it watches for missing data
 * @param refreshedAt when Alertmanager was last told what still fires
 */
public record RuleState(
        List<Instance> instances,
        List<Group> groups,
        Optional<Arrivals> arrivals,
        Optional<Instant> ranAt,
        Optional<Instant> activeAt,
        Optional<Instant> refreshedAt) {
    private static final JsonCodec<RuleState> CODEC = Json.compact().jsonCodec(RuleState.class);
    private static final RuleState NEW =
            new RuleState(List.of(), List.of(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());
    private static final List<String> WORST_FIRST = List.of("error", "firing", "no_data", "pending", "ok");

    public record Group(Map<String, String> labels, Instant lastSeen) {}

    /**
     * The rows that a real-time alert has counted.
     *
     * @param floorMicros the least {@code _seq} that it still looks at
     * @param counts by the second of their arrival
     * @param restingVersion the version of the stream's files, if no ingester had rows of it
     */
    public record Arrivals(long floorMicros, Map<Long, Long> counts, Optional<String> restingVersion) {}

    public static RuleState of(StoredRule rule) {
        return rule.state().equals("{}") ? NEW : CODEC.fromJson(rule.state());
    }

    String toJson() {
        return CODEC.toJson(this);
    }

    /** Those that are not well, the worst first. */
    public List<Instance> active() {
        return instances.stream()
                .filter(instance -> instance.phase() != Instance.Phase.OK)
                .sorted(Comparator.comparingInt((Instance instance) -> WORST_FIRST.indexOf(instance.state()))
                        .thenComparing(Instance::since))
                .toList();
    }

    public Optional<String> error() {
        return active().stream()
                .findFirst()
                .filter(worst -> worst.state().equals("error"))
                .map(worst -> worst.finding().annotations().get("error"));
    }
}
