package io.o2lake.promql.syntax;

import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Parses lists of label names, and of matchers. Either may end with a comma. */
record LabelSyntax(QueryText query, Lexer tokens) {
    private static final String GROUPING = "grouping opts";
    private static final String MATCHING = "label matching";

    List<String> names() {
        return list("(", ")", GROUPING, () -> {
            Token name = name(GROUPING, "label");
            if (!Quoting.isValidLabelName(name.text())) {
                throw query.error(name.position(), "invalid label name for grouping: " + Quoting.quote(name.text()));
            }
            return name.text();
        });
    }

    List<Matcher> matchers() {
        return list("{", "}", MATCHING, this::matcher);
    }

    private <T> List<T> list(String open, String close, String context, Supplier<T> element) {
        tokens.expect(open, context);
        List<T> elements = new ArrayList<>();
        while (!tokens.accept(close)) {
            elements.add(element.get());
            if (!tokens.accept(",") && !tokens.sees(close)) {
                throw tokens.unexpected(context, "\",\" or \"" + close + "\"");
            }
        }
        return List.copyOf(elements);
    }

    private Token name(String context, String expected) {
        if (tokens.peek().kind() != Kind.WORD && tokens.peek().kind() != Kind.STRING) {
            throw tokens.unexpected(context, expected);
        }
        return tokens.take();
    }

    private Matcher matcher() {
        Token name = name(MATCHING, "identifier or \"}\"");
        for (Matcher.Kind kind : Matcher.Kind.values()) {
            if (tokens.accept(kind.symbol())) {
                if (tokens.peek().kind() != Kind.STRING) {
                    throw tokens.unexpected(MATCHING, "string");
                }
                try {
                    return new Matcher(name.text(), kind, tokens.take().text());
                } catch (IllegalArgumentException e) {
                    throw query.error(name.position(), String.valueOf(e.getMessage()));
                }
            }
        }
        if (name.kind() != Kind.STRING) {
            throw tokens.unexpected(MATCHING, "label matching operator");
        }
        return Matcher.equal(Labels.NAME, name.text());
    }
}
