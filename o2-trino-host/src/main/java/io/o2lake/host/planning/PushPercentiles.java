package io.o2lake.host.planning;

import static io.trino.sql.planner.plan.Patterns.Aggregation.step;
import static io.trino.sql.planner.plan.Patterns.aggregation;
import static io.trino.sql.planner.plan.Patterns.project;
import static io.trino.sql.planner.plan.Patterns.source;
import static io.trino.sql.planner.plan.Patterns.tableScan;

import com.google.common.collect.Maps;
import io.o2lake.connector.AggregateParameter;
import io.o2lake.connector.LakeTable;
import io.trino.Session;
import io.trino.SystemSessionProperties;
import io.trino.matching.Capture;
import io.trino.matching.Captures;
import io.trino.matching.Pattern;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trino.sql.PlannerContext;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.iterative.Rule;
import io.trino.sql.planner.iterative.rule.PushAggregationIntoTableScan;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.TableScanNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Offers the connector aggregates such as {@code approx_percentile(x, 0.99)}. Trino computes the constant in a step
 * between the scan and the aggregation, and offers only what lies right on a scan.
 */
record PushPercentiles(PlannerContext planner) implements Rule<AggregationNode> {
    private static final Capture<ProjectNode> PROJECT = Capture.newCapture();
    private static final Capture<TableScanNode> SCAN = Capture.newCapture();
    private static final Pattern<AggregationNode> PATTERN = aggregation()
            .with(step().equalTo(AggregationNode.Step.SINGLE))
            .matching(PushPercentiles::isPlain)
            .with(source().matching(project()
                    .capturedAs(PROJECT)
                    .with(source().matching(tableScan()
                            .matching(scan -> scan.getTable().connectorHandle() instanceof LakeTable)
                            .capturedAs(SCAN)))));

    private static boolean isPlain(AggregationNode node) {
        return node.getGroupingSetCount() == 1
                && node.getAggregations().values().stream()
                        .allMatch(call -> call.getMask().isEmpty()
                                && call.getArguments().stream().allMatch(Reference.class::isInstance));
    }

    @Override
    public Pattern<AggregationNode> getPattern() {
        return PATTERN;
    }

    @Override
    public boolean isEnabled(Session session) {
        return SystemSessionProperties.isAllowPushdownIntoConnectors(session);
    }

    @Override
    public Result apply(AggregationNode node, Captures captures, Context context) {
        TableScanNode scan = captures.get(SCAN);
        Map<Symbol, ColumnHandle> columns = new LinkedHashMap<>();
        for (Map.Entry<Symbol, Expression> output :
                captures.get(PROJECT).getAssignments().entrySet()) {
            Symbol symbol = output.getKey();
            if (output.getValue() instanceof Reference column) {
                columns.put(symbol, scan.getAssignments().get(Symbol.from(column)));
            } else if (output.getValue() instanceof Constant constant
                    && constant.value() instanceof Double number
                    && !node.getGroupingKeys().contains(symbol)) {
                columns.put(symbol, new AggregateParameter(number));
            } else {
                return Result.empty();
            }
        }
        // Trino's rule can do without a parameter, and fails on two names for one column.
        if (columns.values().stream().noneMatch(AggregateParameter.class::isInstance)
                || Set.copyOf(columns.values()).size() < columns.size()) {
            return Result.empty();
        }
        return PushAggregationIntoTableScan.pushAggregationIntoTableScan(
                        planner, context, node, with(scan, columns), node.getAggregations(), node.getGroupingKeys())
                .map(pushed -> {
                    TableScanNode grouped = (TableScanNode) pushed.getSources().getFirst();
                    return Result.ofPlanNode(pushed.replaceChildren(List.of(with(
                            grouped,
                            Maps.filterValues(
                                    grouped.getAssignments(), column -> !(column instanceof AggregateParameter))))));
                })
                .orElseGet(Result::empty);
    }

    private static TableScanNode with(TableScanNode scan, Map<Symbol, ColumnHandle> columns) {
        return new TableScanNode(
                scan.getId(),
                scan.getTable(),
                List.copyOf(columns.keySet()),
                columns,
                TupleDomain.all(),
                Optional.empty(),
                scan.isUpdateTarget(),
                Optional.empty());
    }
}
