package io.o2lake.promql.operator;

import static java.util.Objects.requireNonNull;

import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.math.Histograms;
import io.o2lake.promql.math.Trim;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Histogram.ResetHint;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.syntax.Expr.Binary;
import io.o2lake.promql.syntax.Operator;
import io.o2lake.promql.syntax.Type;
import org.jspecify.annotations.Nullable;

/** One operator, on the samples of one step. */
public record Arithmetic(Run run, Binary expr) {
    /** A comparison gives 1 or 0. */
    public static double apply(Operator operator, double left, double right) {
        return switch (operator) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case MODULO -> left % right;
            // Java alone says NaN to 1 ^ NaN and to -1 ^ Inf.
            case POWER -> left == 1 || (left == -1 && Double.isInfinite(right)) ? 1 : Math.pow(left, right);
            case ATAN2 -> Math.atan2(left, right);
            case EQUAL -> left == right ? 1 : 0;
            case NOT_EQUAL -> left != right ? 1 : 0;
            case LESS -> left < right ? 1 : 0;
            case AT_MOST -> left <= right ? 1 : 0;
            case GREATER -> left > right ? 1 : 0;
            case AT_LEAST -> left >= right ? 1 : 0;
            case AND, OR, UNLESS, KEEP_BELOW, KEEP_ABOVE ->
                throw new IllegalArgumentException(operator + " is not for floats");
        };
    }

    /** Each series with a scalar, which is on the side that the expression has it. */
    public Rows withScalar(Rows rows, double[] values) {
        Row scalar = Row.of(Labels.EMPTY, values);
        boolean isOnLeft = expr.left().type() == Type.SCALAR;
        boolean dropsName = expr.isBool() || expr.operator().isArithmetic();
        return rows.map(row -> {
            row.setDropsName(row.dropsName() || dropsName);
            for (int step = 0; step < values.length; step++) {
                if (row.has(step)) {
                    combine(isOnLeft ? scalar : row, isOnLeft ? row : scalar, row, row, step);
                }
            }
        });
    }

    /** Sets or removes a step of the result. A comparison that holds passes on the sample of {@code filtered}. */
    void combine(Row left, Row right, Row filtered, Row result, int step) {
        Operator operator = expr.operator();
        if (left.histogram(step) != null || right.histogram(step) != null || operator.isTrim()) {
            combineHistograms(left, right, result, step);
            return;
        }
        double value = apply(operator, left.values()[step], right.values()[step]);
        if (operator.isComparison() && !expr.isBool()) {
            value = value == 1 ? filtered.values()[step] : Row.ABSENT;
        }
        result.set(step, value);
    }

    private void combineHistograms(Row leftRow, Row rightRow, Row result, int step) {
        Operator operator = expr.operator();
        Histogram left = leftRow.histogram(step);
        Histogram right = rightRow.histogram(step);
        double number = (left == null ? leftRow : rightRow).values()[step];
        result.remove(step);
        Histogram value;
        if (left != null && right != null && (operator == Operator.ADD || operator == Operator.SUBTRACT)) {
            value = sum(left, right);
        } else if (left != null && right != null && (operator == Operator.EQUAL || operator == Operator.NOT_EQUAL)) {
            boolean holds = Histograms.areEqual(left, right) == (operator == Operator.EQUAL);
            if (expr.isBool()) {
                result.set(step, holds ? 1 : 0);
            }
            value = holds && !expr.isBool() ? left : null;
        } else if ((left == null) != (right == null) && operator == Operator.MULTIPLY) {
            value = Histograms.withoutEmptyBuckets(
                    Histograms.times(requireNonNull(left == null ? right : left), number));
        } else if (left != null && right == null && operator == Operator.DIVIDE) {
            value = Histograms.withoutEmptyBuckets(Histograms.dividedBy(left, number));
        } else if (left != null && right == null && operator.isTrim()) {
            value = new Trim(number, operator == Operator.KEEP_BELOW).apply(left);
        } else {
            run.notes()
                    .inform(
                            expr,
                            "incompatible sample types encountered for binary operator \"" + operator + "\": "
                                    + (left == null ? "float " : "histogram ") + operator
                                    + (right == null ? " float" : " histogram"));
            value = null;
        }
        if (value != null) {
            result.set(step, value);
        }
    }

    private @Nullable Histogram sum(Histogram left, Histogram right) {
        boolean adds = expr.operator() == Operator.ADD;
        HistogramSum sum = adds ? new HistogramSum(left).plus(right) : new HistogramSum(left).minus(right);
        if (sum.mixesKinds()) {
            run.notes().warn(expr, "incompatible bucket layout encountered for binary operator " + expr.operator());
            return null;
        }
        String operation = adds ? "addition" : "subtraction";
        run.notes().checkSum(expr, sum, operation, "");
        run.notes().checkHints(expr, sum, operation);
        Histogram total = Histograms.withoutEmptyBuckets(sum.total());
        return adds ? total : total.withHint(ResetHint.GAUGE);
    }
}
