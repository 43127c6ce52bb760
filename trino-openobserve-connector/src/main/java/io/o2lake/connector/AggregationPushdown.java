package io.o2lake.connector;

import io.o2lake.lake.aggregate.Aggregation;
import io.o2lake.lake.aggregate.Measure;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.StandardFunctions;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DoubleType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Decides which aggregations the scan does itself. The engine takes the result as final, so it comes from one split on
 * one node: many groups stay with the engine, and so does a large scan when there are workers to share it.
 */
record AggregationPushdown(LakeTable table, Expressions expressions, Estimates estimates, int nodeCount) {
    private static final String PERCENTILE = "approx_percentile";

    static final int MAX_GROUPS = 250_000;
    static final long MAX_ROWS_ON_ONE_OF_MANY_NODES = 50_000_000;

    Optional<AggregationApplicationResult<ConnectorTableHandle>> apply(
            List<AggregateFunction> functions, List<ColumnHandle> groupBy) {
        List<LakeColumn.Source> keyColumns =
                groupBy.stream().map(LakeColumn.Source.class::cast).toList();
        if (keyColumns.stream().anyMatch(key -> key.type().equals(DoubleType.DOUBLE))) {
            return Optional.empty();
        }
        Map<Measure, Variable> measures = new LinkedHashMap<>();
        Function<Measure, Variable> variables = measure -> measures.computeIfAbsent(
                measure, _ -> new Variable("aggregate" + measures.size(), new LakeColumn.Aggregate(measure).type()));
        List<ConnectorExpression> results = functions.stream()
                .flatMap(function -> translate(function, variables).stream())
                .toList();
        Aggregation aggregation = new Aggregation(
                keyColumns.stream().map(LakeColumn.Source::asKey).distinct().toList(), List.copyOf(measures.keySet()));
        if (results.size() < functions.size()
                || (!aggregation.keys().isEmpty() && estimates.groups(aggregation.keys()) > MAX_GROUPS)
                || (nodeCount > 1 && estimates.rowsToRead(aggregation) > MAX_ROWS_ON_ONE_OF_MANY_NODES)) {
            return Optional.empty();
        }
        List<Assignment> assignments = measures.entrySet().stream()
                .map(measure -> new Assignment(
                        measure.getValue().getName(),
                        new LakeColumn.Aggregate(measure.getKey()),
                        measure.getValue().getType()))
                .toList();
        return Optional.of(
                new AggregationApplicationResult<>(table.grouped(aggregation), results, assignments, Map.of(), false));
    }

    private Optional<ConnectorExpression> translate(AggregateFunction function, Function<Measure, Variable> variables) {
        if (function.isDistinct()
                || function.getFilter().isPresent()
                || !function.getSortItems().isEmpty()
                || function.getArguments().size() > (function.getFunctionName().equals(PERCENTILE) ? 2 : 1)) {
            return Optional.empty();
        }
        Optional<LakeColumn.Source> argument = function.getArguments().isEmpty()
                ? Optional.of(LakeColumn.Time.TIMESTAMP)
                : expressions.column(function.getArguments().getFirst());
        return argument.filter(
                        source -> source instanceof LakeColumn.Stored || source.equals(LakeColumn.Time.TIMESTAMP))
                .flatMap(source -> {
                    Function<Measure.Kind, Variable> of = kind -> variables.apply(new Measure(kind, source.column()));
                    boolean isNumber = source.type().equals(BigintType.BIGINT)
                            || source.type().equals(DoubleType.DOUBLE);
                    return Optional.ofNullable(
                            switch (function.getFunctionName()) {
                                case "count" -> of.apply(Measure.Kind.COUNT);
                                case "min" -> of.apply(Measure.Kind.MIN);
                                case "max" -> of.apply(Measure.Kind.MAX);
                                case "sum" -> isNumber ? of.apply(Measure.Kind.SUM) : null;
                                case PERCENTILE ->
                                    isNumber
                                            ? percentile(function.getArguments().getLast())
                                                    .map(share -> variables.apply(new Measure(
                                                            Measure.Kind.PERCENTILE, source.column(), share)))
                                                    .orElse(null)
                                            : null;
                                case "avg" ->
                                    isNumber
                                            ? new Call(
                                                    DoubleType.DOUBLE,
                                                    StandardFunctions.DIVIDE_FUNCTION_NAME,
                                                    List.of(
                                                            of.apply(Measure.Kind.SUM_AS_DOUBLE),
                                                            new Call(
                                                                    DoubleType.DOUBLE,
                                                                    StandardFunctions.CAST_FUNCTION_NAME,
                                                                    List.of(of.apply(Measure.Kind.COUNT)))))
                                            : null;
                                default -> null;
                            });
                });
    }

    /** One out of range is left to the engine, which reports it. */
    private Optional<Double> percentile(ConnectorExpression argument) {
        return argument instanceof Variable variable
                        && expressions.assignments().get(variable.getName()) instanceof AggregateParameter(double share)
                        && share >= 0
                        && share <= 1
                ? Optional.of(share)
                : Optional.empty();
    }
}
