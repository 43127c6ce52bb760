package io.o2lake.scheduler.run;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import io.o2lake.gateway.dialect.Translation;
import io.o2lake.scheduler.rule.Rule;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Runs a report for one time. */
final class Reports {
    private static final int MAX_ROWS = 100_000;
    private static final int MAX_LENGTH = 8 << 20;

    private final List<ObjectNode> rows = new ArrayList<>();
    private final Set<String> columns = new LinkedHashSet<>();
    private long length;

    private Reports() {}

    static void run(Turn turn, Queries queries) throws IOException {
        Instant time = turn.nextTime();
        Reports report = new Reports();
        switch (turn.rule.query()) {
            case Rule.SqlQuery query -> {
                Translation translation =
                        queries.translate(turn, query, turn.rule.timing().window(time));
                report.columns.addAll(translation.columns().all().keySet());
                UnaryOperator<ObjectNode> timesAsText = translation.columns().timesAsText();
                queries.sql(turn, translation.sql(), row -> report.add(timesAsText.apply(row)));
            }
            case Rule.Promql(String text) ->
                queries.promql(turn, text, time).forEach(series -> report.add(Alerts.row(series)));
        }
        turn.succeed(time, List.of(), Turn.Evidence.NONE);
        turn.report(time, report.columnsAsWritten(), report.rows);
    }

    private void add(ObjectNode row) {
        length += row.toString().length();
        checkArgument(
                rows.size() < MAX_ROWS && length <= MAX_LENGTH,
                "The report is larger than the limit of 100,000 rows or 8 MiB: give its query a LIMIT");
        rows.add(row);
    }

    /** The translation has the order, and the rows have the case. */
    private List<String> columnsAsWritten() {
        Map<String, String> names = new LinkedHashMap<>(Maps.toMap(columns, name -> name));
        rows.forEach(row -> row.fieldNames().forEachRemaining(name -> names.put(name.toLowerCase(Locale.ROOT), name)));
        return List.copyOf(names.values());
    }
}
