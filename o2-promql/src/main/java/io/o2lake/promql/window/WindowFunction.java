package io.o2lake.promql.window;

/** Makes a step's value from its window, or gives none. All threads share it. */
public interface WindowFunction {
    /** The window is not empty. */
    void apply(Window window);

    default void applyToAll(Window window) {
        window.removeStaleMarkers();
        while (window.next()) {
            apply(window);
        }
    }

    default boolean keepsName() {
        return false;
    }

    default boolean needsLatestOnly() {
        return false;
    }

    /** Whether a histogram was reset since the sample before the window goes into the value's hint and warnings. */
    default boolean needsSampleBefore() {
        return false;
    }
}
