package io.o2lake.promql.window;

import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Samples;

/** What a selector without a range takes from the last sample, unless that marks the series as ended. */
public enum Latest implements WindowFunction {
    VALUE,
    TIME,
    START_TIME,
    /** As {@link #TIME}, of series that must be floats. */
    INFO_TIME;

    @Override
    public void applyToAll(Window window) {
        while (window.next()) {
            apply(window);
        }
    }

    @Override
    public void apply(Window window) {
        int last = window.to - 1;
        if (Samples.isStale(window.values[last])) {
            return;
        }
        if (this == VALUE) {
            window.emitSample(last);
        } else if (this == INFO_TIME && window.isHistogram(last)) {
            throw Run.error("this should be an info metric, with float samples: " + window.row.labels());
        } else {
            window.emit((this == START_TIME ? window.samples.startTime(last) : window.times[last]) / 1000.0);
        }
    }

    @Override
    public boolean keepsName() {
        return this == VALUE;
    }

    @Override
    public boolean needsLatestOnly() {
        return true;
    }

    @Override
    public boolean needsSampleBefore() {
        return this == VALUE;
    }
}
