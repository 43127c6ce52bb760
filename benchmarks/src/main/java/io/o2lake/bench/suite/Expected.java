package io.o2lake.bench.suite;

import static java.util.stream.Collectors.groupingBy;

import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.data.LogRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A query and its right answer, worked out from the generated records with no store involved. */
public final class Expected {
    private final Query query;
    private final Tally tally;

    private Expected(Query query, Tally tally) {
        this.query = query;
        this.tally = tally;
    }

    static Expected of(Query query) {
        return new Expected(
                query,
                switch (query.shape()) {
                    case COUNT -> new Tally.Count();
                    case NEWEST -> new Tally.Newest();
                    case PER_MINUTE -> new Tally.PerMinute();
                    case TOP_PODS -> new Tally.TopPods();
                    case PERCENTILE_BY_SERVICE -> new PercentileTally();
                });
    }

    static void computeAll(Dataset dataset, List<Expected> all) {
        // Rounds mostly share their conditions, so each is evaluated once a record.
        Map<List<Condition>, List<Expected>> byConditions =
                all.stream().collect(groupingBy(expected -> expected.query.conditions()));
        for (long index = dataset.records() - 1; index >= 0; index--) {
            LogRecord record = dataset.record(index);
            byConditions.forEach((conditions, group) -> offer(record, conditions, group));
        }
    }

    private static void offer(LogRecord record, List<Condition> conditions, List<Expected> group) {
        for (Condition condition : conditions) {
            if (!condition.matches(record)) {
                return;
            }
        }
        for (Expected expected : group) {
            if (expected.query.covers(record.time())) {
                expected.tally.add(record);
            }
        }
    }

    public Query query() {
        return query;
    }

    /** Describes the first thing wrong with the answer, if anything is. */
    public Optional<String> findMistake(List<Row> answer) {
        return tally.findMistake(answer);
    }
}
