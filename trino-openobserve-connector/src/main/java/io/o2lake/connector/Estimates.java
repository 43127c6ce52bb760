package io.o2lake.connector;

import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.format.parquet.DistinctCount;
import io.o2lake.lake.aggregate.Aggregation;
import io.o2lake.lake.aggregate.GroupKey;
import io.o2lake.lake.aggregate.TimeBucket;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Filter;
import io.o2lake.lake.scan.ScanPart;
import io.trino.spi.predicate.Domain;
import io.trino.spi.statistics.ColumnStatistics;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.TableStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** What the catalog says about a table's published rows. Unpublished rows are few beside any number that matters here. */
record Estimates(LakeTable table, ScanPlans plans) {
    // Costs are per file, and so many tell as much as all of them.
    private static final int SAMPLED_FILES = 256;
    private static final int UNPUBLISHED_ROWS = 10_000;
    private static final double SEARCH_SELECTIVITY = 0.1;

    /** The rows that must be read, as the catalog does not answer for them. */
    long rowsToRead(Aggregation aggregation) {
        return plans.of(table)
                .files()
                .filter(part -> !part.allRowsPass()
                        || !aggregation.followsFromSpan(
                                part.file().minMicros(), part.file().maxMicros()))
                .mapToLong(ScanPart.Published::rowCount)
                .sum();
    }

    double groups(List<GroupKey> keys) {
        double groups = 1;
        for (GroupKey key : keys) {
            groups *= key.byTime() ? buckets(key.bucket()) : distinct(key.column()) + 1;
        }
        return Math.min(groups, Math.max(1, rowCount()));
    }

    private double buckets(TimeBucket bucket) {
        return plans.of(table)
                                .files()
                                .mapToLong(part -> part.file().minMicros() / FileKey.HOUR_MICROS)
                                .distinct()
                                .count()
                        * ((double) FileKey.HOUR_MICROS / bucket.widthMicros())
                + 1;
    }

    private List<LakeFile> sample() {
        List<LakeFile> files =
                plans.of(table).files().map(ScanPart.Published::file).toList();
        int step = Math.max(1, Math.ceilDiv(files.size(), SAMPLED_FILES));
        return IntStream.iterate(0, index -> index < files.size(), index -> index + step)
                .mapToObj(files::get)
                .toList();
    }

    private double distinct(Column column) {
        if (column.equals(Column.TEXT) || column.equals(Column.SEQUENCE) || column.equals(Column.TIMESTAMP)) {
            return (double) plans.of(table).rowCount();
        }
        List<LakeFile> sample = sample();
        DistinctCount count = sample.stream()
                .map(file -> plans.bounds(file).distinctCount(column.name(), file.records()))
                .reduce(DistinctCount.NONE, DistinctCount::plus);
        return count.repeats()
                ? (double) count.count()
                : (double) count.count() * plans.of(table).files().count() / sample.size();
    }

    private double rowCount() {
        double selectivity = selectivity(table.conditions());
        return plans.of(table)
                .files()
                .mapToDouble(part -> part.rowCount() * (part.allRowsPass() ? 1 : selectivity))
                .sum();
    }

    private double selectivity(Filter filter) {
        return switch (filter) {
            case Filter.And(List<Filter> operands) ->
                operands.stream().mapToDouble(this::selectivity).reduce(1, (left, right) -> left * right);
            case Filter.Or(List<Filter> operands) ->
                Math.min(1, operands.stream().mapToDouble(this::selectivity).sum());
            case Filter.In(Column column, Domain domain, boolean _) ->
                domain.getValues().isDiscreteSet()
                        ? Math.min(1, domain.getValues().getRanges().getRangeCount() / Math.max(1, distinct(column)))
                        : 1;
            case Filter.Matches matches -> matches.negated() ? 1 : SEARCH_SELECTIVITY;
        };
    }

    TableStatistics statistics() {
        double rows =
                rowCount() + UNPUBLISHED_ROWS * table.snapshot().watermarks().size();
        TableStatistics.Builder statistics = TableStatistics.builder();
        if (table.aggregation().isPresent()) {
            return statistics
                    .setRowCount(Estimate.of(groups(table.aggregation().get().keys())))
                    .build();
        }
        rows = Math.min(rows, (double)
                table.top().map(top -> (long) top.count()).orElse(table.limit().orElse(Long.MAX_VALUE)));
        for (LakeColumn.Source column : LakeColumn.of(table.snapshot().schema())) {
            double distinct = distinct(column.column());
            // A column that no file has yet may be full in the unpublished rows.
            if (distinct > 0) {
                statistics.setColumnStatistics(
                        column,
                        ColumnStatistics.builder()
                                .setDistinctValuesCount(Estimate.of(Math.min(rows, distinct)))
                                .setNullsFraction(Estimate.zero())
                                .build());
            }
        }
        return statistics.setRowCount(Estimate.of(rows)).build();
    }
}
