package io.o2lake.lake.erase;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.airlift.log.Logger;
import io.o2lake.catalog.Erasures;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Snapshot;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.Watermark;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.lake.Lake;
import io.o2lake.lake.Periodic;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.publish.FileOrigin;
import io.o2lake.lake.publish.Input;
import io.o2lake.lake.publish.NewFile;
import io.o2lake.lake.recovery.Descriptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One deletion, from when it has the stream's lease until it is closed. For one thread at a time. */
public final class Erasure implements AutoCloseable {
    private static final Logger log = Logger.get(Erasure.class);

    private final Lake lake;
    private final String id;
    private final Snapshot snapshot;
    private final Periodic renewal;

    private Erasure(Lake lake, String id, Snapshot snapshot) {
        this.lake = lake;
        this.id = id;
        this.snapshot = snapshot;
        this.renewal = new Periodic(
                "erasure-lease",
                lake.renewalInterval(),
                () -> lake.catalog().erasures().renew(id, stream().id(), lake.leaseDuration()));
    }

    /** Covers every row that the snapshot has, published or not. */
    public static Erasure begin(Lake lake, FreshRows ingesters, Snapshot planned, Erasures.Request request)
            throws IOException {
        StreamSchema stream = planned.schema();
        for (Watermark watermark : planned.watermarks()) {
            publish(lake, ingesters, watermark);
        }
        Erasures erasures = lake.catalog().erasures();
        String id = erasures.begin(stream, request, lake.leaseDuration())
                .orElseThrow(() -> new ErasureConflictException(stream.name(), "another DELETE from it is under way"));
        Optional<Snapshot> now = lake.catalog()
                .streams()
                .snapshot(stream.name().schema(), stream.name().name())
                .filter(later -> readsAlike(stream, later.schema()));
        if (now.isEmpty()) {
            erasures.release(id);
            throw new ErasureConflictException(stream.name(), "it was deleted or a column's type has widened");
        }
        return new Erasure(lake, id, new Snapshot(now.get().schema(), now.get().filesVersion(), List.of()));
    }

    private static void publish(Lake lake, FreshRows ingesters, Watermark watermark) throws IOException {
        try {
            ingesters.publish(watermark);
        } catch (IOException e) {
            // One that has left cleanly since the snapshot published all that it had.
            if (lake.catalog()
                    .wals()
                    .progress(watermark.walId(), watermark.streamId())
                    .orElseThrow()
                    .registered()) {
                throw new IOException(
                        "Nothing was deleted, because the ingester at %s cannot publish its rows first: %s"
                                .formatted(watermark.ingester(), e.getMessage()),
                        e);
            }
        }
    }

    private static boolean readsAlike(StreamSchema planned, StreamSchema later) {
        return planned.id() == later.id()
                && planned.columns().entrySet().stream()
                        .allMatch(
                                column -> column.getValue().isStoredLike(requireNonNull(later.type(column.getKey()))));
    }

    /** The files to find the rows in. No merge replaces them while this lasts. */
    public Snapshot snapshot() {
        return snapshot;
    }

    private StreamSchema stream() {
        return snapshot.schema();
    }

    /** After an exception all of the rows are erased or none, and the audit trail tells which. */
    public void finish(Places rows) throws IOException {
        Map<String, FileList.Entry> live = Maps.uniqueIndex(
                lake.catalog().files().live(stream().id(), Long.MIN_VALUE, Long.MAX_VALUE),
                entry -> entry.file().key().dataKey());
        List<Erasures.Rewrite> rewrites = new ArrayList<>();
        Set<FileOrigin.Flush> emptied = new HashSet<>();
        // Retention may have removed one meanwhile.
        for (String key : Sets.intersection(rows.files(), live.keySet())) {
            try (Input input = new Input(lake, stream().id(), requireNonNull(live.get(key)))) {
                Optional<LakeFile> rest = rewrite(new KeptRows(input, rows));
                rewrites.add(new Erasures.Rewrite(input.file(), rest));
                if (rest.isEmpty()) {
                    emptied.addAll(FileOrigin.of(input.footer()).flushes());
                }
            }
        }
        if (!emptied.isEmpty()) {
            new Descriptions(lake).describeEmptied(stream().id(), id, emptied);
        }
        if (!lake.catalog().erasures().finish(id, stream().id(), rewrites)) {
            throw lapsed();
        }
        mark(rewrites);
    }

    private Optional<LakeFile> rewrite(KeptRows kept) throws IOException {
        if (kept.isEmpty()) {
            return Optional.empty();
        }
        LakeFile input = kept.input().file();
        if (!lake.store().hasRoomFor(input.storedBytes())) {
            throw new IOException("%s has no room to rewrite a file".formatted(lake.store()));
        }
        FileKey key =
                FileKey.create(stream().name(), input.minMicros(), input.key().partition());
        long ordinal = lake.catalog().erasures().stage(id, stream().id(), key).orElseThrow(this::lapsed);
        DataFile footer = kept.input().footer();
        NewFile output = new NewFile(
                key,
                footer.columns(),
                kept.summary(),
                FileOrigin.merged(
                        stream(),
                        ordinal,
                        FileOrigin.of(footer).flushes(),
                        List.of(input.key().file())));
        LakeFile written = output.write(lake.store(), writer -> kept.writeTo(writer, output));
        NewFile.sync(lake.store(), List.of(written));
        return Optional.of(written);
    }

    private ErasureConflictException lapsed() {
        return new ErasureConflictException(
                stream().name(), "it was deleted, or the catalog did not hear from this statement in time");
    }

    /** The compactor would do this too, but a catalog that is lost before then would bring the rows back. */
    private void mark(List<Erasures.Rewrite> rewrites) {
        try {
            for (Erasures.Rewrite rewrite : rewrites) {
                if (rewrite.output().isEmpty()) {
                    lake.store().put(rewrite.input().key().markerKey(), new byte[0]);
                }
            }
        } catch (IOException e) {
            log.warn(
                    "The store will learn later of rows deleted from %s: %s",
                    stream().name(), e.getMessage());
        }
    }

    /** Lets merges go on, and has whatever was written but not published deleted. Both also happen by themselves in time. */
    @Override
    public void close() {
        renewal.close();
        lake.catalog().erasures().release(id);
        lake.catalog().statements().abandon(id);
    }
}
