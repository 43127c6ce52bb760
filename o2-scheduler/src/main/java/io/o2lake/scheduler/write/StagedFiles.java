package io.o2lake.scheduler.write;

import io.o2lake.catalog.Companion;
import io.o2lake.catalog.Statements;
import io.o2lake.format.record.EncodedBatch;
import io.o2lake.gateway.sql.TimeRange;
import io.o2lake.lake.Lake;
import io.o2lake.lake.publish.InsertWriter;
import io.o2lake.lake.publish.Insertion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** The files of one transaction. Closing it hands them to the clean-up unless they were published. */
final class StagedFiles implements AutoCloseable {
    private final Lake lake;
    private final Insertion insertion;
    private final InsertWriter writer;
    private boolean published;

    StagedFiles(Lake lake, Insertion insertion) {
        this.lake = lake;
        this.insertion = insertion;
        this.writer = new InsertWriter(lake, insertion, TimeRange.nowMicros());
    }

    void add(EncodedBatch batch) {
        try {
            writer.add(batch);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** False if the companion could not be made. */
    boolean publish(Companion companion) throws IOException {
        Statements.Outcome outcome = insertion.publish(lake, List.of(writer.finish()), companion);
        published = outcome == Statements.Outcome.PUBLISHED;
        if (!published && outcome != Statements.Outcome.OVERTAKEN) {
            throw new IOException("%s was deleted while rows were written to it, or their upload timed out"
                    .formatted(insertion.stream().name()));
        }
        return published;
    }

    @Override
    public void close() {
        if (!published) {
            lake.catalog().statements().abandon(insertion.id());
        }
    }
}
