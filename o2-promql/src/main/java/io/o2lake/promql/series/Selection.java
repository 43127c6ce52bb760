package io.o2lake.promql.series;

import java.util.List;

/**
 * The series that pass all the matchers, and their samples from {@code startMillis} to {@code endMillis}, both included.
 *
 * <p>The rest is a hint. If {@code stepMillis} is positive, only the samples in the windows {@code (t - windowMillis,
 * t]} count, for {@code t = endMillis, endMillis - stepMillis, ...}; and with {@code latestOnly}, only the histograms and the last of each
 * window. A source may leave out the others.
 */
public record Selection(
        List<Matcher> matchers,
        long startMillis,
        long endMillis,
        long stepMillis,
        long windowMillis,
        boolean latestOnly) {
    public Selection {
        matchers = List.copyOf(matchers);
    }

    /** Every sample of the range. */
    public Selection(List<Matcher> matchers, long startMillis, long endMillis) {
        this(matchers, startMillis, endMillis, 0, 0, false);
    }
}
