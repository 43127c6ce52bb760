package io.o2lake.bench.data;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;

/** Picks items in proportion to their weights. */
final class Weighted<T> {
    private final List<T> items;
    private final double[] runningTotals;

    Weighted(List<T> items, ToDoubleFunction<T> weight) {
        this.items = List.copyOf(items);
        this.runningTotals = new double[items.size()];
        double total = 0;
        for (int i = 0; i < runningTotals.length; i++) {
            total += weight.applyAsDouble(items.get(i));
            runningTotals[i] = total;
        }
    }

    T pick(RandomGenerator random) {
        int found = Arrays.binarySearch(runningTotals, random.nextDouble() * runningTotals[runningTotals.length - 1]);
        return items.get(found < 0 ? -found - 1 : found);
    }
}
