package io.o2lake.connector;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Queries of every shape that the connector pushes down, on the stream {@code %1$s}. Each has a definite answer. */
record RandomQueries(RandomLogs logs, Random random, Map<String, String> types) {
    private static final List<String> BUCKETS = List.of(
            "date_trunc('second', _timestamp)",
            "date_trunc('minute', _timestamp)",
            "date_trunc('hour', _timestamp)",
            "date_trunc('DAY', _timestamp)",
            "date_trunc('week', _timestamp)",
            "date_trunc('quarter', _timestamp)",
            "date(_timestamp)",
            "_timestamp",
            "date_bin(INTERVAL '7' MINUTE, _timestamp)",
            "date_bin(INTERVAL '1.5' SECOND, _timestamp, TIMESTAMP '2020-01-01 00:00:00.25')",
            "histogram_bucket(_timestamp, '1 hour', 'Asia/Kolkata')",
            "from_unixtime(floor(to_unixtime(_timestamp) / 300) * 300)",
            "from_unixtime(floor(to_unixtime(_timestamp) / 2.592e+06) * 2.592e+06)",
            "date_trunc('day', at_timezone(_timestamp, current_timezone()))");

    String next() {
        String where = switch (random.nextInt(4)) {
            case 0 -> "";
            case 1 -> " WHERE " + logs.timePredicate();
            default -> " WHERE " + logs.predicate(types, 1).replace("%", "%%");
        };
        String direction = pick(List.of("", " DESC"));
        int limit = pick(List.of(1, 7, 100, 3000));
        return switch (random.nextInt(10)) {
            case 0 ->
                "SELECT * FROM %1$s" + where + " ORDER BY _timestamp" + direction + ", _seq"
                        + pick(List.of("", " DESC")) + " LIMIT " + limit;
            case 1 -> "SELECT _timestamp FROM %1$s" + where + " ORDER BY 1" + direction + " LIMIT " + limit;
            case 2 -> "SELECT count(*) FROM (SELECT n FROM %1$s" + where + " LIMIT " + limit + ")";
            case 3 ->
                "SELECT count(*), sum(n) FROM %1$s WHERE "
                        + pick(List.of("n", "_timestamp")).replaceAll(".+", "$0 IN (SELECT $0") + " FROM %1$s" + where
                        + ")";
            case 4 -> "SELECT DISTINCT " + key() + " FROM %1$s" + where;
            default -> aggregation(where);
        };
    }

    private String aggregation(String where) {
        List<String> keys =
                Stream.generate(this::key).limit(random.nextInt(3)).distinct().toList();
        Stream<String> measures = Stream.generate(this::measure).limit(1 + random.nextInt(3));
        return "SELECT " + Stream.concat(keys.stream(), measures).collect(joining(", ")) + " FROM %1$s" + where
                + (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys));
    }

    // Either zero may stand for the group of both.
    private String key() {
        return random.nextBoolean()
                ? pick(BUCKETS)
                : pick(columns()
                        .filter(column -> !types.get(column).equals("double"))
                        .toList());
    }

    // Sums of doubles depend on their order, so only n, whose sums are exact, is summed.
    private String measure() {
        String column = pick(columns().toList());
        return switch (random.nextInt(9)) {
            case 0 -> "count(%s)".formatted(column);
            case 1 -> "count(DISTINCT %s)".formatted(column);
            case 2, 3 ->
                "%s(%s)%s"
                        .formatted(
                                pick(List.of("min", "max")),
                                column,
                                types.get(column).equals("double") ? " + 0e0" : "");
            case 4 -> pick(List.of("sum(n)", "avg(n)", "min(_timestamp)", "max(_timestamp)"));
            default -> "count(*)";
        };
    }

    private Stream<String> columns() {
        return types.keySet().stream().sorted();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
