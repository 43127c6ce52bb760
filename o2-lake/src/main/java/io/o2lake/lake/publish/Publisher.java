package io.o2lake.lake.publish;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.CountingOutputStream;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Lease;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.parquet.ColumnBounds;
import io.o2lake.format.parquet.DataFileWriter;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshBatch;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns fresh rows into published files. Safe for many threads. */
public final class Publisher {
    private static final int COMPRESSION_LEVEL = Integer.getInteger("o2.level", 3);

    private final Lake lake;

    public Publisher(Lake lake) {
        this.lake = lake;
    }

    /**
     * Publishes the batches that follow a watermark, as one file for each hour. Together they have at most one row
     * group's rows. After an exception the watermark in the catalog tells whether they were published.
     */
    public void publish(Lease lease, long streamId, long watermark, List<FreshBatch> batches) throws IOException {
        StreamSchema stream = lake.catalog()
                .streams()
                .find(streamId)
                .orElseThrow(() -> new IOException("The catalog has no stream " + streamId));
        FileList.WalRange range = new FileList.WalRange(
                lease.walId(), watermark, batches.getLast().lastSequence());
        Map<Integer, Long> schemaStarts = new TreeMap<>();
        batches.forEach(batch -> schemaStarts.putIfAbsent(batch.schemaVersion(), batch.firstSequence()));

        Map<FileKey, HourRows> hours = new LinkedHashMap<>();
        HourRows.split(batches)
                .forEach(hour ->
                        hours.put(FileKey.create(stream.name(), hour.summary().minMicros()), hour));
        FileOrigin origin =
                new FileOrigin(streamId, stream.name(), stream.settings(), range, hours.size(), schemaStarts);

        lake.catalog().files().stage(hours.keySet());
        List<LakeFile> files = new ArrayList<>();
        for (Map.Entry<FileKey, HourRows> hour : hours.entrySet()) {
            files.add(write(hour.getKey(), hour.getValue(), stream, origin));
        }
        lake.store()
                .sync(hours.keySet().stream()
                        .flatMap(key -> Stream.of(key.dataKey(), key.sidecarKey()))
                        .toList());
        if (!lake.catalog().files().publish(streamId, lease, range, files)) {
            throw new IOException(
                    "Publication of %s was refused: another process has taken over WAL %s, or the files were cleaned up"
                            .formatted(stream.name(), lease.walId()));
        }
    }

    private LakeFile write(FileKey key, HourRows rows, StreamSchema stream, FileOrigin origin) throws IOException {
        FileSummary summary = rows.summary();
        try (CountingOutputStream data = create(key.dataKey());
                CountingOutputStream sidecar = create(key.sidecarKey());
                DataFileWriter writer =
                        new DataFileWriter(rows.columns(stream), stream.settings(), COMPRESSION_LEVEL, data, sidecar)) {
            writer.writeRowGroup(rows.rowCount(), rows);
            ColumnBounds bounds = writer.finish(ImmutableMap.<String, String>builder()
                    .putAll(summary.toFooterEntries())
                    .put(origin.toFooterEntry())
                    .buildOrThrow());
            return new LakeFile(
                    key,
                    summary.minMicros(),
                    summary.maxMicros(),
                    summary.records(),
                    summary.originalBytes(),
                    data.getCount(),
                    sidecar.getCount(),
                    LakeFile.encode(bounds));
        }
    }

    private CountingOutputStream create(String key) throws IOException {
        return new CountingOutputStream(new BufferedOutputStream(lake.store().create(key), 64 << 10));
    }
}
