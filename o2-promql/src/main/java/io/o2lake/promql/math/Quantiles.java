package io.o2lake.promql.math;

import java.util.Arrays;

public final class Quantiles {
    private Quantiles() {}

    public static boolean isValid(double quantile) {
        return quantile >= 0 && quantile <= 1;
    }

    /** The answer for a quantile that is not valid. */
    static double beyond(double quantile) {
        return Double.isNaN(quantile) ? quantile : Math.copySign(Double.POSITIVE_INFINITY, quantile);
    }

    /** Interpolates between the first {@code count} values, which it sorts. NaN is the least. */
    public static double of(double quantile, double[] values, int count) {
        if (!isValid(quantile)) {
            return beyond(quantile);
        }
        Arrays.sort(values, 0, count);
        int numbers = count;
        while (numbers > 0 && Double.isNaN(values[numbers - 1])) {
            numbers--;
        }
        double rank = quantile * (count - 1);
        int lower = (int) rank - (count - numbers);
        double weight = rank - Math.floor(rank);
        return lower < 0
                ? Double.NaN
                : values[lower] * (1 - weight) + values[Math.min(lower + 1, numbers - 1)] * weight;
    }

    /** Go's logarithm, which is exact for powers of two. */
    public static double log2(double value) {
        if (!(value >= Double.MIN_NORMAL) || Double.isInfinite(value)) {
            return Math.log(value) / Math.log(2);
        }
        int exponent = Math.getExponent(value) + 1;
        double fraction = Math.scalb(value, -exponent);
        return fraction == 0.5 ? exponent - 1 : exponent + Math.log(fraction) * (1 / Math.log(2));
    }
}
