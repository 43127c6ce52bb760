package io.o2lake.lake.cache;

/** The figures that every cache gives. */
public interface Observed {
    long hits();

    long misses();

    long bytes();
}
