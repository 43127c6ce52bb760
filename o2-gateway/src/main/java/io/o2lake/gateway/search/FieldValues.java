package io.o2lake.gateway.search;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import io.o2lake.gateway.Parameters;
import io.o2lake.gateway.dialect.Columns;
import io.o2lake.gateway.dialect.Parser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;

/** The most frequent values of some fields. */
final class FieldValues {
    private static final String KEY = "zo_sql_key";
    private static final String COUNT = "zo_sql_num";
    private static final int DEFAULT_SIZE = 10;
    private static final int MAX_SIZE = 10_000;
    private static final int MAX_FIELDS = 100;
    private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();

    private FieldValues() {}

    static ObjectNode find(Searcher searcher, StreamQuery query, Parameters parameters) throws IOException {
        Stopwatch running = Stopwatch.createStarted();
        List<String> fields = COMMAS.splitToList(parameters.text("fields").orElse(""));
        checkArgument(
                !fields.isEmpty() && fields.size() <= MAX_FIELDS,
                "fields names 1 to %s fields, with commas between",
                MAX_FIELDS);
        long size = parameters.number("size", DEFAULT_SIZE);
        checkArgument(size <= MAX_SIZE, "size is at most %s", MAX_SIZE);
        SearchRequest request = SearchRequest.of(
                SearchRequest.range(parameters.number("start_time", 0), parameters.number("end_time", 0)),
                size,
                parameters.flag("is_partial"));
        Optional<Columns> columns = searcher.columns(query.stream());
        Hits answers = Results.whole();
        List<Search.Outcome> outcomes = new ArrayList<>();
        for (String field : fields) {
            Hits values = Results.whole();
            // A dashboard asks for a field before any row has had it.
            if (columns.isEmpty() || columns.get().all().containsKey(field.toLowerCase(Locale.ROOT))) {
                outcomes.add(searcher.search(values(query, field, parameters), request)
                        .run(values));
            }
            answers.add(
                    JsonNodeFactory.instance.objectNode().put("field", field).putRawValue("values", values.take()));
        }
        return Results.describe(outcomes, running)
                .put("total", fields.size())
                .put("from", 0)
                .put("size", size)
                .putRawValue("hits", answers.take());
    }

    private static PlainSelect values(StreamQuery query, String field, Parameters parameters) {
        List<Expression> conditions =
                new ArrayList<>(List.of(new IsNullExpression(Parser.column(field)).withNot(true)));
        parameters
                .text("keyword")
                .ifPresent(keyword -> conditions.add(
                        new Function("str_match_ignore_case", Parser.column(field), Parser.literal(keyword))));
        parameters.text("filter").map(FieldValues::filter).ifPresent(conditions::add);
        PlainSelect select = query.select(conditions)
                .addSelectItem(Parser.column(field), new Alias(KEY))
                .addSelectItem(new Function("count", new AllColumns()), new Alias(COUNT))
                .addGroupByColumnReference(new LongValue(1));
        if (!parameters.flag("no_count")) {
            Parser.orderBy(select, COUNT, false);
        }
        Parser.orderBy(select, KEY, true);
        return select;
    }

    private static Expression filter(String filter) {
        List<String> sides = Splitter.on('=').limit(2).splitToList(filter);
        checkArgument(
                sides.size() == 2 && !sides.getFirst().isBlank(), "filter is field=value, with commas between values");
        return new InExpression(
                Parser.column(sides.getFirst().strip()),
                new ParenthesedExpressionList<>(Splitter.on(',')
                        .splitToStream(sides.getLast())
                        .map(Parser::literal)
                        .toList()));
    }
}
