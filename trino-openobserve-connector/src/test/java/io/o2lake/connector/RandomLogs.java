package io.o2lake.connector;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded records, and predicates that are likely to cut through them. */
final class RandomLogs {
    private static final List<String> WORDS = List.of(
            "error",
            "Error",
            "errors",
            "err404",
            "timeout",
            "disk",
            "full",
            "PoolExhausted",
            "poolexhausted",
            "HTTPServerError",
            "getUserById",
            "utf8Decoder",
            "user_id=42",
            "a",
            "7",
            "404",
            "3.14",
            "deadbeef",
            "face",
            "192.0.2.7",
            "192.0.2.71",
            "[192.0.2.7]:8443",
            "/var/log/app.log",
            "连接超时",
            "支付网关连接成功",
            "redis连接",
            "サーバー",
            "Größe",
            "ΣΟΦΟΣ",
            "σοφος",
            "İstanbul",
            "ошибка",
            "😀",
            "it's",
            "--");
    private static final List<String> INTEGERS = List.of("0", "1", "-1", "7", "12", "100", "404", "9007199254740992");
    private static final List<String> BIG_INTEGERS =
            List.of("9007199254740993", "9223372036854775807", "-9223372036854775808", "812345678901234567");
    private static final List<String> FRACTIONS =
            List.of("0.5", "-0.0", "0.0", "-2.25", "12.0", "1e300", "NaN", "Infinity", "-Infinity");
    private static final List<String> BOOLEANS = List.of("true", "false");
    private static final List<String> TEXTS = List.of(
            "\"\"", "\"12\"", "\"007\"", "\"warn\"", "\"é\"", "\"😀\"", "\"\uFFFD\"", "\"" + "long".repeat(80) + "\"");
    private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM");
    private static final int SPAN_SECONDS = 2 * 3600;

    /** Each column's kinds of value. A later kind appears only in later requests, so that the column widens. */
    static final Map<String, List<List<String>>> COLUMNS = ImmutableMap.of(
            "whole", List.of(INTEGERS, BIG_INTEGERS),
            "fraction", List.of(FRACTIONS),
            "number", List.of(INTEGERS, FRACTIONS),
            "flag", List.of(BOOLEANS),
            "label", List.of(TEXTS),
            "anything", List.of(INTEGERS, FRACTIONS, BIG_INTEGERS, BOOLEANS, TEXTS),
            "error", List.of(INTEGERS, TEXTS));

    private final Random random;
    private final List<String> texts = new ArrayList<>();
    private final List<Duration> times = new ArrayList<>();

    RandomLogs(long seed) {
        this.random = new Random(seed);
    }

    /** @param progress from 0 for a stream's first request to 1 for its last */
    String request(int rows, double progress) {
        // A request draws on a few values only, so that files differ in their bounds.
        Map<String, List<String>> values = new LinkedHashMap<>();
        COLUMNS.forEach((column, kinds) -> {
            List<List<String>> seen = kinds.subList(0, 1 + (int) Math.round(progress * (kinds.size() - 1)));
            values.put(
                    column,
                    Stream.generate(() -> random.nextInt(5) == 0 ? "null" : pick(pick(seen)))
                            .limit(1 + random.nextInt(4))
                            .toList());
        });
        int firstSecond = random.nextInt(SPAN_SECONDS);
        StringBuilder json = new StringBuilder();
        for (int row = 0; row < rows; row++) {
            Duration time = Duration.ofSeconds(firstSecond + random.nextInt(900), 1000L * random.nextInt(3));
            json.append("{\"n\":%s,\"_timestamp\":\"%s\"".formatted(times.size(), LakeQueries.START.plus(time)));
            times.add(time);
            values.forEach((column, choices) -> json.append(",\"%s\":%s".formatted(column, pick(choices))));
            if (random.nextInt(8) > 0) {
                json.append(",\"message\":\"%s\"".formatted(text()));
            }
            if (progress > 0.5 && random.nextInt(4) == 0) {
                json.append(",\"log\":\"%s\"".formatted(text()));
            }
            json.append("}\n");
        }
        return json.toString();
    }

    int rowCount() {
        return times.size();
    }

    private String text() {
        String text = Stream.generate(this::word)
                .limit(random.nextInt(6))
                .collect(joining(pick(List.of(" ", " ", ", ", "-", ""))));
        texts.add(text);
        return text;
    }

    private String word() {
        return switch (random.nextInt(12)) {
            case 0 -> new UUID(random.nextLong(), random.nextLong()).toString();
            case 1 -> Long.toHexString(random.nextLong());
            case 2 -> "10.0.%s.%s".formatted(random.nextInt(4), random.nextInt(256));
            case 3 -> "worker" + random.nextInt(1000) + pick(List.of("", "Pool", "ms"));
            default -> pick(WORDS);
        };
    }

    /** @param types the SQL type of each column that the stream has */
    String predicate(Map<String, String> types, int depth) {
        return switch (random.nextInt(depth == 0 ? 4 : 0, 14)) {
            case 0, 1 -> "(%s AND %s)".formatted(predicate(types, depth - 1), predicate(types, depth - 1));
            case 2 -> "(%s OR %s)".formatted(predicate(types, depth - 1), predicate(types, depth - 1));
            case 3 -> "NOT (%s)".formatted(predicate(types, depth - 1));
            case 4 -> timePredicate();
            case 5, 6, 7 -> comparison(types);
            case 8, 9, 10 -> textPredicate();
            default ->
                "match_all(%s, %s)"
                        .formatted(
                                random.nextInt(5) == 0 ? "message" : "_text",
                                quote(random.nextInt(4) == 0 ? term() + " " + term() : term()));
        };
    }

    private String textPredicate() {
        String column = pick(List.of("message", "message", "_text"));
        String piece = piece(random.nextBoolean() ? pick(WORDS) : pick(texts));
        String other = piece(pick(WORDS));
        String regex = pick(List.of("", "^", "(?i)"))
                + piece.replace(".", "\\.")
                + pick(List.of("", "?x*", ".*" + other, "|" + other, "\\b"));
        return switch (random.nextInt(7)) {
            case 0 ->
                "%s LIKE %s"
                        .formatted(
                                column,
                                like(pick(List.of("%", "%", "", "_"))
                                        + piece
                                        + pick(List.of("%", "%", "", "_%", "%" + other + "%"))));
            case 1 -> "lower(%s) NOT LIKE %s".formatted(column, like("%" + piece.toLowerCase(Locale.ROOT) + "%"));
            case 2 -> "str_match(%s, %s)".formatted(column, quote(piece));
            case 3 -> "str_match_ignore_case(%s, %s)".formatted(column, quote(piece.toUpperCase(Locale.ROOT)));
            case 4 ->
                "%s(%s, %s, %s)"
                        .formatted(
                                pick(List.of("fuzzy_match", "fuzzy_match_all")),
                                column,
                                quote(other),
                                random.nextInt(3));
            default ->
                "%s(%s, %s)"
                        .formatted(
                                pick(List.of("re_match", "re_not_match", "regexp_like")),
                                column,
                                quote(piece.isEmpty() ? "^$" : regex));
        };
    }

    String timePredicate() {
        String function = pick(List.of(
                "%s",
                "%s",
                "%s",
                "date(%s)",
                "to_unixtime(%s)",
                "date_trunc('minute', %s)",
                "date_trunc('week', %s)",
                "date_bin(INTERVAL '90' SECOND, %s)"));
        // A time without a zone is in the session's.
        String time = LakeQueries.time(pick(times));
        return "%s %s %s"
                .formatted(
                        function.formatted("_timestamp"),
                        pick(OPERATORS),
                        function.formatted(random.nextInt(8) == 0 ? time.replace(" UTC", "") : time));
    }

    private String comparison(Map<String, String> types) {
        String column =
                pick(COLUMNS.keySet().stream().filter(types::containsKey).toList());
        Supplier<String> value = () -> "TRY_CAST(%s AS %s)"
                .formatted(quote(pick(pick(COLUMNS.get(column))).replace("\"", "")), types.get(column));
        return "(%s %s)"
                .formatted(
                        column,
                        switch (random.nextInt(8)) {
                            case 0 -> pick(List.of("IS NULL", "IS NOT NULL"));
                            case 1 -> "%s (%s, %s)".formatted(pick(List.of("IN", "NOT IN")), value.get(), value.get());
                            case 2 -> "BETWEEN %s AND %s".formatted(value.get(), value.get());
                            default -> pick(OPERATORS) + " " + value.get();
                        });
    }

    /** Mostly a piece of some row's text, cut anywhere. */
    private String term() {
        String word = random.nextBoolean() ? pick(WORDS) : pick(Splitter.on(' ').splitToList(pick(texts)));
        return switch (random.nextInt(10)) {
            case 0 -> piece(word) + "*";
            case 1 -> "*" + piece(word);
            case 2 -> "*" + piece(word) + "*";
            case 3 -> "\"" + piece(pick(texts)) + "\"";
            case 4 -> word.toUpperCase(Locale.ROOT);
            case 5 -> pick(Splitter.onPattern("\\W|(?=[A-Z])").splitToList("a " + word));
            default -> word;
        };
    }

    private String piece(String text) {
        int[] characters = text.codePoints().toArray();
        int start = random.nextBoolean() ? 0 : random.nextInt(characters.length / 2 + 1);
        int end =
                random.nextBoolean() ? characters.length : random.nextInt(characters.length / 2, characters.length + 1);
        return new String(characters, start, end - start);
    }

    /** Trino's own LIKE never matches a character beyond U+FFFF in a pattern that has an underscore. */
    private static String like(String pattern) {
        return quote(pattern.contains("_") ? pattern.replace("😀", "_") : pattern);
    }

    private static String quote(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
