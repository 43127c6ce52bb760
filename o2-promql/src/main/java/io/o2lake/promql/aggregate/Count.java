package io.o2lake.promql.aggregate;

import io.o2lake.promql.run.Row;
import java.util.Arrays;

/** {@code count} and {@code group}. */
final class Count extends Accumulator<Count> {
    private final boolean stopsAtOne;
    private final int[] counts;

    Count(Aggregator aggregator, boolean stopsAtOne) {
        super(aggregator, 1);
        this.stopsAtOne = stopsAtOne;
        counts = new int[steps];
    }

    @Override
    void addValues(Row row) {
        for (int step = 0; step < steps; step++) {
            counts[step] += row.has(step) ? 1 : 0;
        }
    }

    @Override
    void mergeValues(Count other) {
        Arrays.setAll(counts, step -> counts[step] + other.counts[step]);
    }

    @Override
    void write(Row result) {
        for (int step = 0; step < steps; step++) {
            if (counts[step] > 0) {
                result.set(step, stopsAtOne ? 1 : counts[step]);
            }
        }
    }
}
