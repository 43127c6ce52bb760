package io.o2lake.promql.series;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A condition on one label, which any thread may test. A series without the label has the empty value. */
public final class Matcher {
    public enum Kind {
        EQUAL("="),
        NOT_EQUAL("!="),
        REGEX("=~"),
        NOT_REGEX("!~");

        private final String symbol;

        Kind(String symbol) {
            this.symbol = symbol;
        }

        public String symbol() {
            return symbol;
        }
    }

    private final String name;
    private final Kind kind;
    private final String value;
    private final @Nullable Set<String> literals;
    private final Predicate<String> test;

    /** @throws IllegalArgumentException if a regular expression is malformed or too large */
    public Matcher(String name, Kind kind, String value) {
        this.name = name;
        this.kind = kind;
        this.value = value;
        literals = kind == Kind.EQUAL || kind == Kind.NOT_EQUAL ? Set.of(value) : Regexes.literals(value);
        test = literals == null ? Regexes.test(value) : literals::contains;
    }

    public static Matcher equal(String name, String value) {
        return new Matcher(name, Kind.EQUAL, value);
    }

    public String name() {
        return name;
    }

    public Kind kind() {
        return kind;
    }

    public String value() {
        return value;
    }

    public boolean matches(String labelValue) {
        return test.test(labelValue) != isNegated();
    }

    public boolean isNegated() {
        return kind == Kind.NOT_EQUAL || kind == Kind.NOT_REGEX;
    }

    /** All the values that match, if they can be listed, as for {@code ="a"} and {@code =~"a|b"}. */
    public Optional<Set<String>> onlyValues() {
        return isNegated() ? Optional.empty() : Optional.ofNullable(literals);
    }

    public static boolean allMatch(List<Matcher> matchers, Labels labels) {
        for (Matcher matcher : matchers) {
            if (!matcher.matches(labels.get(matcher.name))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Matcher matcher
                && name.equals(matcher.name)
                && kind == matcher.kind
                && value.equals(matcher.value);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, kind.symbol, value);
    }

    @Override
    public String toString() {
        return Quoting.labelName(name) + kind.symbol + Quoting.quote(value);
    }
}
