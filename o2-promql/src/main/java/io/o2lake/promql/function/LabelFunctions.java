package io.o2lake.promql.function;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import io.o2lake.promql.run.Distinct;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.series.Regexes;
import io.o2lake.promql.syntax.Expr;
import io.o2lake.promql.syntax.Expr.Call;
import io.o2lake.promql.syntax.Expr.Range;
import io.o2lake.promql.syntax.Expr.Selector;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** {@code label_replace}, {@code label_join}, and the labels of {@code absent}. */
public final class LabelFunctions {
    /** Prevents nested calls from doubling a value until it fills the heap. */
    private static final int MAX_VALUE_LENGTH = 1 << 20;

    private static final java.util.regex.Pattern REFERENCE = java.util.regex.Pattern.compile(
            "\\$(?:\\$|\\{(\\w+)}|(\\w+))", java.util.regex.Pattern.UNICODE_CHARACTER_CLASS);

    private LabelFunctions() {}

    public static Rows replace(Run run, Call call, Rows input) {
        Pattern pattern;
        try {
            pattern = Regexes.compile(call.text(4));
        } catch (IllegalArgumentException _) {
            throw Run.error("invalid regular expression in label_replace(): " + call.text(4));
        }
        String target = validName(call.text(1), "invalid destination label name in label_replace()");
        // Many series share a value.
        Map<String, Optional<String>> replacements = new ConcurrentHashMap<>();
        return Distinct.of(
                run,
                input.map(row -> replacements
                        .computeIfAbsent(row.label(call.text(3)), value -> expand(pattern, value, call.text(2)))
                        .ifPresent(value -> set(run, row, target, value))));
    }

    public static Rows join(Run run, Call call, Rows input) {
        List<String> sources = IntStream.range(3, call.arguments().size())
                .mapToObj(i -> validName(call.text(i), "invalid source label name in label_join()"))
                .toList();
        String target = validName(call.text(1), "invalid destination label name in label_join()");
        return Distinct.of(run, input.map(row -> {
            StringJoiner joined = new StringJoiner(call.text(2));
            sources.forEach(source -> checkLength(joined.add(row.label(source)).length()));
            set(run, row, target, joined.toString());
        }));
    }

    /** The labels that a selector fixes. One that has two matchers is not fixed. */
    public static Labels ofAbsent(Expr argument) {
        Expr selected = argument instanceof Range range ? range.selector() : argument;
        Map<String, String> labels = new HashMap<>();
        Set<String> fixed = new HashSet<>();
        for (Matcher matcher : selected instanceof Selector selector ? selector.matchers() : List.<Matcher>of()) {
            labels.put(
                    matcher.name(),
                    matcher.kind() == Matcher.Kind.EQUAL && fixed.add(matcher.name()) ? matcher.value() : "");
        }
        labels.remove(Labels.NAME);
        return Labels.of(labels);
    }

    static String validName(String name, String message) {
        if (!Quoting.isValidLabelName(name)) {
            throw Run.error(message + ": " + name);
        }
        return name;
    }

    private static void set(Run run, Row row, String name, String value) {
        run.hold(value.length() / Long.BYTES);
        row.setLabels(row.labels().with(name, value));
        row.setDropsName(row.dropsName() && !name.equals(Labels.NAME));
    }

    /** Fills in {@code $1}, {@code ${1}} and {@code $name}, with nothing for a group that there is not. */
    private static Optional<String> expand(Pattern pattern, String value, String template) {
        com.google.re2j.Matcher match = pattern.matcher(value);
        if (!match.matches()) {
            return Optional.empty();
        }
        StringBuilder expanded = new StringBuilder();
        int done = 0;
        for (java.util.regex.Matcher reference = REFERENCE.matcher(template);
                reference.find();
                done = reference.end()) {
            expanded.append(template, done, reference.start());
            String name = reference.group(1) == null ? reference.group(2) : reference.group(1);
            if (name == null) {
                expanded.append('$');
                continue;
            }
            int group = name.matches("0|[1-9]\\d{0,7}")
                    ? Integer.parseInt(name)
                    : pattern.namedGroups().getOrDefault(name, -1);
            if (group >= 0 && group <= match.groupCount()) {
                checkLength(expanded.append(requireNonNullElse(match.group(group), ""))
                        .length());
            }
        }
        return Optional.of(expanded.append(template, done, template.length()).toString());
    }

    private static void checkLength(int length) {
        if (length > MAX_VALUE_LENGTH) {
            throw Run.error("a label's value would be longer than " + MAX_VALUE_LENGTH + " characters");
        }
    }
}
