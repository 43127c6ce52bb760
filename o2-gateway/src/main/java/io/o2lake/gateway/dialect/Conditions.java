package io.o2lake.gateway.dialect;

import io.o2lake.gateway.sql.Sql;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.GreaterThan;
import net.sf.jsqlparser.expression.operators.relational.GreaterThanEquals;
import net.sf.jsqlparser.expression.operators.relational.MinorThan;
import net.sf.jsqlparser.expression.operators.relational.MinorThanEquals;
import net.sf.jsqlparser.expression.operators.relational.NotEqualsTo;
import net.sf.jsqlparser.expression.operators.relational.RegExpMatchOperatorType;

/** Comparisons, which OpenObserve allows between text, numbers and times. */
final class Conditions {
    private Conditions() {}

    static Value compare(Value left, ComparisonOperator written, Value right) {
        return switch (written) {
            case EqualsTo _ -> equal(left, Sql.of("="), right);
            case NotEqualsTo _ -> equal(left, Sql.of("<>"), right);
            case MinorThan _ -> order(left, Sql.of("<"), right);
            case MinorThanEquals _ -> order(left, Sql.of("<="), right);
            case GreaterThan _ -> order(left, Sql.of(">"), right);
            case GreaterThanEquals _ -> order(left, Sql.of(">="), right);
            default -> throw Parser.unsupported(written);
        };
    }

    /** A column that has widened to text still equals the numbers that it holds, and its indexes still serve. */
    static Value equal(Value left, Sql operator, Value right) {
        return order(asTextFor(right, left), operator, asTextFor(left, right));
    }

    private static Value asTextFor(Value other, Value value) {
        boolean isConstant = value.literal().isPresent() && other.literal().isEmpty();
        return other.kind() == Kind.TEXT && isConstant ? value.asText() : value;
    }

    static Value order(Value left, Sql operator, Value right) {
        return Value.of(
                Kind.BOOLEAN,
                Sql.of(
                        "(? ? ?)",
                        left.comparableTo(right).sql(),
                        operator,
                        right.comparableTo(left).sql()));
    }

    static Value in(Value value, List<Value> list) {
        List<Value> comparable = list.stream()
                .map(item -> asTextFor(value, item).comparableTo(value))
                .toList();
        return Value.of(Kind.BOOLEAN, Sql.of("(? IN (?))", value.sql(), Value.list(comparable)));
    }

    static Value like(Value text, Value pattern, Optional<Value> escape, boolean ignoreCase) {
        Value subject = ignoreCase ? Value.of(Kind.TEXT, "lower(?)", text.asText()) : text.asText();
        // A backslash escapes unless told otherwise, and unlike in Trino, any character.
        Value written = escape.isPresent()
                ? pattern
                : pattern.literal()
                        .map(constant -> Value.text(constant.replaceAll("(?s)(\\\\[%_\\\\])|\\\\(.)", "$1$2")))
                        .orElse(pattern);
        Value folded = ignoreCase ? Value.of(Kind.TEXT, "lower(?)", written) : written;
        return escape.isEmpty()
                        && written.literal()
                                .filter(constant -> !constant.contains("\\"))
                                .isPresent()
                ? Value.of(Kind.BOOLEAN, "(? LIKE ?)", subject, folded)
                : Value.of(Kind.BOOLEAN, "(? LIKE ? ESCAPE ?)", subject, folded, escape.orElse(Value.text("\\")));
    }

    static Value matches(Value text, RegExpMatchOperatorType operator, Value pattern) {
        return switch (operator) {
            case MATCH_CASESENSITIVE -> Value.of(Kind.BOOLEAN, "re_match(?, ?)", text.asText(), pattern);
            case MATCH_CASEINSENSITIVE ->
                Value.of(Kind.BOOLEAN, "re_match(?, ? || ?)", text.asText(), Value.text("(?i)"), pattern);
            case NOT_MATCH_CASESENSITIVE ->
                negated(true, matches(text, RegExpMatchOperatorType.MATCH_CASESENSITIVE, pattern));
            case NOT_MATCH_CASEINSENSITIVE ->
                negated(true, matches(text, RegExpMatchOperatorType.MATCH_CASEINSENSITIVE, pattern));
        };
    }

    static Value negated(boolean not, Value condition) {
        return not ? Value.of(Kind.BOOLEAN, "(NOT ?)", condition) : condition;
    }
}
