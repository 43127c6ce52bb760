package io.o2lake.format.parquet;

import java.util.stream.IntStream;

/** Most values were printed with few digits. As whole numbers, their differences are small, as those of their bits are not. */
final class Decimals {
    /** The scale of a run whose values are stored as they are. */
    static final int NO_SCALE = -1;

    static final int MAX_SCALE = 14;
    private static final double[] POWERS = IntStream.rangeClosed(0, MAX_SCALE)
            .mapToDouble(scale -> (double) Math.powExact(10L, scale))
            .toArray();
    private static final double MAX_WHOLE = 0x1p53;
    // With more digits, any double passes for a decimal.
    private static final double MAX_DIGITS = 1e15;
    private static final int MAX_MISSES = 8;

    private Decimals() {}

    /** The least scale that fits all of the values that some scale does. */
    static int scale(double[] values, int from, int to) {
        int scale = 0;
        for (int index = from, misses = 0; index < to && misses < MAX_MISSES; index++) {
            int finer = scale;
            while (finer <= MAX_SCALE && !fits(values[index], finer)) {
                finer = Double.isFinite(values[index]) ? finer + 1 : MAX_SCALE + 1;
            }
            misses += finer > MAX_SCALE && Double.isFinite(values[index]) ? 1 : 0;
            scale = finer > MAX_SCALE ? scale : finer;
        }
        return scale;
    }

    /** Whether {@link #toValues} gives back the very bits. */
    static boolean fits(double value, int scale) {
        double digits = Math.rint(value * POWERS[scale]);
        // Adding zero takes the sign from a negative one, as a whole number would.
        return Math.abs(digits) < (scale == 0 ? MAX_WHOLE : MAX_DIGITS)
                && Double.doubleToRawLongBits((digits + 0.0) / POWERS[scale]) == Double.doubleToRawLongBits(value);
    }

    static long digits(double value, int scale) {
        return (long) Math.rint(value * POWERS[scale]);
    }

    static void toValues(long[] digits, int count, int scale, double[] values, int offset) {
        for (int index = 0; index < count; index++) {
            values[offset + index] = (double) digits[index];
        }
        double power = POWERS[scale];
        for (int index = offset; scale > 0 && index < offset + count; index++) {
            values[index] /= power;
        }
    }
}
