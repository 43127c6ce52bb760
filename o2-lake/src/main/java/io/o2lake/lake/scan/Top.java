package io.o2lake.lake.scan;

import java.util.Optional;

/**
 * The first rows by time.
 *
 * @param ties how rows of equal time are ordered by {@code _seq}, if they are
 */
public record Top(int count, Direction time, Optional<Direction> ties) {
    public enum Direction {
        ASCENDING,
        DESCENDING;

        /** The first value has the least rank. */
        long rank(long value) {
            return this == ASCENDING ? value : ~value;
        }
    }
}
