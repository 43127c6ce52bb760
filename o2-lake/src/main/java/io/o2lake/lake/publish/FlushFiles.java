package io.o2lake.lake.publish;

import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.lake.fresh.FreshBatch;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** Sorts the batches of one flush into files, in the layout of their stream. */
interface FlushFiles {
    /** A flush takes no further batch once it has this many files. */
    int ENOUGH = 4096;

    /** One of the files. */
    record Planned(FileKey key, Function<FileOrigin, Upload> upload) {}

    static FlushFiles of(StreamSchema stream) {
        return stream.name().holdsSamples()
                ? new SampleHours()
                : new Cells(stream.settings().partitionKeys());
    }

    boolean isFull();

    void add(FreshBatch batch) throws IOException;

    /** The file with the newest row comes last. Retention never takes that file and leaves another of its flush. */
    List<Planned> plan(StreamSchema stream);
}
