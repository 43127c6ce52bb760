package io.o2lake.promql.aggregate;

import io.o2lake.promql.run.Row;
import java.util.Arrays;

/** {@code min} and {@code max}. Any number beats NaN. */
final class Extreme extends Accumulator<Extreme> {
    private final boolean isMax;
    private final double[] best;

    Extreme(Aggregator aggregator, boolean isMax) {
        super(aggregator, 1);
        this.isMax = isMax;
        best = new double[steps];
        Arrays.fill(best, Row.ABSENT);
    }

    @Override
    void addValues(Row row) {
        offer(row.values());
    }

    @Override
    void mergeValues(Extreme other) {
        offer(other.best);
    }

    private void offer(double[] values) {
        for (int step = 0; step < steps; step++) {
            double value = values[step];
            if ((isMax ? value > best[step] : value < best[step])
                    || (Double.isNaN(best[step]) && Row.isPresent(value))) {
                best[step] = value;
            }
        }
    }

    @Override
    void write(Row result) {
        System.arraycopy(best, 0, result.values(), 0, steps);
    }
}
