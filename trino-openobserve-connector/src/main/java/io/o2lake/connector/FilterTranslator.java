package io.o2lake.connector;

import io.airlift.slice.Slice;
import io.o2lake.lake.scan.Filter;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.StandardFunctions;
import io.trino.spi.expression.Variable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns the planner's expressions into filters that the scan enforces.
 *
 * @param assignments the column behind each variable, whose name is not the column's
 */
record FilterTranslator(Map<String, ColumnHandle> assignments) {
    /** The rows for which the expression is true or, if negated, false. Empty if the scan cannot tell. */
    Optional<Filter> translate(ConnectorExpression expression, boolean negated) {
        if (!(expression instanceof Call call)
                || call.getFunctionName().getCatalogSchema().isPresent()) {
            return Optional.empty();
        }
        List<ConnectorExpression> arguments = call.getArguments();
        if (call.getFunctionName().equals(StandardFunctions.NOT_FUNCTION_NAME)) {
            return translate(arguments.getFirst(), !negated);
        }
        boolean and = call.getFunctionName().equals(StandardFunctions.AND_FUNCTION_NAME);
        if (and || call.getFunctionName().equals(StandardFunctions.OR_FUNCTION_NAME)) {
            List<Filter> operands = arguments.stream()
                    .flatMap(argument -> translate(argument, negated).stream())
                    .toList();
            return operands.size() < arguments.size()
                    ? Optional.empty()
                    : Optional.of(and != negated ? new Filter.And(operands) : new Filter.Or(operands));
        }
        if (MatchAllFunction.NAMES.contains(call.getFunctionName().getName())
                && arguments.get(0) instanceof Variable variable
                && assignments.get(variable.getName()) instanceof LakeColumn text
                && arguments.get(1) instanceof Constant constant
                && constant.getValue() instanceof Slice query) {
            return Optional.of(new Filter.Matches(text.column(), query.toStringUtf8(), negated));
        }
        return Optional.empty();
    }
}
