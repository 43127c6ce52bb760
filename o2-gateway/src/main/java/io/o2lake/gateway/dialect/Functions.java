package io.o2lake.gateway.dialect;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.o2lake.gateway.sql.Sql;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Calls of functions. One that is not named here goes to Trino as it is, so Trino's own work too. */
record Functions(Selects.Context context) {
    static final Set<String> AGGREGATES = words("""
            any_value approx_distinct approx_median approx_most_frequent approx_percentile approx_percentile_cont approx_topk arbitrary
            array_agg avg bool_and bool_or corr count count_if covar_pop covar_samp every geometric_mean kurtosis map_agg max max_by mean
            min min_by regr_intercept regr_slope skewness stddev stddev_pop stddev_samp string_agg sum summary_percentile var_pop var_samp variance""");

    private static final Map<String, String> RENAMED =
            Splitter.on(CharMatcher.whitespace()).withKeyValueSeparator('>').split("""
                    approx_percentile_cont>approx_percentile summary_percentile>approx_percentile mean>avg ifnull>coalesce nvl>coalesce
                    char_length>length character_length>length btrim>trim instr>strpos re_matches>regexp_extract_all array_length>cardinality
                    array_has>contains array_to_string>array_join string_to_array>split trunc>truncate levenshtein>levenshtein_distance isnan>is_nan""");
    private static final Set<String> LIKE_FIRST_ARGUMENT = words("""
            min max min_by max_by any_value arbitrary lag lead first_value last_value nth_value""");
    private static final Set<String> OF_NUMBERS = words("""
            abs ceil ceiling floor round truncate mod sum approx_percentile""");
    private static final Set<String> TO_FRACTION = words("""
            avg stddev stddev_pop stddev_samp var_pop var_samp variance sqrt ln exp pow power log2 log10""");
    private static final Set<String> TO_INTEGER = words("""
            count count_if approx_distinct arrcount cardinality row_number rank dense_rank""");
    private static final Set<String> TESTS_OF_TEXT = words("""
            str_match str_match_ignore_case match_field match_field_ignore_case re_match re_not_match fuzzy_match regexp_like starts_with""");
    private static final Set<String> OF_TEXT = words("""
            lower upper trim ltrim rtrim substr substring replace split_part lpad rpad regexp_extract spath""");

    private static Set<String> words(String text) {
        return ImmutableSet.copyOf(Splitter.on(CharMatcher.whitespace()).split(text));
    }

    /** The arguments of one call. */
    private record Call(String name, List<Value> all) {
        Value get(int index) {
            checkArgument(index < all.size(), "%s needs more arguments", name);
            return all.get(index);
        }

        Call of(int least, int most) {
            checkArgument(all.size() >= least && all.size() <= most, "%s does not take %s arguments", name, all.size());
            return this;
        }

        Optional<String> constant(int index, String what) {
            return index < all.size() ? Optional.of(all.get(index).constant(what)) : Optional.empty();
        }

        List<Value> withFirst(UnaryOperator<Value> change) {
            return Stream.concat(Stream.of(change.apply(get(0))), all.stream().skip(1))
                    .toList();
        }
    }

    /** {@code apply} writes the call itself, from Trino's name and arguments, with whatever clauses it has. */
    Value call(String written, List<Value> arguments, BiFunction<String, List<Value>, Sql> apply) {
        String name = RENAMED.getOrDefault(written, written);
        Call call = new Call(written, arguments);
        if (LIKE_FIRST_ARGUMENT.contains(name)) {
            return Value.of(call.get(0).kind(), apply.apply(name, arguments));
        }
        if (OF_NUMBERS.contains(name) || TO_FRACTION.contains(name)) {
            Kind kind = OF_NUMBERS.contains(name) ? call.get(0).asNumber().kind() : Kind.FRACTION;
            return Value.of(kind, apply.apply(name, call.withFirst(Value::asNumber)));
        }
        if (TESTS_OF_TEXT.contains(name) || OF_TEXT.contains(name) || name.equals("length") || name.equals("strpos")) {
            Kind kind = TESTS_OF_TEXT.contains(name) ? Kind.BOOLEAN : OF_TEXT.contains(name) ? Kind.TEXT : Kind.INTEGER;
            return Value.of(kind, apply.apply(name, call.withFirst(Value::asText)));
        }
        return switch (name) {
            case "coalesce", "greatest", "least", "nullif" -> {
                List<Value> alike = alike(arguments);
                yield Value.of(kindOf(alike), apply.apply(name, alike));
            }
            case "approx_median" ->
                Value.of(
                        Kind.FRACTION,
                        apply.apply(
                                "approx_percentile",
                                List.of(call.of(1, 1).get(0).asNumber(), Value.of(Kind.FRACTION, "5e-1"))));
            case "string_agg" ->
                Value.of(
                        Kind.TEXT,
                        Sql.of(
                                "array_join(?, ?)",
                                apply.apply(
                                        "array_agg",
                                        List.of(call.of(2, 2).get(0).asText())),
                                call.get(1).sql()));
            default ->
                scalar(call)
                        .orElseGet(() -> Value.of(
                                TO_INTEGER.contains(name) ? Kind.INTEGER : Kind.UNKNOWN, apply.apply(name, arguments)));
        };
    }

    /** Values of which one becomes a result. A time among numbers is a number. */
    static List<Value> alike(List<Value> values) {
        if (values.stream().anyMatch(value -> value.kind() == Kind.TEXT)) {
            return values.stream().map(Value::asText).toList();
        }
        return values.stream().anyMatch(value -> value.kind().isNumber())
                ? values.stream().map(Value::asNumber).toList()
                : values;
    }

    static Kind kindOf(List<Value> alike) {
        return alike.stream()
                .map(Value::kind)
                .filter(kind -> kind != Kind.UNKNOWN)
                .max(Comparator.naturalOrder())
                .orElse(Kind.UNKNOWN);
    }

    private Optional<Value> scalar(Call call) {
        return Optional.ofNullable(
                switch (call.name()) {
                    case "histogram" -> histogram(call.of(1, 3));
                    case "now" -> Value.of(Kind.TIMESTAMP, "now()");
                    case "to_timestamp_micros" -> call.of(1, 1).get(0).asTime();
                    case "to_timestamp_millis" -> fromEpoch(call, 1000);
                    case "to_timestamp", "to_timestamp_seconds", "from_unixtime" -> fromEpoch(call, 1_000_000);
                    case "cast_to_timestamp" ->
                        Value.of(
                                Kind.INTEGER,
                                "to_unix_micros(?)",
                                call.of(1, 1).get(0).asTime());
                    case "to_unixtime" ->
                        Value.of(
                                Kind.INTEGER,
                                "(to_unix_micros(?) / 1000000)",
                                call.of(1, 1).get(0).asTime());
                    case "date_trunc" ->
                        Value.of(
                                Kind.TIMESTAMP,
                                "date_trunc(?, ?)",
                                call.of(2, 2).get(0),
                                call.get(1).asTime());
                    case "date_bin" ->
                        Value.of(
                                Kind.TIMESTAMP,
                                "date_bin(?, ?, ?)",
                                call.of(2, 3)
                                        .get(0)
                                        .literal()
                                        .map(Times::interval)
                                        .orElse(call.get(0)),
                                call.get(1).asTime(),
                                call.all().size() > 2 ? call.get(2).asTime() : Value.time(Instant.EPOCH));
                    case "date_part" -> part(call.of(2, 2).get(0).constant("The part of a time"), call.get(1));
                    case "date_format", "to_char" ->
                        Value.of(
                                Kind.TEXT,
                                "date_format(at_timezone(?, ?), ?)",
                                call.of(2, 3).get(0).asTime(),
                                Value.text(call.constant(2, "A time zone").orElse("UTC")),
                                Value.text(Times.format(call.get(1).constant("A time's format"))));
                    case "time_range" ->
                        Value.of(
                                Kind.BOOLEAN,
                                "(? >= ? AND ? < ?)",
                                call.of(3, 3).get(0).asTime(),
                                call.get(1).asTime(),
                                call.get(0).asTime(),
                                call.get(2).asTime());
                    // Trino's gives null for a null, and takes only text.
                    case "concat" ->
                        Value.of(
                                Kind.TEXT,
                                Sql.of("concat_ws('', ?)", Value.list(Lists.transform(call.all(), Value::asText))));
                    case "contains" ->
                        call.of(2, 2).get(0).kind() == Kind.TEXT
                                ? Value.of(Kind.BOOLEAN, "str_match(?, ?)", call.get(0), call.get(1))
                                : null;
                    case "ends_with" ->
                        Value.of(
                                Kind.BOOLEAN,
                                "starts_with(reverse(?), reverse(?))",
                                call.of(2, 2).get(0).asText(),
                                call.get(1).asText());
                    case "log" -> call.all().size() == 1 ? Value.of(Kind.FRACTION, "log10(?)", call.get(0)) : null;
                    case "regexp_replace" -> replace(call.of(3, 4));
                    case "json_get_str", "json_as_text" -> json(call);
                    case "json_get_int" -> Value.of(Kind.INTEGER, "TRY_CAST(? AS bigint)", json(call));
                    case "json_get_float" -> Value.of(Kind.FRACTION, "TRY_CAST(? AS double)", json(call));
                    case "json_get_bool" -> Value.of(Kind.BOOLEAN, "TRY_CAST(? AS boolean)", json(call));
                    default -> null;
                });
    }

    private Value histogram(Call call) {
        Buckets buckets = new Buckets(
                call.constant(1, "A histogram's interval")
                        .map(Times::duration)
                        .orElse(context.buckets().width()),
                call.constant(2, "A time zone")
                        .map(zone -> Times.offset(zone, context.range().end()))
                        .orElse(context.buckets().offset()));
        return histogram(call.get(0), buckets);
    }

    static Value histogram(Value time, Buckets buckets) {
        Sql start = Sql.of(
                "date_bin(?, ?, ?)",
                Times.interval(buckets.width()).sql(),
                time.asTime().sql(),
                Sql.literal(buckets.origin()));
        return new Value(start, Kind.TIMESTAMP, Optional.empty(), Optional.of(buckets));
    }

    private static Value fromEpoch(Call call, long microsAUnit) {
        Value count = call.of(1, 1).get(0).asNumber();
        return count.kind() == Kind.TEXT || count.kind() == Kind.TIMESTAMP
                ? count.asTime()
                : Value.of(Kind.FRACTION, "(? * ?)", count, Value.integer(microsAUnit))
                        .asTime();
    }

    static Value part(String part, Value of) {
        Value time = of.asTime();
        String name = part.toLowerCase(Locale.ROOT);
        return switch (name) {
            case "year", "quarter", "month", "week", "day", "doy", "hour", "minute", "second" ->
                Value.of(Kind.INTEGER, Sql.of("?(?)", Sql.name(name), time.sql()));
            case "dow" -> Value.of(Kind.INTEGER, "(dow(?) % 7)", time);
            case "epoch" -> Value.of(Kind.FRACTION, "to_unixtime(?)", time);
            default -> throw Parser.unsupported(part + " as a part of a time");
        };
    }

    /** Trino replaces every match, and PostgreSQL only the first unless it is told otherwise. */
    private static Value replace(Call call) {
        String flags = call.constant(3, "The flags of regexp_replace").orElse("");
        checkArgument(flags.matches("[gis]*"), "The flags of regexp_replace are g, i and s");
        String pattern =
                "(?%s:%s)".formatted(flags.replace("g", ""), call.get(1).constant("The pattern of regexp_replace"));
        String replacement = call.get(2).constant("The replacement").replaceAll("\\\\(\\d)", "\\$$1");
        return flags.contains("g")
                ? Value.of(
                        Kind.TEXT,
                        "regexp_replace(?, ?, ?)",
                        call.get(0).asText(),
                        Value.text(pattern),
                        Value.text(replacement))
                : Value.of(
                        Kind.TEXT,
                        "regexp_replace(?, ?, ?)",
                        call.get(0).asText(),
                        Value.text(pattern + "(?<rest>(?s:.*))"),
                        Value.text(replacement + "${rest}"));
    }

    private static Value json(Call call) {
        StringBuilder path = new StringBuilder("$");
        for (Value step : call.of(2, 100).all().subList(1, call.all().size())) {
            String key = step.constant("A key of JSON").replace("\\", "\\\\").replace("\"", "\\\"");
            path.append(step.kind() == Kind.INTEGER ? "[" + key + "]" : "[\"" + key + "\"]");
        }
        return Value.of(Kind.TEXT, "json_extract_scalar(?, ?)", call.get(0), Value.text(path.toString()));
    }
}
