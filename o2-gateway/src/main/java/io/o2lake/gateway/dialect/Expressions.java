package io.o2lake.gateway.dialect;

import io.o2lake.format.column.OwnColumns;
import io.o2lake.gateway.sql.Sql;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.ArrayConstructor;
import net.sf.jsqlparser.expression.ArrayExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.arithmetic.Concat;
import net.sf.jsqlparser.expression.operators.arithmetic.Division;
import net.sf.jsqlparser.expression.operators.arithmetic.Modulo;
import net.sf.jsqlparser.expression.operators.arithmetic.Multiplication;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.expression.operators.relational.RegExpMatchOperator;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/**
 * Translates the expressions of one clause.
 *
 * @param aliases gives what a bare name stands for, if that is not a column
 */
record Expressions(Selects selects, Scope scope, java.util.function.Function<String, Optional<Value>> aliases) {
    Expressions(Selects selects, Scope scope) {
        this(selects, scope, _ -> Optional.empty());
    }

    List<Value> all(@Nullable List<? extends Expression> list) {
        return list == null ? List.of() : list.stream().map(this::of).toList();
    }

    Value of(Expression expression) {
        return switch (expression) {
            case Column column -> column(column);
            case StringValue text -> Value.text(Parser.text(text));
            case LongValue _, DoubleValue _ ->
                Value.number(expression.toString()).orElseThrow(() -> Parser.unsupported(expression));
            case BooleanValue truth ->
                truth.getValue() ? Value.of(Kind.BOOLEAN, "true") : Value.of(Kind.BOOLEAN, "false");
            case NullValue _ -> Value.of(Kind.UNKNOWN, "NULL");
            case IntervalExpression interval -> interval(interval);
            case DateTimeLiteralExpression time ->
                Value.text(Parser.text(new StringValue(time.getValue()))).asTime();
            case TimeKeyExpression now -> now(now);
            case SignedExpression signed when signed.getSign() != '~' -> signed(signed);
            case ParenthesedExpressionList<?> list ->
                list.size() == 1
                        ? of(list.getFirst())
                        : Value.of(Kind.UNKNOWN, Sql.of("ROW(?)", Value.list(all(list))));
            case CastExpression cast
            when cast.getFormat() == null && cast.getColDataType() != null ->
                Casts.cast(
                        of(cast.getLeftExpression()), cast.getColDataType(), "try_cast".equalsIgnoreCase(cast.keyword));
            case CaseExpression choice -> choice(choice);
            case ExtractExpression extract -> Functions.part(extract.getName(), of(extract.getExpression()));
            case TrimFunction trim
            when trim.getTrimSpecification() == null && trim.getFromExpression() == null ->
                Value.of(Kind.TEXT, "trim(?)", of(trim.getExpression()).asText());
            case ArrayConstructor array ->
                Value.of(Kind.UNKNOWN, Sql.of("ARRAY[?]", Value.list(all(array.getExpressions()))));
            case ArrayExpression item
            when item.getIndexExpression() != null ->
                Value.of(Kind.UNKNOWN, "element_at(?, ?)", of(item.getObjExpression()), of(item.getIndexExpression()));
            case Function call -> new CallClauses(this).call(call);
            case AnalyticExpression call -> new CallClauses(this).call(call);
            case Select subquery -> subquery(subquery);
            case BinaryExpression binary -> binary(binary);
            default -> condition(expression);
        };
    }

    private Value column(Column column) {
        Optional<String> relation = Optional.ofNullable(column.getTableName()).map(Parser::name);
        String name = Parser.name(column.getColumnName()).toLowerCase(Locale.ROOT);
        Sql sql = relation.map(alias -> Sql.name(alias, name)).orElseGet(() -> Sql.name(name));
        Value value = aliases.apply(name)
                .filter(_ -> relation.isEmpty())
                .orElseGet(() -> scope.find(relation, name)
                        .map(known -> new Value(sql, known.kind(), Optional.empty(), known.buckets()))
                        .orElseGet(
                                () -> Value.of(name.equals(OwnColumns.SEQUENCE) ? Kind.INTEGER : Kind.UNKNOWN, sql)));
        return column.getArrayConstructor() == null
                ? value
                : Value.of(
                        Kind.UNKNOWN,
                        Sql.of(
                                "element_at(?, ?)",
                                value.sql(),
                                Value.list(all(column.getArrayConstructor().getExpressions()))));
    }

    /** Its amount and unit may both be in quotes, or only the amount, or neither. */
    private static Value interval(IntervalExpression interval) {
        return Times.interval(
                interval.toString().replaceFirst("(?i)^INTERVAL", "").replace('\'', ' '));
    }

    private static Value now(TimeKeyExpression now) {
        return switch (now.getStringValue().toLowerCase(Locale.ROOT).replace("()", "")) {
            case "current_timestamp" -> Value.of(Kind.TIMESTAMP, "now()");
            case "current_date" -> Value.of(Kind.TIMESTAMP, "date_trunc('day', now())");
            default -> throw Parser.unsupported(now);
        };
    }

    private Value signed(SignedExpression signed) {
        Value value = of(signed.getExpression()).asNumber();
        return signed.getSign() == '+'
                ? value
                : value.literal()
                        .flatMap(number -> Value.number("-" + number))
                        .orElseGet(() -> Value.of(value.kind(), "(- ?)", value));
    }

    private Value choice(CaseExpression choice) {
        Optional<Value> subject =
                Optional.ofNullable(choice.getSwitchExpression()).map(this::of);
        List<Value> results = Functions.alike(Stream.concat(
                        choice.getWhenClauses().stream().map(WhenClause::getThenExpression),
                        Stream.ofNullable(choice.getElseExpression()))
                .map(this::of)
                .toList());
        Sql cases = Sql.of("");
        for (int index = 0; index < choice.getWhenClauses().size(); index++) {
            Value when = of(choice.getWhenClauses().get(index).getWhenExpression());
            Value test = subject.map(value -> Conditions.equal(value, Sql.of("="), when))
                    .orElse(when);
            cases = Sql.of(
                    "? WHEN ? THEN ?", cases, test.sql(), results.get(index).sql());
        }
        return Value.of(
                Functions.kindOf(results),
                Sql.of(
                        "(CASE? ELSE ? END)",
                        cases,
                        choice.getElseExpression() == null
                                ? Sql.of("NULL")
                                : results.getLast().sql()));
    }

    private Value subquery(Select subquery) {
        scope.looksAround = true;
        Translation inner = selects.translate(subquery, scope);
        return Value.of(
                inner.columns().all().values().stream()
                        .findFirst()
                        .map(Value::kind)
                        .orElse(Kind.UNKNOWN),
                Sql.of("(?)", inner.sql()));
    }

    private Value binary(BinaryExpression binary) {
        if (binary instanceof AndExpression || binary instanceof OrExpression) {
            return junction(binary);
        }
        Value left = of(binary.getLeftExpression());
        Value right = of(binary.getRightExpression());
        return switch (binary) {
            case Addition _ -> arithmetic(left, Sql.of("+"), right);
            case Subtraction _ -> arithmetic(left, Sql.of("-"), right);
            case Multiplication _ -> arithmetic(left, Sql.of("*"), right);
            case Division _ -> arithmetic(left, Sql.of("/"), right);
            case Modulo _ -> arithmetic(left, Sql.of("%"), right);
            case Concat _ -> Value.of(Kind.TEXT, "(? || ?)", left.asText(), right.asText());
            case ComparisonOperator comparison -> Conditions.compare(left, comparison, right);
            case IsDistinctExpression distinct ->
                Conditions.negated(distinct.isNot(), Conditions.equal(left, Sql.of("IS DISTINCT FROM"), right));
            case RegExpMatchOperator match -> Conditions.matches(left, match.getOperatorType(), right);
            case LikeExpression like
            when like.getLikeKeyWord() == LikeExpression.KeyWord.LIKE
                    || like.getLikeKeyWord() == LikeExpression.KeyWord.ILIKE ->
                Conditions.negated(
                        like.isNot(),
                        Conditions.like(
                                left,
                                right,
                                Optional.ofNullable(like.getEscape()).map(this::of),
                                like.getLikeKeyWord() == LikeExpression.KeyWord.ILIKE));
            default -> throw Parser.unsupported(binary);
        };
    }

    /** A long chain is as deep as it is long in the tree, and must not be so for Trino's parser. */
    private Value junction(BinaryExpression last) {
        Deque<Sql> operands = new ArrayDeque<>();
        Expression rest = last;
        for (; rest.getClass() == last.getClass(); rest = ((BinaryExpression) rest).getLeftExpression()) {
            operands.addFirst(of(((BinaryExpression) rest).getRightExpression()).sql());
        }
        operands.addFirst(of(rest).sql());
        return Value.of(
                Kind.BOOLEAN,
                Sql.of(
                        "(?)",
                        last instanceof AndExpression
                                ? Sql.allOf(List.copyOf(operands))
                                : Sql.anyOf(List.copyOf(operands))));
    }

    private static Value arithmetic(Value left, Sql operator, Value right) {
        if (left.kind() == Kind.INTERVAL || right.kind() == Kind.INTERVAL) {
            Kind kind = left.kind().isTime() || right.kind().isTime() ? Kind.TIMESTAMP : Kind.INTERVAL;
            return Value.of(kind, Sql.of("(? ? ?)", left.sql(), operator, right.sql()));
        }
        List<Value> numbers = List.of(left.asNumber(), right.asNumber());
        Kind kind = numbers.stream().allMatch(number -> number.kind().isNumber())
                ? Functions.kindOf(numbers)
                : Kind.UNKNOWN;
        // Trino takes a small constant as 32 bits, and a product of those would overflow.
        Value first =
                numbers.getFirst().literal().isPresent() && numbers.getFirst().kind() == Kind.INTEGER
                        ? Value.of(Kind.INTEGER, "CAST(? AS bigint)", numbers.getFirst())
                        : numbers.getFirst();
        return Value.of(
                kind, Sql.of("(? ? ?)", first.sql(), operator, numbers.getLast().sql()));
    }

    private Value condition(Expression expression) {
        return switch (expression) {
            case NotExpression not -> Conditions.negated(true, of(not.getExpression()));
            case IsNullExpression test ->
                Conditions.negated(
                        test.isNot() || test.isUseNotNull(),
                        Value.of(Kind.BOOLEAN, "(? IS NULL)", of(test.getLeftExpression())));
            case IsBooleanExpression test ->
                Conditions.negated(
                        test.isNot(),
                        Value.of(
                                Kind.BOOLEAN,
                                "coalesce(?, false)",
                                Conditions.negated(!test.isTrue(), of(test.getLeftExpression()))));
            case ExistsExpression exists ->
                Conditions.negated(
                        exists.isNot(), Value.of(Kind.BOOLEAN, "(EXISTS ?)", of(exists.getRightExpression())));
            case Between between
            when !between.isUsingSymmetric() -> {
                Value value = of(between.getLeftExpression());
                yield Conditions.negated(
                        between.isNot(),
                        Value.of(
                                Kind.BOOLEAN,
                                "(? AND ?)",
                                Conditions.order(value, Sql.of(">="), of(between.getBetweenExpressionStart())),
                                Conditions.order(value, Sql.of("<="), of(between.getBetweenExpressionEnd()))));
            }
            case InExpression in
            when in.getRightExpression() instanceof Select subquery ->
                Conditions.negated(
                        in.isNot(), Value.of(Kind.BOOLEAN, "(? IN ?)", of(in.getLeftExpression()), subquery(subquery)));
            case InExpression in
            when in.getRightExpression() instanceof ExpressionList<?> list ->
                Conditions.negated(in.isNot(), Conditions.in(of(in.getLeftExpression()), all(list)));
            default -> throw Parser.unsupported(expression);
        };
    }

    /** Nulls count as greatest, as in PostgreSQL. */
    static Sql sortKey(Value key, OrderByElement element) {
        boolean nullsFirst = element.getNullOrdering() == null
                ? !element.isAsc()
                : element.getNullOrdering() == OrderByElement.NullOrdering.NULLS_FIRST;
        return Sql.of(
                "? ? ?",
                key.sql(),
                element.isAsc() ? Sql.of("ASC") : Sql.of("DESC"),
                nullsFirst ? Sql.of("NULLS FIRST") : Sql.of("NULLS LAST"));
    }

    /** Empty text if there is none. */
    Sql orderBy(@Nullable List<OrderByElement> order) {
        return order == null || order.isEmpty()
                ? Sql.of("")
                : Sql.of(
                        " ORDER BY ?",
                        Sql.list(order.stream()
                                .map(element -> sortKey(of(element.getExpression()), element))
                                .toList()));
    }
}
