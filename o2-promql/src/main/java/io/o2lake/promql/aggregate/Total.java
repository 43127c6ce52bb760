package io.o2lake.promql.aggregate;

import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.math.Histograms;
import io.o2lake.promql.math.Sums;
import io.o2lake.promql.run.Notes;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.syntax.Expr;
import org.jspecify.annotations.Nullable;

/** {@code sum} and {@code avg}. */
final class Total extends Accumulator<Total> {
    private final boolean isMean;
    private final Sums sums;
    private final int[] counts;
    private @Nullable HistogramSum @Nullable [] histograms;
    /** For a warning about histograms. */
    private String name = "";

    Total(Aggregator aggregator, boolean isMean) {
        super(aggregator, 3);
        this.isMean = isMean;
        sums = new Sums(steps);
        counts = new int[steps];
    }

    @Override
    void addValues(Row row) {
        double[] values = row.values();
        for (int step = 0; step < values.length; step++) {
            if (Row.isPresent(values[step])) {
                sums.add(step, values[step]);
                counts[step]++;
            }
        }
        if (row.hasHistograms()) {
            addHistograms(row);
        }
    }

    private void addHistograms(Row row) {
        name = row.name();
        long added = 0;
        for (int step = 0; step < steps; step++) {
            Histogram histogram = row.histogram(step);
            if (histogram != null) {
                HistogramSum sum = histograms()[step];
                added -= sum == null ? 0 : weight(sum);
                sum = sum == null ? new HistogramSum(histogram) : sum.plus(histogram);
                histograms()[step] = sum;
                added += weight(sum);
            }
        }
        hold(added);
    }

    @Override
    void mergeValues(Total other) {
        name = other.name.isEmpty() ? name : other.name;
        for (int step = 0; step < steps; step++) {
            sums.add(step, other.sums, step);
            counts[step] += other.counts[step];
            HistogramSum theirs = other.histograms == null ? null : other.histograms[step];
            if (theirs != null) {
                HistogramSum ours = histograms()[step];
                if (ours == null) {
                    histograms()[step] = theirs;
                    hold(weight(theirs));
                } else {
                    ours.merge(theirs);
                }
            }
        }
    }

    @Override
    void write(Row result) {
        Notes notes = aggregator.run().notes();
        Expr input = aggregator.expr().input();
        for (int step = 0; step < steps; step++) {
            HistogramSum sum = histograms == null ? null : histograms[step];
            if (sum == null) {
                if (counts[step] > 0) {
                    result.set(step, sums.dividedBy(step, isMean ? counts[step] : 1));
                }
            } else if (counts[step] > 0) {
                notes.warn(input, "encountered a mix of histograms and floats for aggregation");
            } else if (notes.checkSum(input, sum, "aggregation", name)) {
                notes.checkHints(input, sum, "aggregation");
                result.set(step, Histograms.withoutEmptyBuckets(isMean ? sum.mean() : sum.total()));
            }
        }
    }

    private @Nullable HistogramSum[] histograms() {
        if (histograms == null) {
            histograms = new HistogramSum[steps];
        }
        return histograms;
    }

    private static long weight(HistogramSum sum) {
        return 24 + 2L * sum.slots();
    }
}
