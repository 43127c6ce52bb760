package io.o2lake.promql.aggregate;

import io.o2lake.promql.run.Distinct;
import io.o2lake.promql.run.Grouping;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * One group of {@code topk}, {@code bottomk} or {@code limitk}: the best series so far at each step. Of equal ones the
 * earlier wins, and a series that wins no step never has its labels built.
 */
final class Ranking {
    private static final int ENTRY_WEIGHT = 7;

    /** The score is higher for a better series. */
    private record Entry(
            double score,
            long arrival,
            Labels labels,
            boolean dropsName,
            double value,
            @Nullable Histogram histogram) {}

    private static final Comparator<Entry> WORST_FIRST = (a, b) -> {
        if (beats(a.score, b.score)) {
            return 1;
        }
        return beats(b.score, a.score) ? -1 : Long.compare(b.arrival, a.arrival);
    };

    private final Run run;
    private final double[] sizes;
    private final int sign;
    private final List<PriorityQueue<Entry>> heaps = new ArrayList<>();
    /** The worst score of each full heap, and NaN for the others: what is no higher is out at once. */
    private final double[] floors;

    private long arrivals;
    private long held;

    private Ranking(Run run, double[] sizes, int sign) {
        this.run = run;
        this.sizes = sizes;
        this.sign = sign;
        hold(32 + 10L * sizes.length);
        floors = new double[sizes.length];
        Arrays.fill(floors, Double.NaN);
        for (int step = 0; step < sizes.length; step++) {
            heaps.add(new PriorityQueue<>(1, WORST_FIRST));
        }
    }

    static Rows select(Aggregator aggregator, Rows input, double[] sizes) {
        double least = Arrays.stream(sizes).min().orElseThrow();
        double most = Arrays.stream(sizes).max().orElseThrow();
        if (Double.isNaN(most)) {
            throw Run.error("Parameter value is NaN");
        }
        if (most < 1) {
            return Rows.NONE;
        }
        if (least <= -0x1p63 || most >= 0x1p63) {
            throw Run.error("Scalar value " + Floats.format(most >= 0x1p63 ? most : least, 1e-4, 1e21)
                    + (most >= 0x1p63 ? " overflows" : " underflows") + " int64");
        }
        int sign = switch (aggregator.expr().name()) {
            case "topk" -> 1;
            case "bottomk" -> -1;
            default -> 0;
        };
        Run run = aggregator.run();
        Distinct winners = new Distinct(run);
        new Grouping(aggregator.expr().grouping())
                .fold(run, input, () -> new Ranking(run, sizes, sign), Ranking::add, Ranking::merge)
                .values()
                .forEach(ranking -> ranking.writeTo(winners));
        return winners.rows();
    }

    private static boolean beats(double score, double other) {
        return score > other || (Double.isNaN(other) && !Double.isNaN(score));
    }

    private void add(Row row) {
        double[] values = row.values();
        long arrival = arrivals++;
        for (int step = 0; step < values.length; step++) {
            double score = sign == 0 ? 0 : sign * values[step];
            if (!(score <= floors[step]) && row.has(step)) {
                offer(
                        step,
                        new Entry(score, arrival, row.labels(), row.dropsName(), values[step], row.histogram(step)));
            }
        }
    }

    private void offer(int step, Entry entry) {
        PriorityQueue<Entry> heap = heaps.get(step);
        heap.add(entry);
        if (heap.size() > sizes[step]) {
            heap.remove();
        } else {
            hold(ENTRY_WEIGHT + Run.weight(entry.histogram));
        }
        if (heap.size() + 1 > sizes[step]) {
            floors[step] = heap.isEmpty() ? Double.POSITIVE_INFINITY : heap.element().score;
        }
    }

    private void merge(Ranking later) {
        later.hold(-later.held);
        for (int step = 0; step < sizes.length; step++) {
            for (Entry entry : later.heaps.get(step)) {
                if (!(entry.score < floors[step])) {
                    offer(
                            step,
                            new Entry(
                                    entry.score,
                                    arrivals + entry.arrival,
                                    entry.labels,
                                    entry.dropsName,
                                    entry.value,
                                    entry.histogram));
                }
            }
        }
        arrivals += later.arrivals;
    }

    /** The best first, which is the order of an instant query's answer. */
    private void writeTo(Distinct winners) {
        run.check();
        for (int step = 0; step < sizes.length; step++) {
            for (Entry entry :
                    heaps.get(step).stream().sorted(WORST_FIRST.reversed()).toList()) {
                Row row = winners.row(entry.labels, entry.dropsName, sizes.length);
                if (entry.histogram == null) {
                    row.set(step, entry.value);
                } else {
                    row.set(step, entry.histogram);
                }
            }
        }
        hold(-held);
    }

    private void hold(long samples) {
        held += samples;
        run.hold(samples);
    }
}
