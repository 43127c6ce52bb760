package io.o2lake.promql.syntax;

import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.syntax.Expr.Aggregation;
import io.o2lake.promql.syntax.Expr.Binary;
import io.o2lake.promql.syntax.Expr.Call;
import io.o2lake.promql.syntax.Expr.Edges;
import io.o2lake.promql.syntax.Expr.LabelList;
import io.o2lake.promql.syntax.Expr.Many;
import io.o2lake.promql.syntax.Expr.Matching;
import io.o2lake.promql.syntax.Expr.Numeral;
import io.o2lake.promql.syntax.Expr.Parens;
import io.o2lake.promql.syntax.Expr.Selector;
import io.o2lake.promql.syntax.Expr.Subquery;
import io.o2lake.promql.syntax.Expr.Text;
import io.o2lake.promql.syntax.Expr.Timing;
import io.o2lake.promql.syntax.Expr.Unary;
import io.o2lake.promql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses by recursive descent. Errors are {@link QueryException}s that start with a line and a column. */
public final class Parser {
    // Parsing, printing and evaluating all recurse, and these two bound how deep.
    private static final int MAX_NESTING = 100;
    private static final int MAX_OPERATORS = 400;
    private static final Set<String> RESERVED = Set.of("bool", "on", "ignoring", "group_left", "group_right", "atan2");
    private static final Set<String> ANY_CASE_FUNCTIONS = Set.of("start", "end", "step", "range", "min_of", "max_of");

    private final QueryText query;
    private final Lexer tokens;
    private final LabelSyntax labels;
    private final Checks checks;
    private int nesting;
    private int operators;

    private Parser(String text) {
        query = new QueryText(text);
        tokens = new Lexer(query);
        labels = new LabelSyntax(query, tokens);
        checks = new Checks(query);
    }

    public static Expr parse(String text) {
        Parser parser = new Parser(text);
        if (parser.tokens.peek().kind() == Kind.END) {
            throw parser.query.error(0, "no expression found in input");
        }
        Expr expr = parser.expression(0);
        parser.expectEnd();
        parser.checks.all(expr);
        return expr;
    }

    /** A selector without modifiers, which may match everything. */
    public static List<Matcher> parseSelector(String text) {
        Parser parser = new Parser(text);
        Token first = parser.tokens.peek();
        String name = first.kind() == Kind.WORD ? parser.tokens.take().text() : "";
        if (name.isEmpty() && !parser.tokens.sees("{")) {
            throw parser.tokens.unexpected("", "");
        }
        Selector selector = parser.selector(name, first.position());
        parser.expectEnd();
        return selector.matchers();
    }

    private void expectEnd() {
        if (tokens.peek().kind() != Kind.END) {
            throw tokens.unexpected("", "");
        }
    }

    /** Takes the operators that bind at least as tightly as {@code precedence}. */
    private Expr expression(int precedence) {
        if (++nesting > MAX_NESTING) {
            throw query.error(tokens.peek().position(), "the query is nested more than " + MAX_NESTING + " deep");
        }
        Expr left = tokens.sees("-") || tokens.sees("+")
                ? signed(tokens.take(), expression(Operator.POWER.precedence()))
                : modified(primary());
        Operator operator;
        while ((operator = Operator.of(tokens.peek().keyword())) != null && operator.precedence() >= precedence) {
            int position = tokens.take().position();
            countOperator(position);
            boolean isBool = tokens.accept("bool");
            Matching matching = matching();
            Expr right = expression(operator.precedence() + (operator == Operator.POWER ? 0 : 1));
            left = checks.binary(new Binary(operator, left, right, isBool, matching, left.position()), position);
        }
        nesting--;
        return left;
    }

    private void countOperator(int position) {
        if (++operators > MAX_OPERATORS) {
            throw query.error(position, "the query has more than " + MAX_OPERATORS + " operators");
        }
    }

    private static Expr signed(Token sign, Expr operand) {
        boolean isMinus = sign.text().equals("-");
        return operand instanceof Numeral number
                ? new Numeral(isMinus ? -number.value() : number.value(), number.isDuration(), sign.position())
                : new Unary(isMinus, operand, sign.position());
    }

    private Matching matching() {
        LabelList list = new LabelList(true, List.of());
        Many many = Many.NEITHER;
        List<String> copied = List.of();
        if (tokens.sees("on") || tokens.sees("ignoring")) {
            list = new LabelList(tokens.take().keyword().equals("ignoring"), labels.names());
            many = tokens.accept("group_left") ? Many.LEFT : tokens.accept("group_right") ? Many.RIGHT : Many.NEITHER;
            if (many != Many.NEITHER && tokens.sees("(")) {
                copied = labels.names();
            }
        }
        Double both = fill("fill");
        if (both != null) {
            return new Matching(list, many, copied, both, both);
        }
        Double left = fill("fill_left");
        Double right = fill("fill_right");
        return new Matching(list, many, copied, left == null ? fill("fill_left") : left, right);
    }

    private @Nullable Double fill(String keyword) {
        if (!tokens.sees(keyword) || !tokens.seesCall()) {
            return null;
        }
        tokens.take();
        tokens.expect("(", keyword);
        Expr value = signedPrimary();
        tokens.expect(")", keyword);
        if (value instanceof Numeral number) {
            return number.value();
        }
        throw query.error(value.position(), "expected a number in " + keyword);
    }

    private Expr signedPrimary() {
        return tokens.sees("-") || tokens.sees("+") ? signed(tokens.take(), primary()) : primary();
    }

    private Expr primary() {
        Token token = tokens.peek();
        int position = token.position();
        if (tokens.accept("(")) {
            Expr inner = expression(0);
            closeParenthesis("");
            return new Parens(inner, position);
        }
        if (tokens.sees("{")) {
            return selector("", position);
        }
        if (token.kind() == Kind.SYMBOL || token.kind() == Kind.END || RESERVED.contains(token.keyword())) {
            throw tokens.unexpected("", "");
        }
        tokens.take();
        return switch (token.kind()) {
            case NUMBER -> new Numeral(number(token), false, position);
            case DURATION -> new Numeral(Durations.parse(token.text()).orElseThrow() / 1000.0, true, position);
            case STRING -> new Text(token.text(), position);
            default -> named(token);
        };
    }

    private double number(Token token) {
        String digits = token.text().replace("_", "").toLowerCase(Locale.ROOT);
        try {
            double value = digits.startsWith("0x") || digits.matches("0[0-7]{1,20}")
                    ? (double) Long.decode(digits)
                    : Double.parseDouble(digits);
            if (Double.isFinite(value)) {
                return value;
            }
        } catch (NumberFormatException _) {
            // It has a number's form, so it is too large.
        }
        throw query.error(token.position(), "error parsing number: " + token.text() + " is out of range");
    }

    private Expr named(Token word) {
        String keyword = word.keyword();
        if (keyword.equals("inf") || keyword.equals("nan")) {
            return new Numeral(Floats.parse(keyword).orElseThrow(), false, word.position());
        }
        if (Signature.aggregation(keyword) != null && (tokens.sees("(") || seesGrouping())) {
            LabelList before = seesGrouping() ? grouping() : null;
            List<Expr> arguments = arguments("aggregation");
            LabelList grouping =
                    before != null ? before : seesGrouping() ? grouping() : new LabelList(false, List.of());
            return new Aggregation(keyword, arguments, grouping, word.position());
        }
        if (!tokens.sees("(")) {
            return selector(word.text(), word.position());
        }
        Signature function = Signature.function(ANY_CASE_FUNCTIONS.contains(keyword) ? keyword : word.text());
        if (function == null) {
            throw query.error(word.position(), "unknown function with name " + Quoting.quote(word.text()));
        }
        return new Call(function, arguments("function call"), word.position());
    }

    private boolean seesGrouping() {
        return tokens.sees("by") || tokens.sees("without");
    }

    private LabelList grouping() {
        return new LabelList(tokens.take().keyword().equals("without"), labels.names());
    }

    private List<Expr> arguments(String context) {
        tokens.expect("(", context);
        List<Expr> arguments = new ArrayList<>();
        while (!tokens.sees(")")) {
            arguments.add(expression(0));
            int comma = tokens.peek().position();
            if (!tokens.accept(",")) {
                break;
            }
            if (tokens.sees(")")) {
                throw query.error(comma, "trailing commas not allowed in function call args");
            }
        }
        closeParenthesis(context);
        return List.copyOf(arguments);
    }

    private void closeParenthesis(String context) {
        if (tokens.peek().kind() == Kind.END) {
            throw query.error(tokens.peek().position(), "unclosed left parenthesis");
        }
        tokens.expect(")", context);
    }

    private Selector selector(String name, int position) {
        List<Matcher> matchers = new ArrayList<>(tokens.sees("{") ? labels.matchers() : List.of());
        if (!name.isEmpty()) {
            matchers.add(Matcher.equal(Labels.NAME, name));
        }
        return new Selector(name, List.copyOf(matchers), Timing.NONE, Edges.PLAIN, position);
    }

    /** Applies what follows an expression: a range, a subquery's brackets, and modifiers. */
    private Expr modified(Expr primary) {
        Modifiers modifiers = new Modifiers(query);
        Expr expr = primary;
        while (true) {
            int position = tokens.peek().position();
            if (tokens.accept("[")) {
                countOperator(position);
                Expr duration = checks.positiveDuration(expression(0));
                if (tokens.accept(":")) {
                    Expr step = tokens.sees("]") ? null : checks.positiveDuration(expression(0));
                    expr = new Subquery(expr, duration, step, Timing.NONE);
                } else {
                    expr = modifiers.range(expr, duration, position);
                }
                tokens.expect("]", "subquery or range");
            } else if (tokens.accept("offset")) {
                expr = modifiers.offset(expr, checks.duration(signedPrimary()));
            } else if (tokens.accept("@")) {
                expr = modifiers.at(expr, checks.timestamp(signedPrimary()));
            } else if (tokens.accept("anchored")) {
                expr = modifiers.edges(expr, Edges.ANCHORED);
            } else if (tokens.accept("smoothed")) {
                expr = modifiers.edges(expr, Edges.SMOOTHED);
            } else {
                return expr;
            }
        }
    }
}
