package io.o2lake.promql.script;

import io.o2lake.promql.Result;
import io.o2lake.promql.series.SeriesSource;
import java.util.List;

/** Where a script's samples go. Their times start at the epoch. */
public interface ScriptStorage {
    /** Adds to what is there. A sample replaces one of the same series and time. */
    void load(List<Result.Series> series);

    /** All that has been loaded. */
    SeriesSource source();

    void clear();

    /** If not, an evaluation that fails on samples with start times counts as unsupported, and is let pass. */
    default boolean keepsStartTimes() {
        return true;
    }

    /** Whether each instant query is also asked with {@code @} at five other times, which only tests the engine. */
    default boolean isQuick() {
        return true;
    }
}
