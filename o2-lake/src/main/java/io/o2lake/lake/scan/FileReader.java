package io.o2lake.lake.scan;

import io.airlift.log.Logger;
import io.o2lake.catalog.LakeFile;
import io.o2lake.format.column.Rows;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.sidecar.Sidecar;
import io.o2lake.lake.Lake;
import io.o2lake.lake.store.ObjectStore;
import io.o2lake.lake.store.ReadStats;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/** One published file and its sidecar, open for one scan. */
final class FileReader implements Closeable {
    private static final Logger log = Logger.get(FileReader.class);

    private final OpenFiles openFiles;
    private final ObjectStore.Reader data;
    private final ObjectStore.Reader sidecar;

    FileReader(Lake lake, LakeFile file, ReadStats stats) {
        this.openFiles = lake.openFiles();
        this.data = lake.store().reader(file.key().dataKey(), file.dataBytes(), stats);
        this.sidecar = lake.store().reader(file.key().sidecarKey(), file.sidecarBytes(), stats);
    }

    DataFile footer() throws IOException {
        return openFiles.dataFile(data);
    }

    Rows rowGroup(int index) throws IOException {
        return footer().rowGroup(index, data);
    }

    TextIndex textIndex(int rowGroup) {
        return (query, textSources) -> {
            try {
                Sidecar opened = openFiles.sidecar(sidecar);
                return opened.covers(textSources)
                        ? Optional.of(
                                opened.search(query, rowGroup, openFiles.patterns(opened, rowGroup, sidecar), sidecar))
                        : Optional.empty();
            } catch (IOException e) {
                log.warn("Searching %s without its sidecar: %s", data.name(), e.getMessage());
                return Optional.empty();
            }
        };
    }

    @Override
    public void close() throws IOException {
        try (data) {
            sidecar.close();
        }
    }
}
