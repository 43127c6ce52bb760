package io.o2lake.connector;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.o2lake.catalog.Snapshot;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.column.ColumnType;
import io.o2lake.lake.aggregate.Aggregation;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Filter;
import io.o2lake.lake.scan.Top;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A snapshot of a stream, with what the planner has pushed into its scan. At most one of limit, top and aggregation is set.
 *
 * @param limit how many rows are enough from each split
 * @param erasing whether a DELETE is to remove the rows
 */
public record LakeTable(
        Snapshot snapshot,
        Filter.And conditions,
        OptionalLong limit,
        Optional<Top> top,
        Optional<Aggregation> aggregation,
        boolean erasing)
        implements ScannedTable {
    LakeTable(Snapshot snapshot) {
        this(snapshot, Filter.all(), OptionalLong.empty(), Optional.empty(), Optional.empty(), false);
    }

    static List<ColumnMetadata> columnsOf(StreamSchema stream) {
        return LakeColumn.of(stream).stream().map(LakeColumn::metadata).toList();
    }

    @Override
    public ConnectorTableMetadata metadata() {
        StreamSchema stream = snapshot.schema();
        return new ConnectorTableMetadata(
                new SchemaTableName(stream.name().schema(), stream.name().name()),
                columnsOf(stream),
                TableProperties.of(stream.settings()));
    }

    @Override
    public Map<String, ColumnHandle> columnHandles() {
        return ImmutableMap.copyOf(Maps.uniqueIndex(
                LakeColumn.of(snapshot.schema()), handle -> handle.column().name()));
    }

    /** Whether it still gives every row that passes, so that more can be pushed into it. */
    boolean givesAllRows() {
        return limit.isEmpty() && !isWalked();
    }

    /** Whether a split works out its whole result before it gives any. */
    boolean isWalked() {
        return top.isPresent() || aggregation.isPresent();
    }

    /** Domains of one column become one. Comparisons come before searches, being cheaper, and time comes last of them. */
    LakeTable filtered(TupleDomain<ColumnHandle> domains, List<Filter> more) {
        List<Filter> all = new ArrayList<>(conditions.operands());
        all.addAll(more);
        domains.getDomains()
                .ifPresentOrElse(
                        known -> known.forEach((handle, domain) -> {
                            LakeColumn.Source column = (LakeColumn.Source) handle;
                            all.add(new Filter.In(column.column(), column.toStored(domain)));
                        }),
                        () -> all.add(Filter.none()));

        Map<Column, Domain> byColumn = new TreeMap<>(
                Comparator.<Column, Boolean>comparing(Column.TIMESTAMP::equals).thenComparing(Column::name));
        Set<Filter> others = new LinkedHashSet<>();
        for (Filter filter : all) {
            // Intersecting could turn "any value" into ranges or back, and only the first holds NaN.
            if (filter instanceof Filter.In(Column column, Domain domain, boolean _)
                    && column.type() != ColumnType.DOUBLE) {
                byColumn.merge(column, domain, Domain::intersect);
            } else if (!filter.keepsAll()) {
                others.add(filter);
            }
        }
        List<Filter> operands = Stream.concat(
                        byColumn.entrySet().stream().map(entry -> new Filter.In(entry.getKey(), entry.getValue())),
                        others.stream())
                .toList();
        return new LakeTable(snapshot, new Filter.And(operands), limit, top, aggregation, erasing);
    }

    /** A join tests its rows again, so its filter is applied only where that spares work and changes no result. */
    LakeTable narrowed(TupleDomain<ColumnHandle> dynamicFilter) {
        return givesAllRows() && !dynamicFilter.isAll() ? filtered(dynamicFilter, List.of()) : this;
    }

    LakeTable limited(long rows) {
        return new LakeTable(snapshot, conditions, OptionalLong.of(rows), top, aggregation, erasing);
    }

    LakeTable first(Top rows) {
        return new LakeTable(snapshot, conditions, limit, Optional.of(rows), aggregation, erasing);
    }

    LakeTable grouped(Aggregation groups) {
        return new LakeTable(snapshot, conditions, limit, top, Optional.of(groups), erasing);
    }

    LakeTable forErasure() {
        return new LakeTable(snapshot, conditions, limit, top, aggregation, true);
    }

    LakeTable at(Snapshot other) {
        return new LakeTable(other, conditions, limit, top, aggregation, erasing);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ").add(snapshot.schema().name().toString());
        if (!conditions.keepsAll()) {
            text.add("filter=" + conditions.operands());
        }
        limit.ifPresent(rows -> text.add("limit=" + rows));
        top.ifPresent(rows -> text.add("top=%s by _timestamp %s".formatted(rows.count(), rows.time())));
        aggregation.ifPresent(groups -> text.add("groupBy="
                + groups.keys().stream().map(key -> key.column().name()).toList()));
        return text.toString();
    }
}
