package io.o2lake.metrics;

import io.o2lake.format.samples.MetricId;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.SampleList;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;

/** The runs of one metric and kind in one place, numbered from zero. Safe for many threads. */
interface Shelf {
    /** Reads runs, fastest in ascending order. For one thread at a time. */
    interface Reader extends Closeable {
        void read(int run, SampleList samples) throws IOException;

        /** Gives up what the system has few of. It can still be read. */
        @Override
        void close() throws IOException;
    }

    MetricId metric();

    SampleKind kind();

    /** Reads no index. */
    Collection<String> labelNames();

    /** It may have to be read. */
    LabelIndex index() throws IOException;

    /** Whether each run has samples in a range, or as near to it as the file that was chosen for the range. */
    default boolean isWithin(long startMillis, long endMillis) {
        return true;
    }

    /** The same for one run. */
    default boolean mayHold(int run, long startMillis, long endMillis) {
        return true;
    }

    /** About how many samples a run has, once the index has been asked for. */
    int sampleCount(int run);

    /** It reads ahead by at most {@code windowBytes} a column, and never past {@code lastRun}. */
    Reader open(int lastRun, int windowBytes, boolean keepPages);
}
