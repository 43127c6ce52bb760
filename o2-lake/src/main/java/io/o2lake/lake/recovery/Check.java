package io.o2lake.lake.recovery;

import io.o2lake.catalog.FileHealth;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.StreamRecord;
import io.o2lake.format.BufferedRanges;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.parquet.RunCursor;
import io.o2lake.format.parquet.SampleFile;
import io.o2lake.format.samples.SampleList;
import io.o2lake.format.sidecar.Sidecar;
import io.o2lake.lake.Lake;
import io.o2lake.lake.publish.FileOrigin;
import io.o2lake.lake.publish.FileSummary;
import io.o2lake.lake.store.ObjectStore;
import io.o2lake.lake.store.ReadStats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Compares the catalog with the store, while the lake runs or not. */
public final class Check {
    private static final int READERS = 4;

    /**
     * @param faults files that the catalog lists and that are not as it says
     * @param strays objects that the catalog does not know, and no query reads
     */
    public record Outcome(long files, long records, List<String> faults, List<String> strays) {}

    private final Lake lake;
    private final boolean readAll;

    /** With {@code readAll}, every page and index is read, and not only each object's end. */
    public Check(Lake lake, boolean readAll) {
        this.lake = lake;
        this.readAll = readAll;
    }

    /** It also has the compactor rebuild each damaged sidecar, and take up again each data file that is sound. */
    public Outcome run() throws IOException {
        long files = 0;
        long records = 0;
        List<String> faults = new ArrayList<>();
        for (StreamRecord stream : lake.catalog().streams().records()) {
            List<FileList.Entry> entries =
                    lake.catalog().files().live(stream.schema().id(), Long.MIN_VALUE, Long.MAX_VALUE);
            Parallel.map(entries, READERS, entry -> check(stream.schema().id(), entry))
                    .forEach(fault -> fault.ifPresent(faults::add));
            files += entries.size();
            records +=
                    entries.stream().mapToLong(entry -> entry.file().records()).sum();
        }
        return new Outcome(files, records, faults, strays());
    }

    /** An object is known from before it is written until after it is deleted, so the catalog is asked on both sides. */
    private List<String> strays() throws IOException {
        Set<FileKey> known = lake.catalog().files().knownKeys();
        Set<String> objects = lake.store().list(FileKey.ROOT).keySet();
        known.addAll(lake.catalog().files().knownKeys());
        known.forEach(
                key -> List.of(key.dataKey(), key.sidecarKey(), key.markerKey()).forEach(objects::remove));
        return List.copyOf(objects);
    }

    private Optional<String> check(long streamId, FileList.Entry entry) throws IOException {
        LakeFile file = entry.file();
        FileHealth suspect = FileHealth.BAD_DATA;
        try (ObjectStore.Reader data = lake.store().reader(file.key().dataKey(), file.dataBytes(), new ReadStats());
                ObjectStore.Reader sidecar =
                        lake.store().reader(file.key().sidecarKey(), file.sidecarBytes(), new ReadStats())) {
            int rowGroups = checkData(streamId, file, readAll ? new BufferedRanges(data) : data);
            if (readAll && entry.health() == FileHealth.BAD_DATA) {
                lake.catalog().files().report(streamId, file, FileHealth.SOUND);
            }
            if (file.key().stream().holdsSamples()) {
                return Optional.empty();
            }
            suspect = FileHealth.BAD_SIDECAR;
            Sidecar index = new Sidecar(sidecar);
            RangeReader buffered = new BufferedRanges(sidecar);
            for (int rowGroup = 0; readAll && rowGroup < rowGroups; rowGroup++) {
                index.verify(rowGroup, buffered);
            }
            return Optional.empty();
        } catch (UnreadableDataException e) {
            if (lake.catalog().files().live(streamId, file.maxMicros(), file.maxMicros()).stream()
                    .noneMatch(now -> now.file().key().equals(file.key()))) {
                // It was merged or expired while the check ran.
                return Optional.empty();
            }
            if (!UnreadableDataException.showsDamage(e)) {
                return Optional.of(String.valueOf(e.getMessage()));
            }
            lake.catalog().files().report(streamId, file, suspect);
            return Optional.of(e.getMessage()
                    + (suspect == FileHealth.BAD_SIDECAR
                            ? "; the compactor will rebuild it"
                            : "; it holds %s rows".formatted(file.records())));
        }
    }

    private int checkData(long streamId, LakeFile file, RangeReader data) throws IOException {
        DataFile footer = new DataFile(data);
        long rows = IntStream.range(0, footer.rowGroupCount())
                .mapToLong(footer::rowCount)
                .sum();
        if (!FileSummary.of(footer).equals(FileSummary.of(file))
                || rows != file.records()
                || FileOrigin.of(footer).streamId() != streamId) {
            throw new UnreadableDataException(data.name() + " does not hold the rows that the catalog says");
        }
        for (int rowGroup = 0; readAll && rowGroup < footer.rowGroupCount(); rowGroup++) {
            for (String column : footer.columns().keySet()) {
                footer.rowGroup(rowGroup, data).readAll(column, (_, _) -> {});
            }
        }
        if (readAll && file.key().stream().holdsSamples()) {
            SampleList samples = new SampleList();
            for (RunCursor runs = new RunCursor(new SampleFile(footer), data); runs.next(); samples.clear()) {
                runs.read(samples);
            }
        }
        return footer.rowGroupCount();
    }
}
