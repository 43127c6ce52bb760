package io.o2lake.promql.syntax;

import static java.util.Objects.requireNonNull;

import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.syntax.Expr.Aggregation;
import io.o2lake.promql.syntax.Expr.Binary;
import io.o2lake.promql.syntax.Expr.Call;
import io.o2lake.promql.syntax.Expr.Many;
import io.o2lake.promql.syntax.Expr.Matching;
import io.o2lake.promql.syntax.Expr.Numeral;
import io.o2lake.promql.syntax.Expr.Parens;
import io.o2lake.promql.syntax.Expr.Range;
import io.o2lake.promql.syntax.Expr.Selector;
import io.o2lake.promql.syntax.Expr.Subquery;
import io.o2lake.promql.syntax.Expr.Text;
import io.o2lake.promql.syntax.Expr.Unary;
import java.util.List;
import java.util.Set;

/** What a query must keep to beyond its grammar. */
record Checks(QueryText query) {
    private static final Set<String> DURATION_FUNCTIONS = Set.of("step", "range", "min_of", "max_of");
    /** Leaves room to add any duration without overflow. */
    private static final double MAX_TIMESTAMP_SECONDS = 1e15;

    void all(Expr expr) {
        switch (expr) {
            case Call call
            when call.name().equals("info") && call.arguments().size() == 2 -> {
                call(call);
                // These matchers are for labels to add, and may all match the empty value.
                Expr labels = call.arguments().getLast();
                require(
                        labels instanceof Selector selector && selector.name().isEmpty(),
                        labels,
                        "expected label selectors only");
                all(call.argument(0));
                return;
            }
            case Call call -> call(call);
            case Aggregation aggregation -> aggregation(aggregation);
            case Selector selector -> selector(selector);
            case Unary unary ->
                require(
                        isOperand(unary.operand()),
                        expr,
                        "unary expression only allowed on expressions of type scalar or instant vector, got \""
                                + unary.operand().type() + "\"");
            case Subquery subquery ->
                require(
                        subquery.inner().type() == Type.VECTOR,
                        expr,
                        "subquery is only allowed on instant vector, got "
                                + subquery.inner().type() + " instead");
            case Numeral _, Text _, Range _, Binary _, Parens _ -> {}
        }
        for (Expr operand : expr.operands()) {
            all(operand);
        }
    }

    Binary binary(Binary binary, int operatorPosition) {
        Operator operator = binary.operator();
        Matching matching = binary.matching();
        boolean scalars = binary.type() == Type.SCALAR && binary.left().type() == Type.SCALAR;
        if (binary.isBool() && !operator.isComparison()) {
            throw query.error(operatorPosition, "bool modifier can only be used on comparison operators");
        }
        if (scalars && operator.isComparison() && !binary.isBool()) {
            throw query.error(operatorPosition, "comparisons between scalars must use BOOL modifier");
        }
        Set<String> matched = Set.copyOf(matching.labels().names());
        for (String name : matching.copied()) {
            if (!matching.labels().excludes() && matched.contains(name)) {
                throw query.error(
                        operatorPosition,
                        "label " + Quoting.quote(name) + " must not occur in ON and GROUP clause at once");
            }
        }
        for (Expr operand : binary.operands()) {
            require(isOperand(operand), operand, "binary expression must contain only scalar and instant vector types");
        }
        String quoted = Quoting.quote(operator.toString());
        if (binary.left().type() == Type.SCALAR || binary.right().type() == Type.SCALAR) {
            require(matched.isEmpty(), binary, "vector matching only allowed between instant vectors");
            require(!matching.fills(), binary, "filling in missing series only allowed between instant vectors");
            require(
                    !operator.isSetOperator(),
                    binary,
                    "set operator " + quoted + " not allowed in binary scalar expression");
            require(
                    !scalars || !operator.isTrim(),
                    binary,
                    "operator " + quoted + " not allowed for Scalar operations");
        } else if (operator.isSetOperator()) {
            require(matching.many() == Many.NEITHER, binary, "no grouping allowed for " + quoted + " operation");
            require(!matching.fills(), binary, "filling in missing series not allowed for set operators");
        }
        return binary;
    }

    Expr duration(Expr duration) {
        for (Expr part : duration.descendants()) {
            boolean allowed = switch (part) {
                case Numeral _, Unary _, Parens _ -> true;
                case Binary binary -> binary.operator().isArithmetic() && binary.operator() != Operator.ATAN2;
                case Call call -> DURATION_FUNCTIONS.contains(call.name());
                default -> false;
            };
            require(
                    allowed,
                    part,
                    "expected a duration, made of numbers, arithmetic, step(), range(), min_of and max_of");
            if (part instanceof Numeral number) {
                require(Math.abs(number.value()) <= Durations.MAX_MILLIS / 1000.0, part, "duration out of range");
            }
        }
        all(duration);
        return duration;
    }

    Expr positiveDuration(Expr duration) {
        require(
                !(duration instanceof Numeral number) || number.value() > 0,
                duration,
                "duration must be greater than 0");
        return duration(duration);
    }

    Expr timestamp(Expr at) {
        if (at instanceof Numeral number) {
            require(
                    Math.abs(number.value()) <= MAX_TIMESTAMP_SECONDS,
                    at,
                    "timestamp out of bounds for @ modifier: " + Floats.brief(number.value()));
        } else {
            require(
                    at instanceof Call call
                            && Set.of("start", "end").contains(call.name())
                            && call.arguments().isEmpty(),
                    at,
                    "expected a timestamp, start() or end() after @");
        }
        return at;
    }

    private void call(Call call) {
        Signature function = call.function();
        int count = call.arguments().size();
        String name = Quoting.quote(call.name());
        if (count < function.least() || count > function.most()) {
            String expected = function.least() == function.most()
                    ? String.valueOf(function.least())
                    : count < function.least() ? "at least " + function.least() : "at most " + function.most();
            throw query.error(
                    call.position(), "expected " + expected + " argument(s) in call to " + name + ", got " + count);
        }
        for (int i = 0; i < count; i++) {
            requireType(call.arguments().get(i), function.parameter(i), "call to function " + name);
        }
    }

    private void aggregation(Aggregation aggregation) {
        Signature signature = requireNonNull(Signature.aggregation(aggregation.name()));
        int count = aggregation.arguments().size();
        require(count > 0, aggregation, "no arguments for aggregate expression provided");
        require(
                count == signature.least(),
                aggregation,
                "wrong number of arguments for aggregate expression provided, expected " + signature.least() + ", got "
                        + count);
        requireType(aggregation.arguments().getLast(), Type.VECTOR, "aggregation expression");
        requireType(aggregation.arguments().getFirst(), signature.parameter(0), "aggregation parameter");
    }

    private void selector(Selector selector) {
        List<Matcher> matchers = selector.matchers();
        if (selector.name().isEmpty()) {
            require(
                    !Matcher.allMatch(matchers, Labels.EMPTY),
                    selector,
                    "vector selector must contain at least one non-empty matcher");
            return;
        }
        for (Matcher matcher : matchers.subList(0, matchers.size() - 1)) {
            if (matcher.name().equals(Labels.NAME)) {
                throw query.error(
                        selector.position(),
                        "metric name must not be set twice: " + Quoting.quote(selector.name()) + " or "
                                + Quoting.quote(matcher.value()));
            }
        }
    }

    private static boolean isOperand(Expr expr) {
        Type type = expr.type();
        return type == Type.SCALAR || type == Type.VECTOR;
    }

    private void requireType(Expr expr, Type type, String context) {
        require(expr.type() == type, expr, "expected type " + type + " in " + context + ", got " + expr.type());
    }

    private void require(boolean holds, Expr expr, String message) {
        if (!holds) {
            throw query.error(expr.position(), message);
        }
    }
}
