package io.o2lake.promql.aggregate;

import io.o2lake.promql.run.Row;

/** {@code stddev} and {@code stdvar}, by Welford's method and Chan's way to merge it. */
final class Spread extends Accumulator<Spread> {
    private final boolean isDeviation;
    private final double[] counts;
    private final double[] means;
    private final double[] squares;

    Spread(Aggregator aggregator, boolean isDeviation) {
        super(aggregator, 3);
        this.isDeviation = isDeviation;
        counts = new double[steps];
        means = new double[steps];
        squares = new double[steps];
    }

    @Override
    void addValues(Row row) {
        for (int step = 0; step < steps; step++) {
            if (row.has(step)) {
                include(step, 1, row.values()[step], 0);
            }
        }
    }

    @Override
    void mergeValues(Spread other) {
        for (int step = 0; step < steps; step++) {
            if (other.counts[step] > 0) {
                include(step, other.counts[step], other.means[step], other.squares[step]);
            }
        }
    }

    private void include(int step, double count, double mean, double ownSquares) {
        double distance = mean - means[step];
        counts[step] += count;
        means[step] += distance * (count / counts[step]);
        squares[step] += ownSquares + count * distance * (mean - means[step]);
    }

    @Override
    void write(Row result) {
        for (int step = 0; step < steps; step++) {
            if (counts[step] > 0) {
                double variance = squares[step] / counts[step];
                result.set(step, isDeviation ? Math.sqrt(variance) : variance);
            }
        }
    }
}
