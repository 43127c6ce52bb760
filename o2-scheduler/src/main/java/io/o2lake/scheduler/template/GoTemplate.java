package io.o2lake.scheduler.template;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import io.o2lake.promql.series.Labels;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** A parsed template. Its values are texts, numbers, booleans, lists and maps. Safe for many threads. */
public final class GoTemplate {
    private static final int MAX_LENGTH = 64 << 10;
    private static final int MAX_STEPS = 100_000;

    /** @param query evaluates PromQL at the time of the alert */
    public record Surroundings(String externalUrl, Function<String, Map<Labels, Double>> query) {}

    /** What a part of a template sees, and where it writes. */
    record Scope(Object dot, Map<String, Object[]> variables, Expansion expansion) {
        Scope enter(Object newDot) {
            checkArgument(++expansion.steps <= MAX_STEPS, "it takes too many steps");
            return new Scope(newDot, new HashMap<>(variables), expansion);
        }

        void write(String text) {
            expansion.text.append(bounded(text));
            bounded(expansion.text);
        }
    }

    static final class Expansion {
        final Surroundings surroundings;
        private final StringBuilder text = new StringBuilder();
        private int steps;

        private Expansion(Surroundings surroundings) {
            this.surroundings = surroundings;
        }
    }

    interface Part {
        void write(Scope scope);
    }

    private final Part root;

    private GoTemplate(Part root) {
        this.root = root;
    }

    /** @throws IllegalArgumentException if it is no template */
    public static GoTemplate parse(String text) {
        return new GoTemplate(new TemplateParser(text).parse());
    }

    public static GoTemplate literal(String text) {
        return new GoTemplate(scope -> scope.write(text));
    }

    static <T extends CharSequence> T bounded(T text) {
        checkArgument(text.length() <= MAX_LENGTH, "it makes more than the limit of %s characters", MAX_LENGTH);
        return text;
    }

    /** A failure becomes the text, as it does in Prometheus: the alert matters more than its wording. */
    public String expand(Map<String, String> labels, double value, Surroundings surroundings) {
        Map<String, Object> data = Map.of(
                "Labels",
                labels,
                "Value",
                value,
                "ExternalLabels",
                Map.of(),
                "ExternalURL",
                surroundings.externalUrl());
        Map<String, Object[]> variables = new HashMap<>(Map.of("$", new Object[] {data}));
        data.forEach((name, given) ->
                variables.put("$" + Ascii.toLowerCase(name.charAt(0)) + name.substring(1), new Object[] {given}));
        Expansion expansion = new Expansion(surroundings);
        try {
            root.write(new Scope(data, variables, expansion));
            return expansion.text.toString();
        } catch (RuntimeException e) {
            return "<error expanding template: %s>".formatted(e.getMessage());
        }
    }
}
