package io.o2lake.gateway.dialect;

import io.o2lake.gateway.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.WindowElement;
import net.sf.jsqlparser.expression.WindowOffset;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.OrderByElement;
import org.jspecify.annotations.Nullable;

/** What a call can have besides its arguments: DISTINCT, an order, a filter and a window. */
record CallClauses(Expressions expressions) {
    Value call(Function call) {
        Function known = new Function()
                .withName(call.getMultipartName())
                .withParameters(call.getParameters())
                .withDistinct(call.isDistinct());
        known.setOrderByElements(call.getOrderByElements());
        Parser.checkUnderstood(call, known);
        return call(
                call.getName(), call.getParameters(), call.isDistinct(), call.getOrderByElements(), Sql.of(""), true);
    }

    Value call(AnalyticExpression call) {
        boolean isWindow = call.getType() == AnalyticType.OVER;
        if (!(isWindow || call.getType() == AnalyticType.FILTER_ONLY)
                || Stream.of(
                                call.getWindowName(),
                                call.getNullHandling(),
                                call.getKeep(),
                                call.getHavingClause(),
                                call.getLimit())
                        .anyMatch(Objects::nonNull)) {
            throw Parser.unsupported(call);
        }
        Sql clauses = call.getFilterExpression() == null
                ? Sql.of("")
                : Sql.of(
                        " FILTER (WHERE ?)",
                        expressions.of(call.getFilterExpression()).sql());
        if (isWindow) {
            expressions.scope().looksAround = true;
            List<Value> partition = expressions.all(call.getPartitionExpressionList());
            clauses = Sql.of(
                    "? OVER (???)",
                    clauses,
                    partition.isEmpty() ? Sql.of("") : Sql.of("PARTITION BY ?", Value.list(partition)),
                    expressions.orderBy(call.getOrderByElements()),
                    frame(call.getWindowElement()));
        }
        List<Expression> arguments = Stream.of(call.getExpression(), call.getOffset(), call.getDefaultValue())
                .filter(Objects::nonNull)
                .toList();
        return call(call.getName(), arguments, call.isDistinct(), call.getFuncOrderBy(), clauses, !isWindow);
    }

    private Value call(
            String written,
            @Nullable List<? extends Expression> arguments,
            boolean distinct,
            @Nullable List<OrderByElement> order,
            Sql clauses,
            boolean mayGroup) {
        String name = Parser.name(written).toLowerCase(Locale.ROOT);
        boolean groups = mayGroup && Functions.AGGREGATES.contains(name);
        expressions.scope().hasAggregate |= groups;
        // Inside an aggregate a name is a column, also if the aggregate's own alias is spelled alike.
        Expressions inner = groups ? new Expressions(expressions.selects(), expressions.scope()) : expressions;
        boolean countsRows = name.equals("count")
                && (arguments == null || arguments.isEmpty() || arguments.getFirst() instanceof AllColumns);
        List<Value> values = countsRows ? List.of(Value.of(Kind.UNKNOWN, "*")) : inner.all(arguments);
        return new Functions(expressions.selects().context())
                .call(
                        name,
                        values,
                        (target, translated) -> Sql.of(
                                "?(???)?",
                                Sql.name(target),
                                distinct ? Sql.of("DISTINCT ") : Sql.of(""),
                                Value.list(translated),
                                inner.orderBy(order),
                                clauses));
    }

    private Sql frame(@Nullable WindowElement frame) {
        if (frame == null) {
            return Sql.of("");
        }
        if (frame.getExclusion() != null) {
            throw Parser.unsupported(frame);
        }
        Sql unit = switch (frame.getType()) {
            case ROWS -> Sql.of("ROWS");
            case RANGE -> Sql.of("RANGE");
            case GROUPS -> Sql.of("GROUPS");
        };
        return frame.getRange() == null
                ? Sql.of(" ? ?", unit, bound(frame.getOffset()))
                : Sql.of(
                        " ? BETWEEN ? AND ?",
                        unit,
                        bound(frame.getRange().getStart()),
                        bound(frame.getRange().getEnd()));
    }

    private Sql bound(WindowOffset bound) {
        Sql distance = bound.getExpression() == null
                ? Sql.of("UNBOUNDED")
                : expressions.of(bound.getExpression()).sql();
        return switch (bound.getType()) {
            case PRECEDING -> Sql.of("? PRECEDING", distance);
            case FOLLOWING -> Sql.of("? FOLLOWING", distance);
            case CURRENT -> Sql.of("CURRENT ROW");
            case EXPR -> throw Parser.unsupported(bound);
        };
    }
}
