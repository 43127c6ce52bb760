package io.o2lake.gateway.dialect;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import io.o2lake.catalog.StreamName;
import io.o2lake.gateway.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/** Translates a FROM, whose relations it makes known to the scope. Every table is narrowed to the request's time range. */
record Relations(Selects selects, Scope scope) {
    /** The table that a SELECT reads alone, whose range then goes into the WHERE, where {@code match_all} finds it. */
    Optional<Table> soleTable(PlainSelect select) {
        return select.getFromItem() instanceof Table table
                        && select.getJoins() == null
                        && namedQuery(table).isEmpty()
                ? Optional.of(table)
                : Optional.empty();
    }

    private Optional<Columns> namedQuery(Table table) {
        return table.getSchemaName() == null ? scope.namedQuery(name(table)) : Optional.empty();
    }

    Sql from(PlainSelect select) {
        Sql from = item(select.getFromItem(), soleTable(select).isEmpty());
        for (Join join : requireNonNullElse(select.getJoins(), List.<Join>of())) {
            from = Sql.of("? ?", from, join(join));
        }
        return from;
    }

    private Sql join(Join join) {
        Join known = new Join()
                .withSimple(join.isSimple())
                .withCross(join.isCross())
                .withInner(join.isInner())
                .withLeft(join.isLeft())
                .withRight(join.isRight())
                .withFull(join.isFull())
                .withOuter(join.isOuter())
                .withUsingColumns(join.getUsingColumns())
                .setOnExpressions(join.getOnExpressions())
                .setFromItem(join.getFromItem());
        Parser.checkUnderstood(join, known);
        Sql relation = item(join.getFromItem(), true);
        if (join.isSimple() || join.isCross()) {
            return Sql.of("CROSS JOIN ?", relation);
        }
        Expressions expressions = new Expressions(selects, scope);
        Sql kind = join.isLeft()
                ? Sql.of("LEFT")
                : join.isRight() ? Sql.of("RIGHT") : join.isFull() ? Sql.of("FULL") : Sql.of("INNER");
        if (!join.getUsingColumns().isEmpty()) {
            return Sql.of("? JOIN ? USING (?)", kind, relation, Value.list(expressions.all(join.getUsingColumns())));
        }
        checkArgument(join.getOnExpressions().size() == 1, "A join needs one ON or USING");
        return Sql.of(
                "? JOIN ? ON ?",
                kind,
                relation,
                expressions
                        .of(Iterables.getOnlyElement(join.getOnExpressions()))
                        .sql());
    }

    private Sql item(FromItem item, boolean narrow) {
        if (item.getPivot() != null
                || item.getUnPivot() != null
                || item.getSampleClause() != null
                || (item.getAlias() != null && item.getAlias().getAliasColumns() != null)) {
            throw Parser.unsupported(item);
        }
        Optional<String> alias = Optional.ofNullable(item.getAlias())
                .map(written -> Parser.name(written.getName()).toLowerCase(Locale.ROOT));
        if (item instanceof Table table) {
            return table(table, alias.orElse(name(table)), narrow);
        }
        if (item.getClass() != ParenthesedSelect.class) {
            throw Parser.unsupported(item);
        }
        Translation inner = selects.translate((Select) item, scope);
        String name = alias.orElse("$" + scope.relations(Optional.empty()).count());
        scope.add(name, inner.columns());
        return Sql.of("(?) ?", inner.sql(), Sql.name(name));
    }

    private Sql table(Table table, String alias, boolean narrow) {
        Parser.checkUnderstood(table, table.getFullyQualifiedName() + requireNonNullElse(table.getAlias(), ""));
        Optional<Columns> named = namedQuery(table);
        if (named.isPresent()) {
            scope.add(alias, named.get());
            return Sql.of("? ?", Sql.name(name(table)), Sql.name(alias));
        }
        StreamName stream = selects.context().stream(table);
        scope.add(alias, selects.context().tables().apply(stream).orElse(Columns.OPAQUE));
        Sql name = Sql.name(stream.schema(), stream.name());
        return Sql.of(
                "? ?",
                narrow
                        ? Sql.of(
                                "(SELECT * FROM ? WHERE ?)",
                                name,
                                selects.context().range().holdsRow())
                        : name,
                Sql.name(alias));
    }

    static String name(Table table) {
        return Parser.name(table.getName()).toLowerCase(Locale.ROOT);
    }
}
