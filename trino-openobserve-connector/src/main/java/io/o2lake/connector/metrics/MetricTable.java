package io.o2lake.connector.metrics;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.stream.Collectors.toSet;

import io.airlift.slice.Slice;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.metrics.LabelTest;
import io.o2lake.metrics.MetricsSnapshot;
import io.o2lake.metrics.SeriesSearch;
import io.o2lake.promql.series.Selection;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.Ranges;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.LongTimestampWithTimeZone;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A metric's samples from one time to another, both included.
 *
 * @param labels conditions on columns of labels
 */
public record MetricTable(
        MetricsSnapshot snapshot,
        StreamSchema schema,
        long startMillis,
        long endMillis,
        TupleDomain<ColumnHandle> labels)
        implements MetricHandle {
    static final long HOUR_MILLIS = FileKey.HOUR_MICROS / 1000;
    private static final int MAX_SPLITS = 256;

    public MetricTable(MetricsSnapshot snapshot, StreamSchema schema) {
        this(snapshot, schema, 0, Long.MAX_VALUE, TupleDomain.all());
    }

    public static List<ColumnMetadata> columnsOf(StreamSchema table) {
        return MetricColumn.of(table).stream().map(MetricColumn::metadata).toList();
    }

    @Override
    public SchemaTableName name() {
        return new SchemaTableName(schema.name().schema(), schema.name().name());
    }

    @Override
    public List<MetricColumn> columns() {
        return MetricColumn.of(schema);
    }

    /** Takes over the conditions on labels, and one range of time. */
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> filtered(Constraint constraint) {
        TupleDomain<ColumnHandle> summary = constraint.getSummary();
        Optional<Ranges> times = summary.getDomains()
                .map(domains -> domains.get(MetricColumn.TIME))
                .filter(domain -> !domain.getValues().isNone())
                .map(domain -> domain.getValues().getRanges());
        Predicate<ColumnHandle> isLabel = column -> ((MetricColumn) column).role() == MetricColumn.Role.LABEL;
        MetricTable narrower = new MetricTable(
                snapshot,
                schema,
                Math.max(
                        startMillis,
                        times.map(ranges -> firstMillis(ranges.getSpan())).orElse(startMillis)),
                Math.min(
                        endMillis,
                        times.map(ranges -> lastMillis(ranges.getSpan())).orElse(endMillis)),
                labels.intersect(summary.filter((column, _) -> isLabel.test(column))));
        boolean oneRange = times.filter(ranges -> ranges.getRangeCount() == 1).isPresent();
        return narrower.equals(this)
                ? Optional.empty()
                : Optional.of(new ConstraintApplicationResult<>(
                        narrower,
                        summary.filter((column, _) ->
                                !isLabel.test(column) && !(oneRange && column.equals(MetricColumn.TIME))),
                        constraint.getExpression(),
                        false));
    }

    private static long firstMillis(Range range) {
        return range.getLowValue().orElse(null) instanceof LongTimestampWithTimeZone low
                ? low.getEpochMillis() + (range.isLowInclusive() && low.getPicosOfMilli() == 0 ? 0 : 1)
                : 0;
    }

    private static long lastMillis(Range range) {
        return range.getHighValue().orElse(null) instanceof LongTimestampWithTimeZone high
                ? high.getEpochMillis() - (range.isHighInclusive() || high.getPicosOfMilli() > 0 ? 0 : 1)
                : Long.MAX_VALUE;
    }

    @Override
    public List<MetricSplit> splits(Catalog catalog) {
        if (labels.isNone() || startMillis > endMillis) {
            return List.of();
        }
        long[] hours = snapshot.files(catalog, startMillis, endMillis).stream()
                .mapToLong(file -> file.minMicros() / FileKey.HOUR_MICROS)
                .distinct()
                .sorted()
                .toArray();
        List<MetricSplit> splits = new ArrayList<>();
        int step = Math.ceilDiv(hours.length, MAX_SPLITS);
        long from = startMillis;
        for (int index = step; index < hours.length; index += step) {
            splits.add(new MetricSplit(from, hours[index] * HOUR_MILLIS - 1));
            from = hours[index] * HOUR_MILLIS;
        }
        splits.add(new MetricSplit(from, endMillis));
        return splits.reversed();
    }

    SeriesSearch search(MetricSplit split) {
        return new SeriesSearch(
                Optional.of(Set.of(schema.name().name())),
                labels.getDomains().orElseThrow().entrySet().stream()
                        .map(condition -> test(((MetricColumn) condition.getKey()).label(), condition.getValue()))
                        .toList(),
                new Selection(List.of(), split.startMillis(), split.endMillis()));
    }

    private static LabelTest test(String label, Domain domain) {
        return new LabelTest(
                label,
                value -> domain.includesNullableValue(value.isEmpty() ? null : utf8Slice(value)),
                domain.getValues().isDiscreteSet()
                        ? Optional.of(domain.getValues().getDiscreteSet().stream()
                                .map(value -> ((Slice) value).toStringUtf8())
                                .collect(toSet()))
                        : Optional.empty());
    }

    @Override
    public String toString() {
        return schema.name()
                + (startMillis > 0 ? " from " + Instant.ofEpochMilli(startMillis) : "")
                + (endMillis < Long.MAX_VALUE ? " to " + Instant.ofEpochMilli(endMillis) : "")
                + (labels.isAll() ? "" : " " + labels);
    }
}
