package io.o2lake.promql.series;

/** Walks over series, on one thread. The engine asks for no more of each than the query needs. */
public interface SeriesCursor extends AutoCloseable {
    /** Moves to the next series, at first to the first; false at the end. */
    boolean next();

    /** The engine keeps the result. */
    Labels labels();

    /**
     * One label, or the empty string; {@code sum by (...)} asks for nothing else. It is fastest when equal values are
     * the same object.
     */
    default String label(String name) {
        return labels().get(name);
    }

    /**
     * Adds the series' samples to {@code samples}, which is empty, at most once a series. Stale markers are among them.
     * There may be none, and some may lie outside the selected range.
     */
    void read(Samples samples);

    @Override
    default void close() {}
}
