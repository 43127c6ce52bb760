package io.o2lake.scheduler.rule;

import io.o2lake.catalog.StreamType;
import io.o2lake.gateway.dialect.Buckets;
import io.o2lake.gateway.dialect.Parser;
import io.o2lake.gateway.dialect.Selects;
import io.o2lake.gateway.dialect.Translation;
import io.o2lake.gateway.sql.TimeRange;
import io.o2lake.promql.syntax.Type;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/** What can be told of a rule's query without the lake. */
final class QueryChecks {
    private static final Pattern AGGREGATE =
            Pattern.compile("count(_if)?|sum|avg|min|max|approx_\\w+", Pattern.CASE_INSENSITIVE);

    private QueryChecks() {}

    static void check(Field written, Rule rule) {
        switch (rule.query()) {
            case Rule.Promql _ -> {
                Type type = written.get("expr")
                        .parsed(text ->
                                io.o2lake.promql.syntax.Parser.parse(text).type());
                written.get("expr")
                        .require(type == Type.VECTOR || type == Type.SCALAR, "must give an instant vector or a scalar");
            }
            case Rule.SqlQuery query -> check(written.get("sql"), query.type(), rule.task());
        }
    }

    private static void check(Field sql, StreamType type, Rule.Task task) {
        Selects selects = new Selects(new Selects.Context(
                "default",
                type,
                _ -> Optional.empty(),
                TimeRange.ofMicros(0, 0),
                new Buckets(Duration.ofMinutes(1), ZoneOffset.UTC)));
        Select select = sql.parsed(Parser::parse);
        Translation translation = sql.parsed(_ -> selects.translate(select));
        if (!(task instanceof Rule.Alert alert)) {
            return;
        }
        sql.require(
                !alert.realTime()
                        || (translation.shape() instanceof Translation.Shape.Rows
                                && select instanceof PlainSelect
                                && translation.limit().isEmpty()),
                "must select rows of one stream, without groups, joins or a LIMIT, for real_time");
        sql.require(
                alert.value().isPresent() || !isOneRow(select),
                "always gives one row, and without the key value it is rows that are counted. Name the column to compare as value");
    }

    private static boolean isOneRow(Select select) {
        return select instanceof PlainSelect plain
                && plain.getGroupBy() == null
                && plain.getHaving() == null
                && plain.getSelectItems().stream()
                        .anyMatch(item -> item.getExpression() instanceof Function call
                                && AGGREGATE.matcher(call.getName()).matches());
    }
}
