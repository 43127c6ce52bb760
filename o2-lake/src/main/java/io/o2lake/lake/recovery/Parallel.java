package io.o2lake.lake.recovery;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Gatherers;

/** Runs reads of the store side by side, as each mostly waits. */
final class Parallel {
    interface Work<T, R> {
        R apply(T item) throws IOException;
    }

    private Parallel() {}

    static <T, R> List<R> map(List<T> items, int threads, Work<T, R> work) throws IOException {
        try {
            return items.stream()
                    .gather(Gatherers.<T, R>mapConcurrent(threads, item -> {
                        try {
                            return work.apply(item);
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    }))
                    .toList();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
