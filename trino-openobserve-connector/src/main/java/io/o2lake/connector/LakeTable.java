package io.o2lake.connector;

import io.o2lake.catalog.Snapshot;
import io.o2lake.lake.scan.Filter;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * A snapshot of a stream, with what the planner has pushed into its scan.
 *
 * @param domains in the lake's types, so that time is in microseconds
 * @param counted whether the table's one row is the number of rows that pass
 */
public record LakeTable(Snapshot snapshot, TupleDomain<ColumnHandle> domains, Filter.And conditions, boolean counted)
        implements ConnectorTableHandle {
    LakeTable(Snapshot snapshot) {
        this(snapshot, TupleDomain.all(), new Filter.And(List.of()), false);
    }

    LakeTable filtered(TupleDomain<ColumnHandle> moreDomains, List<Filter> moreConditions) {
        return new LakeTable(
                snapshot,
                domains.intersect(moreDomains),
                new Filter.And(Stream.concat(conditions.operands().stream(), moreConditions.stream())
                        .distinct()
                        .toList()),
                counted);
    }

    LakeTable counting() {
        return new LakeTable(snapshot, domains, conditions, true);
    }

    /** Comparisons come first: they are cheaper than searches. */
    Filter filter() {
        if (domains.isNone()) {
            return new Filter.Or(List.of());
        }
        List<Filter> operands = new ArrayList<>();
        domains.getDomains()
                .orElseThrow()
                .forEach((column, domain) -> operands.add(new Filter.In(((LakeColumn) column).column(), domain)));
        operands.addAll(conditions.operands());
        return new Filter.And(operands);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ").add(snapshot.schema().name().toString());
        if (!domains.isAll()) {
            text.add("constraint=" + domains);
        }
        if (!conditions.operands().isEmpty()) {
            text.add("conditions=" + conditions.operands());
        }
        return counted ? text.add("count(*)").toString() : text.toString();
    }
}
