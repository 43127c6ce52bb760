package io.o2lake.scheduler.template;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.syntax.Expr;
import io.o2lake.promql.syntax.Parser;
import io.o2lake.scheduler.template.GoTemplate.Part;
import io.o2lake.scheduler.template.GoTemplate.Scope;
import io.o2lake.scheduler.template.TemplateTokens.Token;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Reads pipelines, variables, {@code if}, {@code with} and {@code range}. */
final class TemplateParser {
    private static final int MAX_DEPTH = 50;

    private interface Term {
        Object of(Scope scope);
    }

    /** A pipeline, and the variables that it is given to. */
    private record Clause(List<String> variables, boolean declares, Term value) {
        void assign(Scope scope, int index, Object given) {
            if (declares) {
                scope.variables().put(variables.get(index), new Object[] {given});
            } else {
                cell(scope, variables.get(index))[0] = given;
            }
        }

        Object evaluate(Scope scope) {
            Object result = value.of(scope);
            if (!variables.isEmpty()) {
                assign(scope, 0, result);
            }
            return result;
        }
    }

    private final Deque<Token> tokens;
    private final Set<String> known =
            new HashSet<>(List.of("$", "$labels", "$value", "$externalLabels", "$externalURL"));
    private int depth;

    TemplateParser(String text) {
        this.tokens = TemplateTokens.of(text);
    }

    Part parse() {
        Part whole = parts();
        checkArgument(tokens.isEmpty(), "it has an 'end' or 'else' that belongs to nothing");
        return whole;
    }

    private Part parts() {
        checkArgument(!tokens.isEmpty() && tokens.getFirst().isText(), "'else' and 'end' stand alone");
        List<Part> parts = new ArrayList<>();
        while (!tokens.isEmpty() && !at("end") && !at("else")) {
            parts.add(part());
        }
        return scope -> parts.forEach(part -> part.write(scope));
    }

    private Part part() {
        if (tokens.getFirst().isText()) {
            String text = tokens.removeFirst().text();
            return scope -> scope.write(text);
        }
        if (at("if") || at("with") || at("range")) {
            return block();
        }
        Clause clause = clause();
        return clause.variables().isEmpty()
                ? scope -> scope.write(Formats.plain(clause.evaluate(scope)))
                : clause::evaluate;
    }

    private Part block() {
        descend();
        String keyword = tokens.removeFirst().text();
        Clause clause = clause();
        Part body = parts();
        boolean hasElse = take("else");
        // A chained block takes the one end.
        boolean chained = hasElse && (at("if") || at("with"));
        Part otherwise = chained ? block() : hasElse ? parts() : _ -> {};
        checkArgument(chained || (take("end") && tokens.getFirst().isText()), "its '%s' has no 'end'", keyword);
        depth--;
        return outer -> {
            Scope scope = outer.enter(outer.dot());
            Object value = clause.evaluate(scope);
            if (!TemplateFunctions.isTrue(value)) {
                otherwise.write(scope);
            } else if (keyword.equals("range")) {
                range(scope, clause, value, body);
            } else {
                body.write(keyword.equals("with") ? scope.enter(value) : scope);
            }
        };
    }

    private static void range(Scope scope, Clause clause, Object value, Part body) {
        Map<Object, Object> entries = new TreeMap<>();
        switch (value) {
            case Map<?, ?> map -> entries.putAll(map);
            case List<?> list -> list.forEach(item -> entries.put((long) entries.size(), item));
            default -> throw new IllegalArgumentException("range can't iterate over " + Formats.plain(value));
        }
        entries.forEach((key, item) -> {
            Scope inner = scope.enter(item);
            int count = clause.variables().size();
            for (int index = 0; index < count; index++) {
                clause.assign(inner, index, index == count - 1 ? item : key);
            }
            body.write(inner);
        });
    }

    private Clause clause() {
        List<String> variables = new ArrayList<>();
        boolean declares = false;
        if (tokens.stream()
                .limit(4)
                .takeWhile(token -> !token.isText())
                .anyMatch(token -> token.is(":=") || token.is("="))) {
            do {
                variables.add(tokens.removeFirst().text());
            } while (take(","));
            declares = take(":=");
            checkArgument(
                    (declares || take("=")) && variables.stream().allMatch(name -> name.matches("\\$\\w+")),
                    "only a variable takes a value");
            known.addAll(variables);
        }
        Term value = pipeline();
        checkArgument(
                tokens.getFirst().isText(),
                "'%s' cannot stand there",
                tokens.getFirst().text());
        return new Clause(variables, declares, value);
    }

    private Term pipeline() {
        descend();
        int outer = depth - 1;
        Term value = command(Optional.empty());
        while (take("|")) {
            descend();
            value = command(Optional.of(value));
        }
        depth = outer;
        return value;
    }

    private Term command(Optional<Term> piped) {
        Optional<TemplateFunctions.Call> function = Optional.of(tokens.getFirst())
                .filter(token -> !token.isText())
                .flatMap(token -> TemplateFunctions.find(token.text()));
        if (function.isEmpty()) {
            Term operand = operand();
            checkArgument(piped.isEmpty(), "only a function can follow a '|'");
            return operand;
        }
        tokens.removeFirst();
        List<Term> arguments = new ArrayList<>();
        while (!tokens.getFirst().isText() && !at("|") && !at(")")) {
            arguments.add(operand());
        }
        piped.ifPresent(arguments::add);
        return scope -> function.get()
                .apply(Lists.transform(arguments, argument -> argument.of(scope)), scope.expansion().surroundings);
    }

    private Term operand() {
        checkArgument(!tokens.getFirst().isText(), "a value is missing");
        String word = tokens.removeFirst().text();
        if (word.equals("(")) {
            Term inner = pipeline();
            checkArgument(take(")"), "a parenthesis is not closed");
            boolean hasFields =
                    tokens.getFirst().attached() && tokens.getFirst().text().startsWith(".");
            return hasFields ? fields(inner, tokens.removeFirst().text()) : inner;
        }
        if (word.startsWith("$")) {
            String name = word.contains(".") ? word.substring(0, word.indexOf('.')) : word;
            checkArgument(known.contains(name), "the variable %s is not defined", name);
            return fields(scope -> cell(scope, name)[0], word.substring(name.length()));
        }
        if (word.matches("\\.(\\D.*)?")) {
            return fields(Scope::dot, word);
        }
        return TemplateFunctions.find(word)
                .<Term>map(function -> scope -> function.apply(List.of(), scope.expansion().surroundings))
                .orElseGet(() -> {
                    Object constant = constant(word);
                    return _ -> constant;
                });
    }

    private static Object constant(String word) {
        if (word.startsWith("\"") || word.startsWith("`")) {
            // PromQL has its strings from Go too.
            return ((Expr.Text) Parser.parse(word)).value();
        }
        if (word.equals("true") || word.equals("false")) {
            return Boolean.valueOf(word);
        }
        Long whole = Longs.tryParse(word);
        return whole != null
                ? (Object) whole
                : Floats.parse(word)
                        .orElseThrow(() ->
                                new IllegalArgumentException("'%s' is no function that is known here".formatted(word)));
    }

    private static Term fields(Term base, String path) {
        List<String> names = Splitter.on('.').omitEmptyStrings().splitToList(path);
        return scope -> TemplateFunctions.index(base.of(scope), names);
    }

    private static Object[] cell(Scope scope, String name) {
        return requireNonNull(scope.variables().get(name), () -> "undefined variable " + name);
    }

    private void descend() {
        checkArgument(++depth <= MAX_DEPTH, "it is nested more than %s deep", MAX_DEPTH);
    }

    private boolean at(String word) {
        return !tokens.isEmpty() && tokens.getFirst().is(word);
    }

    private boolean take(String word) {
        boolean found = at(word);
        if (found) {
            tokens.removeFirst();
        }
        return found;
    }
}
