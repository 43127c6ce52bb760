package io.o2lake.promql.math;

/** Many {@link Sum}s side by side. They are scaled down before they can overflow, so their means never do. */
public final class Sums {
    private static final double HUGE = 1e290;
    private static final double SHRINK = 0x1p-60;

    private final double[] sums;
    private final double[] errors;
    private double scale = 1;

    public Sums(int size) {
        sums = new double[size];
        errors = new double[size];
    }

    public void add(int index, double term) {
        if (Math.abs(term) > HUGE && Double.isFinite(term)) {
            shrink();
        }
        addScaled(index, term * scale);
    }

    /** Adds one of another's sums to one of these. */
    public void add(int index, Sums other, int otherIndex) {
        if (other.scale != 1) {
            shrink();
        }
        double sum = other.sums[otherIndex];
        addScaled(index, sum * (scale / other.scale));
        if (Double.isFinite(sum)) {
            errors[index] += other.errors[otherIndex] * (scale / other.scale);
        }
    }

    public double dividedBy(int index, double count) {
        double sum = sums[index];
        return Double.isFinite(sum) ? (sum / count + errors[index] / count) / scale : sum;
    }

    private void addScaled(int index, double term) {
        double sum = sums[index];
        double next = sum + term;
        errors[index] += Sum.roundingError(sum, term, next);
        sums[index] = next;
    }

    private void shrink() {
        if (scale == 1) {
            scale = SHRINK;
            for (int i = 0; i < sums.length; i++) {
                sums[i] *= SHRINK;
                errors[i] *= SHRINK;
            }
        }
    }
}
