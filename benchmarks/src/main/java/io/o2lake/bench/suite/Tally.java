package io.o2lake.bench.suite;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.o2lake.bench.data.LogRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Builds the answer of one shape from the matching records, which arrive newest first, and judges other answers. */
interface Tally {
    void add(LogRecord record);

    Optional<String> findMistake(List<Row> answer);

    static <T> Optional<String> firstDifference(List<T> expected, List<T> actual) {
        for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
            if (!expected.get(i).equals(actual.get(i))) {
                return Optional.of("row %s is %s, not %s".formatted(i + 1, actual.get(i), expected.get(i)));
            }
        }
        return expected.size() == actual.size()
                ? Optional.empty()
                : Optional.of("%s rows, not %s".formatted(actual.size(), expected.size()));
    }

    final class Count implements Tally {
        private long count;

        @Override
        public void add(LogRecord record) {
            count++;
        }

        @Override
        public Optional<String> findMistake(List<Row> answer) {
            return firstDifference(List.of(Row.count(count)), answer);
        }
    }

    final class Newest implements Tally {
        private final List<Row> rows = new ArrayList<>();

        @Override
        public void add(LogRecord record) {
            if (rows.size() < Query.NEWEST_LIMIT) {
                rows.add(Row.record(record.time(), record.pod().name(), record.message()));
            }
        }

        @Override
        public Optional<String> findMistake(List<Row> answer) {
            return firstDifference(rows, answer);
        }
    }

    final class PerMinute implements Tally {
        private final Multiset<Long> epochMinutes = HashMultiset.create();

        @Override
        public void add(LogRecord record) {
            epochMinutes.add(Math.floorDiv(record.time().getEpochSecond(), 60));
        }

        @Override
        public Optional<String> findMistake(List<Row> answer) {
            List<Row> rows = epochMinutes.elementSet().stream()
                    .sorted()
                    .map(minute -> Row.minute(Instant.ofEpochSecond(minute * 60), epochMinutes.count(minute)))
                    .toList();
            return firstDifference(rows, answer);
        }
    }

    /** Pods with equal counts may come in any order, and either may take the last place. */
    final class TopPods implements Tally {
        private final Multiset<String> pods = HashMultiset.create();

        @Override
        public void add(LogRecord record) {
            pods.add(record.pod().name());
        }

        @Override
        public Optional<String> findMistake(List<Row> answer) {
            List<Double> highestCounts = pods.entrySet().stream()
                    .map(entry -> (double) entry.getCount())
                    .sorted(Comparator.reverseOrder())
                    .limit(Query.TOP_LIMIT)
                    .toList();
            List<Row> trueCountsOfNamedPods = answer.stream()
                    .map(row -> new Row(row.key(), pods.count(row.key())))
                    .distinct()
                    .toList();
            return firstDifference(
                            highestCounts, answer.stream().map(Row::value).toList())
                    .or(() -> firstDifference(trueCountsOfNamedPods, answer));
        }
    }
}
