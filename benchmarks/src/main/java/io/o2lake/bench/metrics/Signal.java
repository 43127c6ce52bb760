package io.o2lake.bench.metrics;

import java.util.SplittableRandom;

/** How one series' value moves from scrape to scrape. */
interface Signal {
    double next(SplittableRandom random);

    static Signal constant(double value) {
        return _ -> value;
    }

    /** A counter that is printed with so many decimals, and grows by up to {@code maxStep} of its last digit. */
    static Signal counter(long maxStep, int decimals) {
        long[] digits = {-1};
        double unit = Math.pow(10, decimals);
        return random -> {
            digits[0] = digits[0] < 0
                    ? maxStep * random.nextLong(10_000, 100_000)
                    : digits[0] + random.nextLong(maxStep / 2, maxStep + 1);
            return (double) digits[0] / unit;
        };
    }

    /** A counter of something that seldom happens. */
    static Signal rare(int decimals) {
        long[] digits = {0};
        double unit = Math.pow(10, decimals);
        return random -> {
            digits[0] += random.nextInt(40) == 0 ? random.nextInt(1, 5) : 0;
            return (double) digits[0] / unit;
        };
    }

    /** A gauge that wanders around a number of units. */
    static Signal wandering(long around, long maxStep, long unit, int decimals) {
        long[] units = {around};
        double divisor = Math.pow(10, decimals);
        return random -> {
            units[0] = Math.abs(units[0] + random.nextLong(-maxStep, maxStep + 1));
            return (double) (units[0] * unit) / divisor;
        };
    }

    /** A time in seconds, measured in nanoseconds. */
    static Signal duration(long typicalNanos) {
        return random -> (double) random.nextLong(typicalNanos / 2, 2 * typicalNanos) / 1e9;
    }
}
