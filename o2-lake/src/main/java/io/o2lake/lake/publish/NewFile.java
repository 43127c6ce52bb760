package io.o2lake.lake.publish;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.CountingOutputStream;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.parquet.DataFileWriter;
import io.o2lake.lake.store.ObjectStore;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A staged file and its sidecar, to be written by a flush or a merge. */
public record NewFile(FileKey key, Map<String, ColumnType> columns, FileSummary summary, FileOrigin origin) {
    private static final int COMPRESSION_LEVEL = Integer.getInteger("o2.level", 3);

    /** Adds the row groups. */
    public interface Content {
        void writeTo(DataFileWriter writer) throws IOException;
    }

    /** The file is durable only after {@link #sync}. */
    public LakeFile write(ObjectStore store, Content content) throws IOException {
        try (CountingOutputStream data = create(store, key.dataKey());
                CountingOutputStream sidecar = create(store, key.sidecarKey());
                DataFileWriter writer =
                        new DataFileWriter(columns, origin.settings(), COMPRESSION_LEVEL, data, sidecar)) {
            content.writeTo(writer);
            DataFile written = writer.finish(ImmutableMap.<String, String>builder()
                    .putAll(summary.toFooterEntries())
                    .put(origin.toFooterEntry())
                    .buildOrThrow());
            return FileSummary.describe(key, written, data.getCount(), sidecar.getCount());
        }
    }

    private static CountingOutputStream create(ObjectStore store, String key) throws IOException {
        return new CountingOutputStream(new BufferedOutputStream(store.create(key), 64 << 10));
    }

    public static void sync(ObjectStore store, List<LakeFile> files) throws IOException {
        store.sync(files.stream()
                .flatMap(file -> Stream.of(file.key().dataKey(), file.key().sidecarKey()))
                .toList());
    }
}
