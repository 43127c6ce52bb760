package io.o2lake.promql.math;

/** A sum that keeps what rounding takes from it, so that the order of its terms hardly matters. */
public final class Sum {
    private double sum;
    private double error;

    public void add(double term) {
        double next = sum + term;
        error += roundingError(sum, term, next);
        sum = next;
    }

    public double value() {
        return Double.isFinite(sum) ? sum + error : sum;
    }

    public double dividedBy(double count) {
        return Double.isFinite(sum) ? sum / count + error / count : sum;
    }

    /** Knuth's two-sum, which is exact and has no branch. */
    static double roundingError(double a, double b, double sum) {
        double part = sum - a;
        return (a - (sum - part)) + (b - part);
    }
}
