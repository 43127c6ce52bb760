package io.o2lake.scheduler.write;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.o2lake.catalog.Companion;
import io.o2lake.catalog.Rules;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.record.BatchBuilder;
import io.o2lake.format.record.EncodedBatch;
import io.o2lake.format.record.JsonRecords;
import io.o2lake.format.record.Refusals;
import io.o2lake.lake.Lake;
import io.o2lake.lake.publish.Insertion;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes rows for a log stream by the rules of ingest, and holds them until one transaction publishes all. For one thread. */
public final class RowWriter {
    private static final int CHUNK_BYTES = 1 << 20;
    private static final long MAX_HELD_BYTES = 64 << 20;

    private final Lake lake;
    private final StreamName name;
    private final Instant arrival;
    private final ByteArrayOutputStream chunk = new ByteArrayOutputStream();
    private final List<EncodedBatch> batches = new ArrayList<>();
    private final Refused refused = new Refused();
    private @Nullable StreamSchema stream;
    private @Nullable BatchBuilder builder;
    private long heldBytes;

    public RowWriter(Lake lake, StreamName name, Instant arrival) {
        this.lake = lake;
        this.name = name;
        this.arrival = arrival;
    }

    public void add(ObjectNode row) {
        add(row.toString());
    }

    void add(String json) {
        chunk.writeBytes(json.getBytes(UTF_8));
        chunk.write('\n');
        if (chunk.size() >= CHUNK_BYTES) {
            encodeChunk();
        }
    }

    /** Whether it is time to publish. */
    public boolean isFull() {
        return heldBytes >= MAX_HELD_BYTES / 4;
    }

    private void encodeChunk() {
        if (builder == null) {
            stream = lake.catalog().streams().findOrCreate(name);
            builder = new BatchBuilder(
                    stream.columns().keySet(),
                    stream.settings(),
                    lake.catalog().lake().settings().retentionDays(),
                    arrival,
                    this::hold);
        }
        Refusals refusals = JsonRecords.read(chunk.toByteArray(), chunk.size(), builder);
        refusals.described().stream().findFirst().ifPresent(first -> refused.add(refusals.count(), first.reason()));
        chunk.reset();
    }

    private void hold(EncodedBatch batch) {
        heldBytes += batch.arrow().length;
        checkArgument(
                heldBytes <= MAX_HELD_BYTES,
                "One window gives more than the limit of 64 MiB of rows: shorten the interval");
        batches.add(batch);
    }

    /** Says what the stream has refused, if anything. */
    public Optional<String> finish() {
        if (chunk.size() > 0) {
            encodeChunk();
        }
        return refused.describe();
    }

    /** False if the claim has ended. */
    public boolean publish(Rules.Run run) throws IOException {
        return batches.isEmpty()
                ? lake.catalog().rules().finish(run)
                : publish(
                        Insertion.ofRule(widened(), run.rule().id(), run.doneThrough()), Rules.finishing(List.of(run)));
    }

    boolean publish(Companion companion) throws IOException {
        return publish(Insertion.begin(widened(), false), companion);
    }

    /** A file has only the columns that its stream has. */
    private StreamSchema widened() {
        StreamSchema known = requireNonNull(stream);
        Map<String, ColumnType> columns = new LinkedHashMap<>();
        batches.forEach(
                batch -> batch.columns().forEach((column, type) -> columns.merge(column, type, ColumnType::widen)));
        return known.holds(columns)
                ? known
                : lake.catalog().streams().update(known.id(), current -> current.widened(columns));
    }

    private boolean publish(Insertion insertion, Companion companion) throws IOException {
        try (StagedFiles files = new StagedFiles(lake, insertion)) {
            batches.forEach(files::add);
            return files.publish(companion);
        }
    }
}
