package io.o2lake.lake.publish;

import static java.util.Objects.requireNonNull;

import io.airlift.log.Logger;
import io.o2lake.catalog.FileHealth;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import io.o2lake.format.BufferedRanges;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.Rows;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.parquet.DataFileWriter;
import io.o2lake.format.sidecar.Sidecar;
import io.o2lake.lake.Lake;
import io.o2lake.lake.store.ObjectStore;
import io.o2lake.lake.store.ReadStats;
import java.io.Closeable;
import java.io.IOException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file that is being merged or rewritten. Damage to it is recorded in the catalog, so that the next merge goes on without it. */
public final class Input implements Closeable {
    private static final Logger log = Logger.get(Input.class);

    public interface Read<T> {
        T run() throws IOException;
    }

    private final Lake lake;
    private final long streamId;
    private final FileList.Entry entry;
    private final ObjectStore.Reader data;
    private final ObjectStore.Reader index;
    private @Nullable DataFile footer;
    private @Nullable Sidecar sidecar;

    public Input(Lake lake, long streamId, FileList.Entry entry) {
        this.lake = lake;
        this.streamId = streamId;
        this.entry = entry;
        this.data = lake.store().reader(file().key().dataKey(), file().dataBytes(), new ReadStats());
        this.index = lake.store().reader(file().key().sidecarKey(), file().sidecarBytes(), new ReadStats());
    }

    public LakeFile file() {
        return entry.file();
    }

    public DataFile footer() throws IOException {
        if (footer == null) {
            footer = reading(() -> new DataFile(data));
        }
        return footer;
    }

    /** About the memory that a row group takes once decoded. */
    public long decodedBytes(int rowGroup) throws IOException {
        return Math.max(
                footer().uncompressedBytes(rowGroup),
                file().originalBytes() / file().records() * footer().rowCount(rowGroup));
    }

    /** Gives a row group's columns for encoding anew, as the rows from {@code firstRow} on. */
    public DataFileWriter.ColumnSource decode(int rowGroup, int firstRow) throws IOException {
        return decode(rowGroup, IntStream.range(0, footer().rowCount(rowGroup)).toArray(), firstRow);
    }

    /** The same for some of its rows, which ascend. */
    public DataFileWriter.ColumnSource decode(int rowGroup, int[] chosen, int firstRow) throws IOException {
        Rows rows = footer().rowGroup(rowGroup, new BufferedRanges(data));
        return (name, column) -> reading(() -> {
            ColumnType stored = rows.columns().get(name);
            if (stored != null) {
                rows.readAll(
                        name,
                        chosen,
                        (block, row) -> column.setAll(firstRow + row, Casts.cast(block, stored, column.type())));
            }
            return column;
        });
    }

    /** Copies a row group as it is, if it has the output's types and its sidecar is sound and up to date. */
    public boolean copy(int rowGroup, NewFile output, DataFileWriter writer) throws IOException {
        DataFile stored = footer();
        if (entry.health() != FileHealth.SOUND
                || !stored.columns().entrySet().stream()
                        .allMatch(column -> column.getValue()
                                .isStoredLike(requireNonNull(output.columns().get(column.getKey()))))) {
            return false;
        }
        RangeReader sections = new BufferedRanges(index);
        try {
            sidecar = sidecar == null ? new Sidecar(sections) : sidecar;
            if (!sidecar.isCurrent(
                    rowGroup, output.origin().settings(), stored.columns().keySet())) {
                return false;
            }
            sidecar.verify(rowGroup, sections);
        } catch (IOException e) {
            if (!UnreadableDataException.showsDamage(e)) {
                throw e;
            }
            log.warn("Rebuilding a sidecar: %s", e.getMessage());
            return false;
        }
        Sidecar sound = sidecar;
        return reading(() -> {
            writer.copyRowGroup(stored, rowGroup, data, sound, sections);
            return true;
        });
    }

    /** Its reads go through {@link #reading}. */
    public RangeReader data() {
        return data;
    }

    public <T> T reading(Read<T> read) throws IOException {
        try {
            return read.run();
        } catch (IOException e) {
            if (!UnreadableDataException.showsDamage(e)) {
                throw e;
            }
            lake.catalog().files().report(streamId, file(), FileHealth.BAD_DATA);
            throw new DamagedInputException(e);
        }
    }

    @Override
    public void close() throws IOException {
        try (data) {
            index.close();
        }
    }
}
