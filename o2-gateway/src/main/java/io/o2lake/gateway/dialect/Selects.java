package io.o2lake.gateway.dialect;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.gateway.sql.Sql;
import io.o2lake.gateway.sql.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import net.sf.jsqlparser.expression.AllValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.Offset;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperation;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Translates queries. */
public record Selects(Context context) {
    /**
     * What a request says besides its SQL.
     *
     * @param tables gives a stream's columns; of a view or a metric, nothing
     * @param buckets those of a histogram that names none
     */
    public record Context(
            String org,
            StreamType type,
            Function<StreamName, Optional<Columns>> tables,
            TimeRange range,
            Buckets buckets) {

        /** A query names a stream as a shipper may, and one of another type as {@code traces.name}. */
        public StreamName stream(Table table) {
            checkArgument(table.getDatabaseName() == null, "A stream is named alone, or as logs.name or traces.name");
            StreamType named =
                    table.getSchemaName() == null ? type : StreamType.parse(Parser.name(table.getSchemaName()));
            return StreamName.normalized(org, named, Relations.name(table));
        }
    }

    public Translation translate(Select select) {
        return translate(select, null);
    }

    /** With the column and the order that OpenObserve's clients expect of hits, which are added to the tree. */
    public Translation translateForHits(Select select) {
        return translate(select, null, true);
    }

    Translation translate(Select select, @Nullable Scope outer) {
        return translate(select, outer, false);
    }

    private Translation translate(Select select, @Nullable Scope outer, boolean forHits) {
        Scope names = new Scope(outer);
        Sql with = with(select, names);
        Scope scope = new Scope(names);
        Translation body = switch (select) {
            case PlainSelect plain -> new PlainSelects(this, scope).translate(plain, forHits);
            case SetOperationList set -> set(set, scope);
            case ParenthesedSelect inner -> parenthesized(inner, scope);
            default -> throw Parser.unsupported(select);
        };
        return limited(select, range -> Sql.of("??", with, body.unlimited().apply(range)), body);
    }

    private Sql with(Select select, Scope scope) {
        List<Sql> queries = new ArrayList<>();
        for (WithItem<?> item : requireNonNullElse(select.getWithItemsList(), List.<WithItem<?>>of())) {
            if (item.isRecursive()
                    || item.getWithItemList() != null
                    || !(item.getParenthesedStatement() instanceof Select query)) {
                throw Parser.unsupported(item);
            }
            String name = Parser.name(item.getAliasName()).toLowerCase(Locale.ROOT);
            Translation named = translate(query, scope);
            scope.define(name, named.columns());
            queries.add(Sql.of("? AS (?)", Sql.name(name), named.sql()));
        }
        return queries.isEmpty() ? Sql.of("") : Sql.of("WITH ? ", Sql.list(queries));
    }

    private Translation set(SetOperationList set, Scope scope) {
        Translation first = translate(set.getSelect(0), scope);
        Sql all = Sql.of("(?)", first.sql());
        for (int index = 1; index < set.getSelects().size(); index++) {
            SetOperation operation = set.getOperation(index - 1);
            Sql operator = switch (operation.toString()) {
                case "UNION ALL" -> Sql.of("UNION ALL");
                case "UNION", "UNION DISTINCT" -> Sql.of("UNION");
                case "INTERSECT" -> Sql.of("INTERSECT");
                case "EXCEPT" -> Sql.of("EXCEPT");
                default -> throw Parser.unsupported(operation);
            };
            all = Sql.of(
                    "? ? (?)",
                    all,
                    operator,
                    translate(set.getSelect(index), scope).sql());
        }
        return ordered(set, all, first.columns(), scope);
    }

    private Translation ordered(Select select, Sql rows, Columns columns, Scope scope) {
        scope.add("", columns);
        Sql order = new Expressions(this, scope).orderBy(select.getOrderByElements());
        return new Translation(
                context.range(),
                _ -> Sql.of("??", rows, order),
                OptionalLong.empty(),
                0,
                columns,
                new Translation.Shape.Other());
    }

    private Translation parenthesized(ParenthesedSelect select, Scope scope) {
        Translation inner = translate(select.getSelect(), scope);
        return ordered(select, Sql.of("(?)", inner.sql()), inner.columns(), scope);
    }

    private static Translation limited(Select select, Function<TimeRange, Sql> sql, Translation body) {
        Optional<Limit> limit = Optional.ofNullable(select.getLimit());
        if (select.getFetch() != null
                || select.getLimitBy() != null
                || select.getForMode() != null
                || limit.map(Limit::getByExpressions).isPresent()) {
            throw Parser.unsupported("FETCH, LIMIT BY or FOR");
        }
        long offset = Optional.ofNullable(select.getOffset())
                .map(Offset::getOffset)
                .or(() -> limit.map(Limit::getOffset))
                .map(Selects::count)
                .orElse(0L);
        OptionalLong most = limit.map(Limit::getRowCount).stream()
                .filter(rows -> !(rows instanceof AllValue))
                .mapToLong(Selects::count)
                .findFirst();
        return new Translation(body.range(), sql, most, offset, body.columns(), body.shape());
    }

    private static long count(Expression rows) {
        Long count = Longs.tryParse(rows.toString());
        checkArgument(count != null && count >= 0, "LIMIT and OFFSET take a whole number, not %s", rows);
        return requireNonNull(count);
    }
}
