package io.o2lake.lake.publish;

import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.LimitExceededException;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.record.EncodedBatch;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes some of an {@link Insertion}'s rows as staged files, a row group's worth at a time. For one thread at a time. */
public final class InsertWriter {
    private static final long MAX_HELD_BYTES = 32 << 20;
    // The coordinator holds each file's catalog row until the end.
    private static final int MAX_FILES = 20_000;

    private final Lake lake;
    private final Insertion insertion;
    private final List<FileKey> staged = new ArrayList<>();
    private final List<LakeFile> files = new ArrayList<>();
    private final Map<String, ColumnType> columns = new LinkedHashMap<>();
    private FlushFiles cells;
    private int heldRows;
    private long heldBytes;
    private long writtenBytes;
    private long nextSequence;

    /** The rows' {@code _seq} counts on from {@code arrivalMicros}. */
    public InsertWriter(Lake lake, Insertion insertion, long arrivalMicros) {
        this.lake = lake;
        this.insertion = insertion;
        this.nextSequence = arrivalMicros;
        this.cells = newCells();
    }

    private FlushFiles newCells() {
        return FlushFiles.of(insertion.stream());
    }

    /** Takes at most a row group's rows. */
    public void add(EncodedBatch batch) throws IOException {
        FreshBatch rows = new FreshBatch(
                nextSequence, batch.rowCount(), insertion.stream().version(), batch.originalBytes(), batch.arrow());
        if (heldRows + rows.rowGroupRows() > RowGroupLimits.MAX_ROWS || heldBytes > MAX_HELD_BYTES || cells.isFull()) {
            writeHeld();
        }
        cells.add(rows);
        batch.columns().forEach((name, type) -> columns.merge(name, type, ColumnType::widen));
        nextSequence += batch.rowCount();
        heldRows += rows.rowGroupRows();
        heldBytes += rows.holdsSamples() ? rows.decodedBytes() : batch.arrow().length;
    }

    public long heldBytes() {
        return heldBytes;
    }

    public long writtenBytes() {
        return writtenBytes;
    }

    private void writeHeld() throws IOException {
        StreamSchema stream = insertion.stream();
        List<FlushFiles.Planned> held = cells.plan(stream);
        if (held.isEmpty()) {
            return;
        }
        if (files.size() + held.size() > MAX_FILES) {
            throw new LimitExceededException(
                    "These rows would make over %s files, as they skip among many hours or partitions. Insert a shorter range of time at once"
                            .formatted(MAX_FILES));
        }
        if (!lake.store().hasRoomFor(heldBytes)) {
            throw new IOException("%s has no room for these rows".formatted(lake.store()));
        }
        List<FileKey> keys = held.stream().map(FlushFiles.Planned::key).toList();
        long ordinal = lake.catalog().statements().stage(insertion.id(), stream.id(), keys);
        staged.addAll(keys);
        insertion.mark(lake.store());
        FileOrigin origin = FileOrigin.flushed(stream, insertion.flush(ordinal), true, Map.of());
        List<LakeFile> written = new ArrayList<>();
        for (FlushFiles.Planned planned : held) {
            written.add(planned.upload().apply(origin).writeAhead(lake.store()));
        }
        Upload.syncWhole(lake.store(), written);
        files.addAll(written);
        written.forEach(file -> writtenBytes += file.storedBytes());
        cells = newCells();
        heldRows = 0;
        heldBytes = 0;
    }

    /** The files are durable, and from here on the statement's to publish or abandon. */
    public Insertion.Written finish() throws IOException {
        writeHeld();
        staged.clear();
        return new Insertion.Written(files, columns);
    }

    /** The clean-up may have passed over a file before it was written. */
    public void abort() {
        if (!staged.isEmpty()) {
            lake.catalog().publications().abandon(staged);
        }
    }
}
