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
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A staged file and its sidecar, to be written by a flush or a merge. */
public record NewFile(FileKey key, Map<String, ColumnType> columns, FileSummary summary, FileOrigin origin) {
    // On clustered logs, the fastest level also gives smaller pages than the next three.
    private static final int COMPRESSION_LEVEL = 1;

    /** Adds the row groups. */
    public interface Content {
        void writeTo(DataFileWriter writer) throws IOException;
    }

    private interface Barrier {
        void await() throws IOException;
    }

    /** The file is durable only after {@link #sync}. */
    public LakeFile write(ObjectStore store, Content content) throws IOException {
        return writeAfter(List.of(), store, content);
    }

    /**
     * The byte that makes the file readable is written once all others, its sidecar and the earlier files are durable.
     * So a recovery can trust a footer, although a power cut may keep a file's end and lose its middle.
     */
    LakeFile writeAfter(List<LakeFile> earlier, ObjectStore store, Content content) throws IOException {
        return write(
                store,
                content,
                () -> store.sync(objects(Stream.concat(earlier.stream().map(LakeFile::key), Stream.of(key)))));
    }

    /** For a file that counts only with a later one, which is written {@linkplain #writeAfter after} it. */
    LakeFile writeAhead(ObjectStore store, Content content) throws IOException {
        return write(store, content, () -> {});
    }

    private LakeFile write(ObjectStore store, Content content, Barrier beforeLastByte) throws IOException {
        try (AllButLastByte unfinished = new AllButLastByte(create(store, key.dataKey()))) {
            LakeFile file = encode(new CountingOutputStream(unfinished), store, content);
            unfinished.flush();
            beforeLastByte.await();
            unfinished.release();
            return file;
        }
    }

    private LakeFile encode(CountingOutputStream data, ObjectStore store, Content content) throws IOException {
        try (CountingOutputStream sidecar = new CountingOutputStream(create(store, key.sidecarKey()));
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

    private static OutputStream create(ObjectStore store, String key) throws IOException {
        return new BufferedOutputStream(store.create(key), 64 << 10);
    }

    public static void sync(ObjectStore store, List<LakeFile> files) throws IOException {
        store.sync(objects(files.stream().map(LakeFile::key)));
    }

    private static List<String> objects(Stream<FileKey> files) {
        return files.flatMap(file -> Stream.of(file.dataKey(), file.sidecarKey()))
                .toList();
    }
}
