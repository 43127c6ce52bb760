package io.o2lake.gateway.dialect;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CompileTimeConstant;
import io.o2lake.gateway.sql.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An expression in Trino's SQL.
 *
 * @param literal its text, if it was written as a number or in quotes
 * @param buckets if it is a histogram's key
 */
public record Value(Sql sql, Kind kind, Optional<String> literal, Optional<Buckets> buckets) {
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");

    static Value of(Kind kind, Sql sql) {
        return new Value(sql, kind, Optional.empty(), Optional.empty());
    }

    static Value of(Kind kind, @CompileTimeConstant String template, Value... parts) {
        return of(kind, Sql.of(template, Stream.of(parts).map(Value::sql).toArray()));
    }

    static Value text(String text) {
        return new Value(Sql.literal(text), Kind.TEXT, Optional.of(text), Optional.empty());
    }

    static Value integer(long number) {
        return new Value(Sql.literal(number), Kind.INTEGER, Optional.of(Long.toString(number)), Optional.empty());
    }

    /** Empty if the text is no number. A fraction is a double, where Trino would read a decimal. */
    static Optional<Value> number(String text) {
        if (!NUMBER.matcher(text).matches()) {
            return Optional.empty();
        }
        Long whole = Longs.tryParse(CharMatcher.is('+').trimLeadingFrom(text));
        return Optional.of(
                whole != null
                        ? integer(whole)
                        : new Value(
                                Sql.of("DOUBLE ?", Sql.literal(text)),
                                Kind.FRACTION,
                                Optional.of(text),
                                Optional.empty()));
    }

    static Sql list(List<Value> values) {
        return Sql.list(values.stream().map(Value::sql).toList());
    }

    /** For where the writer has to give a constant. */
    String constant(String what) {
        return literal.orElseThrow(() -> new IllegalArgumentException(what + " must be a constant"));
    }

    Value asNumber() {
        return kind == Kind.MICROS ? of(Kind.INTEGER, "to_unix_micros(?)", this) : this;
    }

    Value asText() {
        if (literal.isPresent()) {
            return text(literal.get());
        }
        return switch (kind) {
            case MICROS, INTEGER, BOOLEAN, UNKNOWN -> of(Kind.TEXT, "CAST(? AS varchar)", asNumber());
            // Trino would write 0.5 as 5.0E-1.
            case FRACTION -> of(Kind.TEXT, "json_format(CAST(? AS json))", this);
            case TIMESTAMP -> of(Kind.TEXT, "to_iso8601(?)", this);
            case TEXT, INTERVAL -> this;
        };
    }

    /** An integer counts microseconds. */
    Value asTime() {
        if (kind == Kind.TEXT && literal.isPresent()) {
            String written = literal.get().strip();
            return number(written).map(Value::asTime).orElseGet(() -> time(Times.parse(written)));
        }
        return switch (kind) {
            case INTEGER -> of(Kind.TIMESTAMP, "from_unix_micros(?)", this);
            case FRACTION -> of(Kind.TIMESTAMP, "from_unix_micros(CAST(? AS bigint))", this);
            case TEXT ->
                of(
                        Kind.TIMESTAMP,
                        "CAST(from_iso8601_timestamp_nanos(replace(?, ' ', 'T')) AS timestamp(6) with time zone)",
                        this);
            default -> of(Kind.TIMESTAMP, sql);
        };
    }

    static Value time(Instant time) {
        return of(Kind.TIMESTAMP, Sql.literal(time));
    }

    /** This in the terms of what it is compared with, as far as Trino would not see to that. */
    Value comparableTo(Value other) {
        if (other.kind.isTime() && (kind == Kind.TEXT || kind.isNumber())) {
            return asTime();
        }
        if (kind == Kind.TEXT && other.kind.isNumber()) {
            return literal.isPresent()
                    ? number(literal.get().strip())
                            .orElseThrow(() -> new IllegalArgumentException(
                                    "%s is no number, and is compared with one".formatted(sql)))
                    : of(Kind.FRACTION, "TRY_CAST(? AS double)", this);
        }
        if (kind == Kind.TEXT && other.kind == Kind.BOOLEAN) {
            return of(Kind.BOOLEAN, "TRY_CAST(? AS boolean)", this);
        }

        return this;
    }
}
