package io.o2lake.lake.publish;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.CountingOutputStream;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.parquet.DataFileWriter;
import io.o2lake.lake.store.ObjectStore;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A staged file and its sidecar, to be written by a flush or a merge. */
public record NewFile(FileKey key, Map<String, ColumnType> columns, FileSummary summary, FileOrigin origin) {
    // On clustered logs, the fastest level also gives smaller pages than the next three.
    private static final int COMPRESSION_LEVEL = 1;

    /** Adds the row groups. */
    public interface Content {
        void writeTo(DataFileWriter writer) throws IOException;
    }

    /** The file is durable only after {@link #sync}. */
    public LakeFile write(ObjectStore store, Content content) throws IOException {
        return upload(content).writeAfter(List.of(), store);
    }

    public Upload upload(Content content) {
        return new Upload(key, (data, store) -> encode(data, store, content));
    }

    private LakeFile encode(CountingOutputStream data, ObjectStore store, Content content) throws IOException {
        try (CountingOutputStream sidecar = new CountingOutputStream(Upload.create(store, key.sidecarKey()));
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

    public static void sync(ObjectStore store, List<LakeFile> files) throws IOException {
        Upload.sync(store, files);
    }
}
