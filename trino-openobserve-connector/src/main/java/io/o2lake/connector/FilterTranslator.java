package io.o2lake.connector;

import io.o2lake.format.column.ColumnType;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Filter;
import io.o2lake.lake.scan.TextTest;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Turns the planner's conditions into filters that the scan enforces, with SQL's rules for null and NaN. */
record FilterTranslator(Expressions expressions) {
    private static final Map<String, String> MIRRORED = Map.of(
            "$less_than",
            "$greater_than",
            "$greater_than",
            "$less_than",
            "$less_than_or_equal",
            "$greater_than_or_equal",
            "$greater_than_or_equal",
            "$less_than_or_equal");

    /** The rows for which the expression is true or, if negated, false. Empty if the scan cannot tell. */
    Optional<Filter> translate(ConnectorExpression expression, boolean negated) {
        if (expression instanceof Constant constant) {
            return Optional.of(Objects.equals(constant.getValue(), !negated) ? Filter.all() : Filter.none());
        }
        if (expression instanceof Variable) {
            return compare(expression, "$equal", Constant.TRUE, negated);
        }
        List<? extends ConnectorExpression> arguments = expression.getChildren();
        String name = Expressions.functionName(expression);
        return switch (name) {
            case "$not" -> translate(arguments.getFirst(), !negated);
            case "$and", "$or" ->
                join(
                        arguments.stream()
                                .map(argument -> translate(argument, negated))
                                .toList(),
                        name.equals("$and") != negated);
            case "$is_null" ->
                expressions
                        .column(arguments.getFirst())
                        .map(column ->
                                in(column, negated ? Domain.notNull(column.type()) : Domain.onlyNull(column.type())));
            case "$equal",
                    "$not_equal",
                    "$less_than",
                    "$less_than_or_equal",
                    "$greater_than",
                    "$greater_than_or_equal",
                    "$identical" ->
                arguments.getFirst() instanceof Constant
                        ? compare(arguments.get(1), MIRRORED.getOrDefault(name, name), arguments.getFirst(), negated)
                        : compare(arguments.getFirst(), name, arguments.get(1), negated);
            case "$between" ->
                join(
                        List.of(
                                compare(arguments.getFirst(), "$greater_than_or_equal", arguments.get(1), negated),
                                compare(arguments.getFirst(), "$less_than_or_equal", arguments.get(2), negated)),
                        !negated);
            case "$in" -> isAmong(arguments.getFirst(), arguments.get(1).getChildren(), negated);
            default -> textTest(name, arguments, negated);
        };
    }

    private static Optional<Filter> join(List<Optional<Filter>> operands, boolean and) {
        List<Filter> known = operands.stream().flatMap(Optional::stream).toList();
        return known.size() < operands.size()
                ? Optional.empty()
                : Optional.of(and ? new Filter.And(known) : new Filter.Or(known));
    }

    private static Filter in(LakeColumn.Source column, Domain domain) {
        return new Filter.In(column.column(), column.toStored(domain));
    }

    /** The values that are not null and are in the set or, if negated, outside it. */
    private static Filter among(LakeColumn.Source column, ValueSet values, boolean negated) {
        return new Filter.In(
                column.column(),
                column.toStored(Domain.create(negated ? values.complement() : values, false)),
                negated && column.column().type() == ColumnType.DOUBLE);
    }

    private static Optional<Object> comparable(ConnectorExpression expression, Type type) {
        return Expressions.constant(expression, Object.class)
                .filter(value -> expression.getType().equals(type) && !TypeUtils.isFloatingPointNaN(type, value));
    }

    private Optional<Filter> compare(
            ConnectorExpression left, String operator, ConnectorExpression right, boolean negated) {
        return expressions
                .column(left)
                .flatMap(column -> comparable(right, column.type()).map(value -> {
                    Type type = column.type();
                    Range range = switch (operator) {
                        case "$less_than" -> Range.lessThan(type, value);
                        case "$less_than_or_equal" -> Range.lessThanOrEqual(type, value);
                        case "$greater_than" -> Range.greaterThan(type, value);
                        case "$greater_than_or_equal" -> Range.greaterThanOrEqual(type, value);
                        default -> Range.equal(type, value);
                    };
                    Filter filter = among(column, ValueSet.ofRanges(range), negated != operator.equals("$not_equal"));
                    return negated && operator.equals("$identical")
                            ? new Filter.Or(List.of(filter, in(column, Domain.onlyNull(type))))
                            : filter;
                }));
    }

    private Optional<Filter> isAmong(
            ConnectorExpression left, List<? extends ConnectorExpression> list, boolean negated) {
        return expressions.column(left).flatMap(column -> {
            List<Object> values = list.stream()
                    .flatMap(item -> comparable(item, column.type()).stream())
                    .toList();
            return values.isEmpty() || values.size() < list.size()
                    ? Optional.empty()
                    : Optional.of(among(column, ValueSet.copyOf(column.type(), values), negated));
        });
    }

    private Optional<Filter> textTest(String name, List<? extends ConnectorExpression> arguments, boolean negated) {
        if (arguments.size() < 2) {
            return Optional.empty();
        }
        boolean lowered = name.equals("$like")
                && Expressions.functionName(arguments.getFirst()).equals("lower");
        Optional<Column> column = expressions
                .column(lowered ? arguments.getFirst().getChildren().getFirst() : arguments.getFirst())
                .map(LakeColumn.Source::column)
                .filter(found -> found.type() == ColumnType.VARCHAR);
        Optional<String> option = arguments.size() == 2
                ? Optional.of("")
                : Expressions.text(arguments.get(2))
                        .filter(escape -> !escape.isEmpty())
                        .or(() -> Expressions.constant(arguments.get(2), Long.class)
                                .map(String::valueOf));
        return kind(name, lowered)
                .flatMap(kind -> Expressions.text(arguments.get(1))
                        .flatMap(pattern -> option.map(last -> new TextTest(kind, pattern, last))))
                .filter(FilterTranslator::compiles)
                .flatMap(test ->
                        column.map(text -> new Filter.Matches(text, test, negated != name.equals("re_not_match"))));
    }

    private static Optional<TextTest.Kind> kind(String function, boolean lowered) {
        return Optional.ofNullable(
                switch (function) {
                    case "match_all", "match_all_raw", "match_all_raw_ignore_case" -> TextTest.Kind.MATCH_ALL;
                    case "fuzzy_match_all" -> TextTest.Kind.FUZZY_ALL;
                    case "fuzzy_match" -> TextTest.Kind.FUZZY;
                    case "str_match", "match_field" -> TextTest.Kind.SUBSTRING;
                    case "str_match_ignore_case", "match_field_ignore_case" -> TextTest.Kind.SUBSTRING_IGNORING_CASE;
                    case "$like" -> lowered ? TextTest.Kind.LOWER_LIKE : TextTest.Kind.LIKE;
                    case "re_match", "re_not_match" -> TextTest.Kind.RE2;
                    case "regexp_like" -> TextTest.Kind.JONI;
                    default -> null;
                });
    }

    /** A bad pattern is left to the engine, which reports it. */
    private static boolean compiles(TextTest test) {
        try {
            test.compile();
            return true;
        } catch (IllegalArgumentException _) {
            return false;
        }
    }
}
