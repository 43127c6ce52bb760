package io.o2lake.lake.scan;

import io.airlift.log.Logger;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.FileHealth;
import io.o2lake.catalog.LakeFile;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.column.Rows;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.sidecar.Sidecar;
import io.o2lake.format.sidecar.TextSearch;
import io.o2lake.format.text.TextQuery;
import io.o2lake.lake.Lake;
import io.o2lake.lake.store.ObjectStore;
import io.o2lake.lake.store.ReadStats;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** One published file and its sidecar, open for one scan. */
final class FileReader implements Closeable {
    private static final Logger log = Logger.get(FileReader.class);

    private interface Lookup<T> {
        T in(Sidecar sidecar) throws IOException;
    }

    private final Lake lake;
    private final long streamId;
    private final LakeFile file;
    private final ObjectStore.Reader data;
    private final ObjectStore.Reader sidecar;
    private boolean sidecarFailed;

    FileReader(Lake lake, long streamId, LakeFile file, ReadStats stats) {
        this.lake = lake;
        this.streamId = streamId;
        this.file = file;
        this.data = lake.store().reader(file.key().dataKey(), file.dataBytes(), stats);
        this.sidecar = lake.store().reader(file.key().sidecarKey(), file.sidecarBytes(), stats);
    }

    DataFile footer() throws IOException {
        return lake.openFiles().dataFile(data);
    }

    Rows rowGroup(int index) throws IOException {
        return footer().rowGroup(index, data);
    }

    RowIndex index(int rowGroup) {
        return new RowIndex() {
            @Override
            public Optional<TextSearch.Candidates> search(TextQuery query, List<String> textSources) {
                return lookUp(
                        opened -> opened.covers(textSources)
                                ? Optional.of(opened.search(
                                        query, rowGroup, lake.openFiles().patterns(opened, rowGroup, sidecar), sidecar))
                                : Optional.empty(),
                        Optional.empty());
            }

            @Override
            public long blocksWithAny(String column, List<String> values) {
                return lookUp(opened -> opened.blocksWithAny(rowGroup, column, values, sidecar), ALL_BLOCKS);
            }
        };
    }

    private <T> T lookUp(Lookup<T> lookup, T unknown) {
        try {
            return sidecarFailed ? unknown : lookup.in(lake.openFiles().sidecar(sidecar));
        } catch (IOException e) {
            sidecarFailed = true;
            log.warn("Searching %s without its sidecar: %s", data.name(), e.getMessage());
            if (UnreadableDataException.showsDamage(e)) {
                requestRebuild();
            }
            return unknown;
        }
    }

    private void requestRebuild() {
        try {
            lake.catalog().files().report(streamId, file, FileHealth.BAD_SIDECAR);
        } catch (CatalogException e) {
            log.warn("Cannot have %s rebuilt: %s", sidecar.name(), e.getMessage());
        }
    }

    @Override
    public void close() throws IOException {
        try (data) {
            sidecar.close();
        }
    }
}
