package io.o2lake.connector;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import io.o2lake.connector.metrics.MetricTable;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Filter;
import io.o2lake.lake.scan.Top;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTablePartitioning;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.statistics.TableStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the planner learns of a scan, and what it may push into one. */
interface PushdownMetadata extends MetadataPart {
    int MAX_TOP_ROWS = 100_000;

    ScanPlans plans();

    int nodeCount();

    @Override
    default ConnectorTableProperties getTableProperties(ConnectorSession session, ConnectorTableHandle table) {
        return new ConnectorTableProperties(
                TupleDomain.all(),
                OneNode.suits(catalogName(), nodeCount())
                        ? Optional.of(new ConnectorTablePartitioning(OneNode.INSTANCE, List.of()))
                        : Optional.empty(),
                Optional.empty(),
                List.of());
    }

    @Override
    default TableStatistics getTableStatistics(ConnectorSession session, ConnectorTableHandle table) {
        return table instanceof LakeTable rows ? new Estimates(rows, plans()).statistics() : TableStatistics.empty();
    }

    @Override
    default Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorSession session, ConnectorTableHandle handle, Constraint constraint) {
        if (handle instanceof MetricTable metric) {
            return metric.filtered(constraint);
        }
        if (!(handle instanceof LakeTable table) || !table.givesAllRows()) {
            return Optional.empty();
        }
        FilterTranslator translator =
                new FilterTranslator(new Expressions(constraint.getAssignments(), session.getTimeZoneKey()));
        List<Filter> enforced = new ArrayList<>();
        List<ConnectorExpression> remaining = new ArrayList<>();
        for (ConnectorExpression conjunct : ConnectorExpressions.extractConjuncts(constraint.getExpression())) {
            translator.translate(conjunct, false).ifPresentOrElse(enforced::add, () -> remaining.add(conjunct));
        }
        LakeTable filtered = table.filtered(constraint.getSummary(), enforced);
        return filtered.equals(table)
                        && enforced.stream().allMatch(Filter::keepsAll)
                        && constraint.getSummary().isAll()
                ? Optional.empty()
                : Optional.of(new ConstraintApplicationResult<>(
                        filtered, TupleDomain.all(), ConnectorExpressions.and(remaining), false));
    }

    /** Makes a column of each time bucket, so that a grouping by it lies directly on the scan. */
    @Override
    default Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorSession session,
            ConnectorTableHandle handle,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> assignments) {
        Expressions expressions = new Expressions(assignments, session.getTimeZoneKey());
        if (!(handle instanceof LakeTable table)
                || !table.givesAllRows()
                || projections.stream()
                        .allMatch(projection -> projection instanceof Variable
                                || expressions.column(projection).isEmpty())) {
            return Optional.empty();
        }
        BiMap<String, ColumnHandle> columns = HashBiMap.create(assignments);
        List<ConnectorExpression> results = projections.stream()
                .map(projection -> expressions
                        .column(projection)
                        .<ConnectorExpression>map(column -> {
                            // No symbol of Trino's has a dollar in it.
                            columns.inverse().putIfAbsent(column, "time$" + columns.size());
                            return new Variable(requireNonNull(columns.inverse().get(column)), column.type());
                        })
                        .orElse(projection))
                .toList();
        return Optional.of(new ProjectionApplicationResult<>(
                handle,
                results,
                columns.entrySet().stream()
                        .map(column -> new Assignment(
                                column.getKey(), column.getValue(), ((LakeColumn) column.getValue()).type()))
                        .toList(),
                false));
    }

    @Override
    default Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle handle,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> assignments,
            List<List<ColumnHandle>> groupingSets) {
        return handle instanceof LakeTable table && table.givesAllRows() && groupingSets.size() == 1
                ? new AggregationPushdown(
                                table,
                                new Expressions(assignments, session.getTimeZoneKey()),
                                new Estimates(table, plans()),
                                nodeCount())
                        .apply(aggregates, groupingSets.getFirst())
                : Optional.empty();
    }

    @Override
    default Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(
            ConnectorSession session, ConnectorTableHandle handle, long limit) {
        return handle instanceof LakeTable table && table.givesAllRows()
                ? Optional.of(new LimitApplicationResult<>(table.limited(limit), false, false))
                : Optional.empty();
    }

    /** The engine still sorts the rows that win. */
    @Override
    default Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(
            ConnectorSession session,
            ConnectorTableHandle handle,
            long count,
            List<SortItem> sortItems,
            Map<String, ColumnHandle> assignments) {
        List<ColumnHandle> keys =
                sortItems.stream().map(item -> assignments.get(item.getName())).toList();
        List<ColumnHandle> order = List.of(LakeColumn.Time.TIMESTAMP, new LakeColumn.Stored(Column.SEQUENCE));
        if (!(handle instanceof LakeTable table)
                || !table.givesAllRows()
                || count < 1
                || count > MAX_TOP_ROWS
                || !(keys.equals(order) || keys.equals(order.subList(0, 1)))) {
            return Optional.empty();
        }
        List<Top.Direction> directions = sortItems.stream()
                .map(item -> item.getSortOrder().isAscending() ? Top.Direction.ASCENDING : Top.Direction.DESCENDING)
                .toList();
        return Optional.of(new TopNApplicationResult<>(
                table.first(new Top(
                        (int) count,
                        directions.getFirst(),
                        directions.stream().skip(1).findFirst())),
                false,
                false));
    }
}
