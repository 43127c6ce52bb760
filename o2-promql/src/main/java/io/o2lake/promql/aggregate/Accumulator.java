package io.o2lake.promql.aggregate;

import io.o2lake.promql.run.Row;
import io.o2lake.promql.series.Labels;

/** One group's state at every step. One thread uses it at a time. */
abstract class Accumulator<A extends Accumulator<A>> {
    final Aggregator aggregator;
    final int steps;
    private long held;
    private boolean dropsName;

    Accumulator(Aggregator aggregator, int valuesPerStep) {
        this.aggregator = aggregator;
        steps = aggregator.grid().steps();
        hold(32 + (long) steps * valuesPerStep);
    }

    abstract void addValues(Row row);

    abstract void mergeValues(A other);

    abstract void write(Row result);

    final void add(Row row) {
        dropsName |= row.dropsName();
        addValues(row);
    }

    final void merge(A other) {
        Accumulator<A> later = other;
        dropsName |= later.dropsName;
        mergeValues(other);
        later.hold(-later.held);
    }

    final Row finish(Labels group) {
        Row result = new Row(group, dropsName, steps);
        write(result);
        hold(-held);
        return result;
    }

    final void hold(long samples) {
        held += samples;
        aggregator.run().hold(samples);
    }
}
