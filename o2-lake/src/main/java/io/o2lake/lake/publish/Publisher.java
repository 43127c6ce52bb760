package io.o2lake.lake.publish;

import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Lease;
import io.o2lake.catalog.Publications;
import io.o2lake.catalog.StreamRecord;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.WalRange;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns fresh rows into published files. Safe for many threads. */
public final class Publisher {
    private final Lake lake;
    private final Publications publications;

    public Publisher(Lake lake) {
        this.lake = lake;
        this.publications = lake.catalog().publications();
    }

    /**
     * Publishes the first of the batches that follow a watermark, as one file for each hour and partition, and returns
     * the new watermark. Together the batches have at most one row group's rows. After an exception the watermark in
     * the catalog tells whether they were published.
     */
    public long publish(Lease lease, long streamId, long watermark, List<FreshBatch> batches) throws IOException {
        StreamRecord record = lake.catalog()
                .streams()
                .find(streamId)
                .orElseThrow(() -> new IOException("The catalog has no stream " + streamId));
        StreamSchema stream = record.schema();
        FlushFiles cells = FlushFiles.of(stream);
        Map<Integer, Long> schemaStarts = new TreeMap<>();
        long through = watermark;
        for (Iterator<FreshBatch> next = batches.iterator(); next.hasNext() && !cells.isFull(); ) {
            FreshBatch batch = next.next();
            if (!record.deleted()) {
                cells.add(batch);
            }
            schemaStarts.putIfAbsent(batch.schemaVersion(), batch.firstSequence());
            through = batch.lastSequence();
        }
        WalRange range = new WalRange(lease.walId(), watermark, through);

        List<FlushFiles.Planned> ordered = cells.plan(stream);
        List<FileKey> keys = ordered.stream().map(FlushFiles.Planned::key).toList();
        long ordinal = publications.stage(streamId, lease, range, keys).orElseThrow(() -> refused(stream, lease));
        FileOrigin.Flush flush = new FileOrigin.Flush(ordinal, lease.walId(), watermark, through);
        List<LakeFile> files = new ArrayList<>();
        try {
            for (FlushFiles.Planned planned : ordered) {
                boolean last = files.size() == keys.size() - 1;
                Upload file = planned.upload().apply(FileOrigin.flushed(stream, flush, last, schemaStarts));
                if (last) {
                    // So whoever can read the last file knows that the flush is whole.
                    files.add(file.writeAfter(files, lake.store()));
                    NewFile.sync(lake.store(), List.of(files.getLast()));
                } else {
                    files.add(file.writeAhead(lake.store()));
                }
            }
        } catch (IOException e) {
            // On a full disk, what was written must not wait for the upload timeout.
            publications.abandon(keys);
            throw e;
        }
        if (!publications.publish(streamId, lease, range, files)) {
            publications.abandon(keys);
            throw refused(stream, lease);
        }
        return through;
    }

    private static IOException refused(StreamSchema stream, Lease lease) {
        return new IOException(
                "Publication of %s was refused: another process has taken over WAL %s, or the upload timed out"
                        .formatted(stream.name(), lease.walId()));
    }
}
