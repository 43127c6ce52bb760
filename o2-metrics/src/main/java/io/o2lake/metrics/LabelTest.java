package io.o2lake.metrics;

import io.o2lake.promql.series.Matcher;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * A condition on one label. A series without the label has the empty value.
 *
 * @param onlyValues all that pass, if they can be listed
 */
public record LabelTest(String name, Predicate<String> test, Optional<Set<String>> onlyValues) {
    static LabelTest of(Matcher matcher) {
        Map<String, Boolean> known = new ConcurrentHashMap<>();
        boolean isRegex = matcher.kind() == Matcher.Kind.REGEX || matcher.kind() == Matcher.Kind.NOT_REGEX;
        // Each file has the same values again.
        return new LabelTest(
                matcher.name(),
                isRegex ? value -> known.computeIfAbsent(value, matcher::matches) : matcher::matches,
                matcher.onlyValues());
    }
}
