package io.o2lake.lake.publish;

import com.google.common.io.CountingOutputStream;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.lake.store.ObjectStore;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;

/** Writes a staged file of any layout, so that it can be read only once it is whole. */
public record Upload(FileKey key, Encoder encoder) {
    public interface Encoder {
        /** Writes the data file, and the sidecar if the layout has one. */
        LakeFile encode(CountingOutputStream data, ObjectStore store) throws IOException;
    }

    private interface Barrier {
        void await() throws IOException;
    }

    /**
     * The byte that makes the file readable is written once all others, its sidecar and the earlier files are durable.
     * So a recovery can trust a footer, although a power cut may keep a file's end and lose its middle. The file is
     * durable only after {@link #sync}.
     */
    public LakeFile writeAfter(List<LakeFile> earlier, ObjectStore store) throws IOException {
        return write(
                store, () -> store.sync(objects(Stream.concat(earlier.stream().map(LakeFile::key), Stream.of(key)))));
    }

    /** For a file that counts only once a later one is written {@linkplain #writeAfter after} it, or with its statement. */
    LakeFile writeAhead(ObjectStore store) throws IOException {
        return write(store, () -> {});
    }

    private LakeFile write(ObjectStore store, Barrier beforeLastByte) throws IOException {
        try (AllButLastByte unfinished = new AllButLastByte(create(store, key.dataKey()))) {
            LakeFile file = encoder.encode(new CountingOutputStream(unfinished), store);
            unfinished.flush();
            beforeLastByte.await();
            unfinished.release();
            return file;
        }
    }

    static OutputStream create(ObjectStore store, String key) throws IOException {
        return new BufferedOutputStream(store.create(key), 64 << 10);
    }

    /** For files from {@link #writeAfter}, of which only the last byte is not yet durable. */
    public static void sync(ObjectStore store, List<LakeFile> files) throws IOException {
        store.syncEnds(files.stream().map(file -> file.key().dataKey()).toList());
    }

    /** For files from {@link #writeAhead} that no later one follows. */
    static void syncWhole(ObjectStore store, List<LakeFile> files) throws IOException {
        store.sync(objects(files.stream().map(LakeFile::key)));
    }

    private static List<String> objects(Stream<FileKey> files) {
        return files.flatMap(file -> file.stream().holdsSamples()
                        ? Stream.of(file.dataKey())
                        : Stream.of(file.dataKey(), file.sidecarKey()))
                .toList();
    }
}
