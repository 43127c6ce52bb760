package io.o2lake.scheduler.rule;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import io.o2lake.promql.QueryException;
import io.o2lake.promql.syntax.Durations;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A part of a definition in JSON or YAML. Each way to read it refuses anything else with a {@link Mistake}. */
public record Field(JsonNode value, JsonPointer place) {
    private static final int MAX_NAME_LENGTH = 256;
    private static final Duration LONGEST = Duration.ofDays(3650);

    public static Field of(JsonNode definition) {
        return new Field(definition, JsonPointer.empty());
    }

    public Field get(String key) {
        require(isAbsent() || value.isObject(), "must be a mapping of keys to values");
        return new Field(value.path(key), place.appendProperty(key));
    }

    public boolean isAbsent() {
        return value.isMissingNode() || value.isNull();
    }

    public <T> Optional<T> ifGiven(Function<Field, T> read) {
        return isAbsent() ? Optional.empty() : Optional.of(read.apply(this));
    }

    /** A misspelled key is refused, as a rule that silently lacks its threshold or destination is worse than none. */
    public void allowOnly(Collection<String> keys) {
        require(value.isObject(), "must be a mapping of keys to values");
        value.fieldNames()
                .forEachRemaining(key -> get(key).require(
                                keys.contains(key), "is not known here. The keys are " + String.join(", ", keys)));
    }

    public String text() {
        require(!isAbsent(), "is missing");
        require(value.isValueNode(), "must be text");
        return value.asText();
    }

    public String textOr(String otherwise) {
        return isAbsent() || text().isBlank() ? otherwise : text();
    }

    public String name() {
        String name = text().strip();
        require(
                !name.isEmpty()
                        && name.length() <= MAX_NAME_LENGTH
                        && CharMatcher.javaIsoControl().matchesNoneOf(name),
                "must be 1 to %s characters on one line".formatted(MAX_NAME_LENGTH));
        return name;
    }

    /** In lower case. The first is the default. */
    public String choice(String... choices) {
        String choice = textOr(choices[0]).strip().toLowerCase(Locale.ROOT);
        require(List.of(choices).contains(choice), "must be one of " + String.join(", ", choices));
        return choice;
    }

    public boolean flag(boolean otherwise) {
        return isAbsent()
                ? otherwise
                : List.of("true", "yes", "on").contains(choice("false", "true", "no", "yes", "off", "on"));
    }

    /** Zero if it is not given. */
    public long count() {
        Long count = Longs.tryParse(textOr("0").strip());
        require(count != null && count >= 0 && count <= Integer.MAX_VALUE, "must be a whole number, and not negative");
        return requireNonNull(count);
    }

    public Duration duration() {
        String text = CharMatcher.whitespace().removeFrom(text());
        OptionalLong millis = text.equals("0") ? OptionalLong.of(0) : Durations.parse(text);
        require(
                millis.isPresent() && millis.getAsLong() <= LONGEST.toMillis(),
                "must be a duration such as 30s, 5m or 1h30m, of at most ten years");
        return Duration.ofMillis(millis.getAsLong());
    }

    public Duration durationOr(Duration otherwise) {
        return isAbsent() ? otherwise : duration();
    }

    public List<Field> items() {
        require(isAbsent() || value.isArray(), "must be a list");
        return IntStream.range(0, value.size())
                .mapToObj(index -> new Field(value.get(index), place.appendIndex(index)))
                .toList();
    }

    /** One alone needs no list around it. */
    public List<String> names() {
        return (isAbsent() || value.isArray() ? items() : List.of(this))
                .stream().map(Field::name).distinct().toList();
    }

    public <T> Map<String, T> entries(Function<Field, T> read) {
        require(isAbsent() || value.isObject(), "must be a mapping of keys to values");
        Map<String, T> entries = new LinkedHashMap<>();
        value.fieldNames().forEachRemaining(key -> entries.put(key, read.apply(get(key))));
        return entries;
    }

    /** What a parser refuses becomes a mistake of this field. */
    public <T> T parsed(Function<String, T> parser) {
        String text = text();
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | QueryException | DateTimeException e) {
            throw mistake("is wrong: " + e.getMessage());
        }
    }

    public void require(boolean condition, String complaint) {
        if (!condition) {
            throw mistake(complaint);
        }
    }

    public Mistake mistake(String complaint) {
        JsonPointer last = place.last();
        String subject = last == null
                ? "The definition"
                : last.mayMatchElement()
                        ? "Item " + (last.getMatchingIndex() + 1)
                        : "'" + last.getMatchingProperty() + "'";
        return new Mistake(place, subject + " " + complaint);
    }
}
