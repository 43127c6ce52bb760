package io.o2lake.connector.metrics;

import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.StreamType;
import io.o2lake.metrics.MetricsSnapshot;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableFunctionApplicationResult;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * The result of a range query.
 *
 * @param user whose rights say which metrics it sees
 */
public record PromqlTable(
        MetricsSnapshot snapshot, String user, String query, long startMillis, long endMillis, long stepMillis)
        implements MetricHandle, ConnectorTableFunctionHandle {
    // A split holds its whole result.
    private static final int MAX_SPLIT_STEPS = 1000;
    // Each split reads the hour before its first step too.
    private static final long SPLIT_MILLIS = 6 * MetricTable.HOUR_MILLIS;
    private static final int MAX_SPLITS = 1000;
    static final int MAX_STEPS = MAX_SPLITS * MAX_SPLIT_STEPS;
    // With these, a step's value depends on the whole range. A false alarm, as in a label's value, costs only speed.
    private static final Pattern WHOLE_RANGE = Pattern.compile("(?i)\\b(start|end|range)\\s*[(#]");

    @Override
    public SchemaTableName name() {
        return new SchemaTableName(StreamType.METRICS.schemaOf(snapshot.org()), PromqlFunction.NAME);
    }

    @Override
    public List<MetricColumn> columns() {
        return MetricColumn.OF_RESULTS;
    }

    public TableFunctionApplicationResult<ConnectorTableHandle> asTable() {
        return new TableFunctionApplicationResult<>(this, List.copyOf(columns()));
    }

    @Override
    public List<MetricSplit> splits(Catalog catalog) {
        if (WHOLE_RANGE.matcher(query).find()) {
            return List.of(new MetricSplit(startMillis, endMillis));
        }
        long steps = (endMillis - startMillis) / stepMillis + 1;
        long length =
                stepMillis * Math.clamp(SPLIT_MILLIS / stepMillis, Math.ceilDiv(steps, MAX_SPLITS), MAX_SPLIT_STEPS);
        return LongStream.iterate(startMillis, from -> from <= endMillis, from -> from + length)
                .mapToObj(from -> new MetricSplit(from, Math.min(endMillis, from + length - stepMillis)))
                .toList();
    }

    @Override
    public String toString() {
        return "promql(%s)".formatted(query);
    }
}
