package io.o2lake.compactor.traces;

import com.google.common.io.Closer;
import io.airlift.log.Logger;
import io.o2lake.catalog.FileHealth;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.TraceIndexes;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.record.SpanColumns;
import io.o2lake.format.sidecar.TraceIndex;
import io.o2lake.format.sidecar.TraceIndexWriter;
import io.o2lake.lake.Lake;
import io.o2lake.lake.scan.ScanPart;
import io.o2lake.lake.store.ObjectStore;
import io.o2lake.lake.store.ReadStats;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Makes one trace index from the live files of some older ones, which are not read again, and from new files. */
final class IndexBuild {
    private static final Logger log = Logger.get(IndexBuild.class);

    private record Carried(TraceIndexes.Index index, int[] newSlots) {}

    private record Opened(TraceIndexes.Covered place, DataFile footer) {}

    private final Lake lake;
    private final TraceIndexes indexes;
    private final long streamId;
    private final BooleanSupplier stopping;
    private final List<TraceIndexes.Covered> covered = new ArrayList<>();
    private int slots;
    private boolean metDamage;

    IndexBuild(Lake lake, long streamId, BooleanSupplier stopping) {
        this.lake = lake;
        this.indexes = lake.catalog().traceIndexes();
        this.streamId = streamId;
        this.stopping = stopping;
    }

    /** Returns false if an input turned out damaged, which the next attempt then goes without. */
    boolean run(List<TraceIndexes.Covered> files, List<TraceIndexes.Index> replaced) throws IOException {
        long id = indexes.stage(streamId);
        boolean published = false;
        try {
            List<Carried> carried = replaced.stream().map(this::carry).toList();
            List<Opened> opened = new ArrayList<>();
            for (TraceIndexes.Covered file : files) {
                opened.add(open(file));
            }
            if (covered.isEmpty()) {
                replaced.forEach(index -> indexes.drop(streamId, index.id()));
                return true;
            }
            TraceIndex layout = write(TraceIndexes.key(streamId, id), carried, opened);
            long records =
                    covered.stream().mapToLong(file -> file.file().records()).sum();
            indexes.publish(new TraceIndexes.Index(id, streamId, layout, records), covered, replaced);
            published = true;
            return true;
        } catch (IOException e) {
            if (!metDamage) {
                throw e;
            }
            log.warn("A trace index is made without one of its inputs: %s", e.getMessage());
            return false;
        } finally {
            if (!published) {
                indexes.drop(streamId, id);
            }
        }
    }

    private TraceIndexes.Covered place(TraceIndexes.Covered file, int count) {
        covered.add(new TraceIndexes.Covered(file.row(), file.file(), slots, count));
        slots += count;
        return covered.getLast();
    }

    private Carried carry(TraceIndexes.Index index) {
        int[] newSlots = new int[index.layout().slots()];
        Arrays.fill(newSlots, -1);
        for (TraceIndexes.Covered file : indexes.files(index)) {
            int first = place(file, file.slots()).firstSlot();
            for (int slot = 0; slot < file.slots(); slot++) {
                newSlots[file.firstSlot() + slot] = first + slot;
            }
        }
        return new Carried(index, newSlots);
    }

    private Opened open(TraceIndexes.Covered file) throws IOException {
        try (ObjectStore.Reader data = reader(file.file())) {
            DataFile footer = new DataFile(data);
            return new Opened(place(file, Math.min(footer.rowGroupCount(), TraceIndexes.MAX_SLOTS_A_FILE)), footer);
        } catch (IOException e) {
            throw reported(file.file(), e);
        }
    }

    private TraceIndex write(String key, List<Carried> carried, List<Opened> files) throws IOException {
        TraceIndexWriter writer = new TraceIndexWriter(slots);
        for (Opened file : files) {
            addIds(file, writer);
        }
        TraceIndex layout;
        try (Closer closer = Closer.create()) {
            carried.forEach(old -> writer.add(entries(old, closer)));
            layout = writer.write(
                    closer.register(new BufferedOutputStream(lake.store().create(key), 64 << 10)));
        }
        lake.store().sync(List.of(key));
        return layout;
    }

    private TraceIndex.Entries entries(Carried old, Closer closer) {
        TraceIndexes.Index index = old.index();
        RangeReader stored =
                closer.register(lake.store().reader(index.key(), index.layout().bytes(), new ReadStats()));
        TraceIndex.Entries entries = index.layout().renumbered(stored, old.newSlots(), slots);
        return () -> {
            try {
                return entries.next();
            } catch (IOException e) {
                if (UnreadableDataException.showsDamage(e)) {
                    metDamage = true;
                    indexes.drop(streamId, index.id());
                }
                throw e;
            }
        };
    }

    private void addIds(Opened file, TraceIndexWriter writer) throws IOException {
        ColumnType type = file.footer().columns().get(SpanColumns.TRACE_ID);
        if (type == null) {
            return;
        }
        if (stopping.getAsBoolean()) {
            throw new InterruptedIOException("the compactor is stopping");
        }
        TraceIndexes.Covered place = file.place();
        try (ObjectStore.Reader data = reader(place.file())) {
            for (int share = 0; share < place.slots(); share++) {
                int slot = place.firstSlot() + share;
                for (int rowGroup : new ScanPart.Published(place.file(), false, share, place.slots())
                        .rowGroups(file.footer().rowGroupCount())
                        .toArray()) {
                    file.footer()
                            .rowGroup(rowGroup, data)
                            .readAll(
                                    SpanColumns.TRACE_ID,
                                    (ids, _) -> writer.add(Casts.cast(ids, type, ColumnType.VARCHAR), slot));
                }
            }
        } catch (IOException e) {
            throw reported(place.file(), e);
        }
    }

    private ObjectStore.Reader reader(LakeFile file) {
        return lake.store().reader(file.key().dataKey(), file.dataBytes(), new ReadStats());
    }

    private IOException reported(LakeFile file, IOException failure) {
        if (UnreadableDataException.showsDamage(failure)) {
            metDamage = true;
            lake.catalog().files().report(streamId, file, FileHealth.BAD_DATA);
        }
        return failure;
    }
}
