package io.o2lake.scheduler.run;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.gateway.dialect.Columns;
import io.o2lake.gateway.dialect.Translation;
import io.o2lake.gateway.sql.TimeRange;
import io.o2lake.promql.QueryException;
import io.o2lake.promql.Result;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import io.o2lake.scheduler.rule.Rule;
import io.o2lake.scheduler.template.GoTemplate;
import io.o2lake.scheduler.write.RowWriter;
import io.o2lake.scheduler.write.SampleWriter;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** Works out the windows of a derived stream or recording rule that are due. Nothing of them is kept unless all is. */
record Derivation(Turn turn, Queries queries) {
    /** A rule that is catching up commits this often. */
    private static final Duration STRIDE = Duration.ofSeconds(5);

    private interface Window {
        void derive(TimeRange window) throws IOException;
    }

    void toStream(RowWriter output) throws IOException {
        eachWindow(Instant.MAX, output::isFull, window -> {
            switch (turn.rule.query()) {
                case Rule.SqlQuery query -> {
                    Translation translation = queries.translate(turn, query, window);
                    // A row's own time must not become that of a bucket's zone.
                    UnaryOperator<ObjectNode> timesAsText = new Columns(Maps.filterKeys(
                                    translation.columns().all(), name -> !name.equals(OwnColumns.TIMESTAMP)))
                            .timesAsText();
                    queries.sql(
                            turn,
                            translation.sql(),
                            row -> output.add(stamped(timesAsText.apply(row), window.start())));
                }
                case Rule.Promql(String text) ->
                    queries.promql(turn, text, window.end())
                            .forEach(series -> output.add(stamped(Alerts.row(series), window.end())));
            }
        });
    }

    private ObjectNode stamped(ObjectNode row, Instant time) {
        fixedLabels(turn.rule).forEach(row::put);
        return row.has(OwnColumns.TIMESTAMP) ? row : row.put(OwnColumns.TIMESTAMP, time.toString());
    }

    /** As far as they do not depend on a series. */
    static Map<String, String> fixedLabels(Rule rule) {
        GoTemplate.Surroundings none = new GoTemplate.Surroundings("", _ -> Map.of());
        return ImmutableMap.copyOf(
                Maps.transformValues(rule.labels(), template -> template.expand(Map.of(), Double.NaN, none)));
    }

    void toMetrics(Rule.SqlQuery query, Rule.ToMetrics metrics, SampleWriter output) throws IOException {
        Set<String> values = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        values.addAll(Sets.union(metrics.counters().keySet(), metrics.gauges().keySet()));
        Map<String, String> fixed = fixedLabels(turn.rule);
        eachWindow(Instant.MAX, output::isFull, window -> {
            Set<List<Object>> seen = new HashSet<>();
            queries.sql(
                    turn, Cells.requiring(queries.translate(turn, query, window).sql(), values), row -> {
                        JsonNode own = row.remove(OwnColumns.TIMESTAMP);
                        Instant time = own == null ? window.end() : Instant.EPOCH.plus(own.asLong(), ChronoUnit.MICROS);
                        Map<String, String> labels = new HashMap<>();
                        row.propertyStream()
                                .filter(cell -> !values.contains(cell.getKey()))
                                .forEach(cell -> labels.put(cell.getKey(), Cells.text(cell.getValue())));
                        labels.putAll(fixed);
                        Labels shared = Labels.of(labels);
                        checkArgument(
                                seen.add(List.of(shared, time.toEpochMilli())),
                                "Two rows have the labels %s: group by those columns",
                                shared);
                        Queries.checkLimit(seen.size(), turn.rule.limit());
                        metrics.counters()
                                .forEach((column, series) -> Cells.number(row, column)
                                        .ifPresent(value -> output.addDelta(
                                                merged(shared, series.toMap()),
                                                time,
                                                value,
                                                window.start(),
                                                window.end())));
                        metrics.gauges()
                                .forEach((column, series) -> Cells.number(row, column)
                                        .ifPresent(value -> output.add(merged(shared, series.toMap()), time, value)));
                    });
        });
    }

    /** @param readyThrough how far the rules whose samples it reads have come */
    void record(Rule.Promql query, Instant readyThrough, SampleWriter output) throws IOException {
        // Asking for the time before needs no state, which would be as large as the result.
        Set<Labels> earlier = new HashSet<>(turn.before.ranAt().isEmpty() ? Set.of() : recordedEarlier(query));
        eachWindow(readyThrough, output::isFull, window -> {
            Map<Labels, Samples> result = recorded(query, window.end());
            result.forEach((labels, sample) -> output.add(labels, window.end(), sample));
            Sets.difference(earlier, result.keySet())
                    .forEach(gone -> output.add(gone, window.end(), Samples.staleMarker()));
            earlier.clear();
            earlier.addAll(result.keySet());
        });
    }

    private Set<Labels> recordedEarlier(Rule.Promql query) {
        try {
            return recorded(query, turn.doneThrough).keySet();
        } catch (IllegalArgumentException | QueryException _) {
            // It gave nothing then, either.
            return Set.of();
        }
    }

    private Map<Labels, Samples> recorded(Rule.Promql query, Instant time) {
        Map<String, String> own = new HashMap<>(fixedLabels(turn.rule));
        own.put(Labels.NAME, turn.rule.name());
        Map<Labels, Samples> result = new LinkedHashMap<>();
        for (Result.Series series : queries.promql(turn, query.text(), time)) {
            Labels labels = merged(series.labels(), own);
            checkArgument(
                    result.put(labels, series.samples()) == null,
                    "Two series have the same labels once the rule's are applied: %s",
                    labels);
        }
        Queries.checkLimit(result.size(), turn.rule.limit());
        return result;
    }

    private static Labels merged(Labels base, Map<String, String> over) {
        Map<String, String> labels = base.toMap();
        labels.putAll(over);
        return Labels.of(labels);
    }

    private void eachWindow(Instant through, BooleanSupplier isFull, Window step) throws IOException {
        Stopwatch spent = Stopwatch.createStarted();
        do {
            TimeRange window = new TimeRange(turn.doneThrough, turn.nextTime());
            step.derive(window);
            turn.succeed(window.end(), List.of(), Turn.Evidence.NONE);
        } while (turn.isDue()
                && !turn.nextTime().isAfter(through)
                && !isFull.getAsBoolean()
                && spent.elapsed().compareTo(STRIDE) < 0);
    }
}
