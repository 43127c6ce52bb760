package io.o2lake.bench.suite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.o2lake.bench.data.LogRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sketches err in rank, not in value, so an estimate of p99 must lie between the exact p98.5 and p99.5. */
final class PercentileTally implements Tally {
    private static final double QUANTILE_TOLERANCE = 0.005;
    /** Stores round and interpolate between neighbouring values differently, which shows in small groups. */
    private static final int RANK_TOLERANCE = 2;

    private final Map<String, Multiset<Integer>> durationsByService = new HashMap<>();

    @Override
    public void add(LogRecord record) {
        if (record.durationMillis() != null) {
            durationsByService
                    .computeIfAbsent(record.pod().service().name(), _ -> HashMultiset.create())
                    .add(record.durationMillis());
        }
    }

    @Override
    public Optional<String> findMistake(List<Row> answer) {
        return Tally.firstDifference(
                        durationsByService.keySet().stream().sorted().toList(),
                        answer.stream().map(Row::key).sorted().toList())
                .or(() -> answer.stream()
                        .flatMap(row -> findMistakeIn(row).stream())
                        .findFirst());
    }

    private Optional<String> findMistakeIn(Row row) {
        Multiset<Integer> durations = requireNonNull(durationsByService.get(row.key()));
        int lowest = valueAtRank(durations, (Query.QUANTILE - QUANTILE_TOLERANCE) * durations.size() - RANK_TOLERANCE);
        int highest = valueAtRank(durations, (Query.QUANTILE + QUANTILE_TOLERANCE) * durations.size() + RANK_TOLERANCE);
        return row.value() >= lowest && row.value() <= highest
                ? Optional.empty()
                : Optional.of("%s is outside %s to %s".formatted(row, lowest, highest));
    }

    private static int valueAtRank(Multiset<Integer> values, double rank) {
        List<Integer> ascending = values.elementSet().stream().sorted().toList();
        long seen = 0;
        for (int value : ascending) {
            seen += values.count(value);
            if (seen >= rank) {
                return value;
            }
        }
        return ascending.getLast();
    }
}
