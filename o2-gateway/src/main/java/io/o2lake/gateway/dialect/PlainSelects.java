package io.o2lake.gateway.dialect;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Iterables;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.gateway.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.Distinct;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Translates one SELECT, from its select list to its ORDER BY. */
final class PlainSelects {
    private final Selects selects;
    private final Scope scope;
    private final Expressions expressions;
    // Both by name in lower case; the second also has what a star stands for.
    private final Map<String, Value> byAlias = new HashMap<>();

    private final Map<String, Value> outputs = new LinkedHashMap<>();

    PlainSelects(Selects selects, Scope scope) {
        this.selects = selects;
        this.scope = scope;
        this.expressions = new Expressions(selects, scope);
    }

    Translation translate(PlainSelect select, boolean forHits) {
        checkUnderstood(select);
        Relations relations = new Relations(selects, scope);
        boolean readsOneTable = relations.soleTable(select).isPresent();
        Sql from = select.getFromItem() == null ? Sql.of("") : Sql.of(" FROM ?", relations.from(select));
        List<Sql> items = select.getSelectItems().stream().map(this::item).collect(toCollection(ArrayList::new));
        Optional<Sql> where = Optional.ofNullable(select.getWhere())
                .map(written -> expressions.of(written).sql());

        List<Value> keys = select.getGroupBy() == null ? List.of() : keys(select.getGroupBy());
        Sql having = select.getHaving() == null
                ? Sql.of("")
                : Sql.of(
                        " HAVING ?",
                        new Expressions(selects, scope, this::alias)
                                .of(select.getHaving())
                                .sql());
        Sql order = orderBy(select);
        boolean isLocal = readsOneTable && !scope.looksAround && select.getDistinct() == null;
        if (forHits && isLocal) {
            complete(select, shape(select, keys), items);
            order = orderBy(select);
        }
        Sql head = Sql.of(
                "SELECT ???", select.getDistinct() == null ? Sql.of("") : Sql.of("DISTINCT "), Sql.list(items), from);
        Sql tail = Sql.of("???", keys.isEmpty() ? Sql.of("") : Sql.of(" GROUP BY ?", Value.list(keys)), having, order);
        return new Translation(
                selects.context().range(),
                range -> Sql.of(
                        "? WHERE ??",
                        head,
                        Sql.allOf(Stream.concat(
                                        readsOneTable ? Stream.of(range.holdsRow()) : Stream.empty(), where.stream())
                                .toList()),
                        tail),
                OptionalLong.empty(),
                0,
                new Columns(outputs),
                isLocal ? shape(select, keys) : new Translation.Shape.Other());
    }

    private Sql orderBy(PlainSelect select) {
        // Trino knows the aliases there itself.
        return new Expressions(selects, scope, name -> alias(name).map(value -> Value.of(value.kind(), Sql.name(name))))
                .orderBy(select.getOrderByElements());
    }

    private void complete(PlainSelect select, Translation.Shape written, List<Sql> items) {
        switch (written) {
            case Translation.Shape.Rows(Translation.Order order) -> {
                if (!outputs.containsKey(OwnColumns.TIMESTAMP)) {
                    items.add(item(SelectItem.from(Parser.column(OwnColumns.TIMESTAMP))));
                }
                if (order == Translation.Order.NONE) {
                    Parser.orderBy(select, OwnColumns.TIMESTAMP, false);
                }
                // Pages and slices then agree on the order of rows of equal time.
                Selects.Context context = selects.context();
                if (order != Translation.Order.OTHER
                        && select.getOrderByElements().size() == 1
                        && context.tables()
                                .apply(context.stream((Table) select.getFromItem()))
                                .isPresent()) {
                    Parser.orderBy(select, OwnColumns.SEQUENCE, order == Translation.Order.OLDEST_FIRST);
                }
            }
            case Translation.Shape.Histogram histogram
            when histogram.order() == Translation.Order.NONE -> Parser.orderBy(select, histogram.key(), false);
            default -> {}
        }
    }

    private static void checkUnderstood(PlainSelect select) {
        PlainSelect known = new PlainSelect()
                .withDistinct(select.getDistinct() == null ? null : new Distinct())
                .withSelectItems(select.getSelectItems())
                .withFromItem(select.getFromItem())
                .withJoins(select.getJoins());
        // Only the clauses' names matter, and printing a long condition would be slow.
        Expression where = select.getWhere();
        select.setWhere(null);
        known.setHaving(select.getHaving());
        if (select.getGroupBy() != null) {
            known.setGroupByElement(new GroupByElement()
                    .withGroupByExpressions(select.getGroupBy().getGroupByExpressionList()));
        }
        known.setWithItemsList(select.getWithItemsList());
        known.setOrderByElements(select.getOrderByElements());
        known.setLimit(select.getLimit());
        known.setOffset(select.getOffset());
        try {
            Parser.checkUnderstood(select, known);
        } finally {
            select.setWhere(where);
        }
    }

    private Sql item(SelectItem<?> item) {
        if (item.getExpression() instanceof AllColumns all) {
            Optional<String> relation =
                    all instanceof AllTableColumns of ? Optional.of(Relations.name(of.getTable())) : Optional.empty();
            if (all.getExceptColumns() != null || all.getReplaceExpressions() != null) {
                throw Parser.unsupported(all);
            }
            scope.relations(relation).forEach(columns -> columns.all().forEach(outputs::putIfAbsent));
            return relation.map(name -> Sql.of("?.*", Sql.name(name))).orElse(Sql.of("*"));
        }
        Value value = expressions.of(item.getExpression());
        String name = item.getAlias() != null
                ? Parser.name(item.getAlias().getName())
                : item.getExpression() instanceof Column column && column.getArrayConstructor() == null
                        ? Parser.name(column.getColumnName()).toLowerCase(Locale.ROOT)
                        : item.getExpression().toString().toLowerCase(Locale.ROOT);
        Value namesake = byAlias.put(name.toLowerCase(Locale.ROOT), value);
        checkArgument(
                namesake == null || namesake.sql().equals(value.sql()),
                "Two columns are named %s: give one an alias",
                name);
        outputs.put(name.toLowerCase(Locale.ROOT), value);
        return Sql.of("? AS ?", value.sql(), Sql.name(name));
    }

    private Optional<Value> alias(String name) {
        return Optional.ofNullable(byAlias.get(name));
    }

    /** A column wins over an alias that is spelled alike. */
    private List<Value> keys(GroupByElement groupBy) {
        Expressions resolving = new Expressions(
                selects,
                scope,
                name -> alias(name)
                        .filter(_ -> scope.find(Optional.empty(), name).isEmpty()));
        return groupBy.getGroupByExpressionList().stream()
                .map(key -> byPosition(key).orElseGet(() -> resolving.of(key)))
                .toList();
    }

    private Optional<Value> byPosition(Expression key) {
        if (!(key instanceof LongValue position)) {
            return Optional.empty();
        }
        checkArgument(
                position.getBigIntegerValue().bitLength() < 31
                        && position.getValue() >= 1
                        && position.getValue() <= outputs.size(),
                "The select list has no column %s",
                key);
        return Optional.of(Iterables.get(outputs.values(), (int) position.getValue() - 1));
    }

    private Translation.Shape shape(PlainSelect select, List<Value> keys) {
        Value time = expressions.of(Parser.column(OwnColumns.TIMESTAMP));
        if (keys.isEmpty()) {
            return scope.hasAggregate ? new Translation.Shape.Other() : new Translation.Shape.Rows(order(select, time));
        }
        return outputs.entrySet().stream()
                .filter(output -> keys.contains(output.getValue())
                        && output.getValue()
                                .buckets()
                                .filter(buckets ->
                                        Functions.histogram(time, buckets).equals(output.getValue()))
                                .isPresent())
                .findFirst()
                .<Translation.Shape>map(key -> new Translation.Shape.Histogram(
                        key.getValue().buckets().orElseThrow(), key.getKey(), order(select, key.getValue())))
                .orElse(new Translation.Shape.Other());
    }

    private Translation.Order order(PlainSelect select, Value time) {
        if (select.getOrderByElements() == null) {
            return Translation.Order.NONE;
        }
        OrderByElement first = select.getOrderByElements().getFirst();
        Value key = byPosition(first.getExpression())
                .orElseGet(() -> new Expressions(selects, scope, this::alias).of(first.getExpression()));
        return !key.sql().equals(time.sql())
                ? Translation.Order.OTHER
                : first.isAsc() ? Translation.Order.OLDEST_FIRST : Translation.Order.NEWEST_FIRST;
    }
}
