package io.o2lake.gateway.search;

import static com.google.common.base.Preconditions.checkArgument;

import io.o2lake.catalog.StreamName;
import io.o2lake.gateway.Parameters;
import io.o2lake.gateway.dialect.Parser;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/** The rows of the stream that a request's path names, as far as the WHERE of its parameter {@code sql} keeps them. */
final class StreamQuery {
    private final StreamName stream;
    private final Optional<Expression> where;
    private final Optional<Alias> alias;

    StreamQuery(StreamName stream, Parameters parameters) {
        Optional<PlainSelect> given = parameters.text("sql").map(sql -> {
            Select query = Parser.parse(SearchRequest.decoded(sql));
            checkArgument(
                    query instanceof PlainSelect plain
                            && plain.getFromItem() instanceof Table
                            && plain.getJoins() == null
                            && plain.getWithItemsList() == null,
                    "The sql must be a SELECT from the stream alone");
            return (PlainSelect) query;
        });
        this.stream = stream;
        this.where = given.map(PlainSelect::getWhere);
        this.alias = given.map(select -> select.getFromItem().getAlias());
    }

    StreamName stream() {
        return stream;
    }

    /** A new tree, which has no select list yet. */
    PlainSelect select(List<Expression> conditions) {
        return new PlainSelect()
                .withFromItem(new Table(List.of(Parser.quoted(stream.name()))).withAlias(alias.orElse(null)))
                .withWhere(Stream.concat(where.stream(), conditions.stream())
                        .reduce(AndExpression::new)
                        .orElse(null));
    }
}
