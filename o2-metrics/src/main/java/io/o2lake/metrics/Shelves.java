package io.o2lake.metrics;

import java.util.List;
import java.util.Optional;

/**
 * The wanted shelves of one file, or of one WAL.
 *
 * @param identity equal for the same shelves of the same file, which never change
 */
record Shelves(List<Shelf> list, Optional<Object> identity) {}
