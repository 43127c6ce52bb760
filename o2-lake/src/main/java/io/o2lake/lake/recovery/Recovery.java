package io.o2lake.lake.recovery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.SetMultimap;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.FileHealth;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.LakeRow;
import io.o2lake.catalog.LakeSettings;
import io.o2lake.catalog.MetricTables;
import io.o2lake.catalog.Rebuild;
import io.o2lake.catalog.Removals;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamRecord;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.lake.Lake;
import io.o2lake.lake.publish.FileOrigin;
import io.o2lake.lake.publish.FileSummary;
import io.o2lake.lake.publish.Insertion;
import io.o2lake.lake.store.ObjectStore;
import io.o2lake.lake.store.ReadStats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rebuilds a catalog's streams and file list from the store, which it only reads. The catalog is new, or holds a
 * backup. No node may be running.
 */
public final class Recovery {
    private static final int READERS = 16;

    /** @param notes what was left out or changed, for the operator */
    public record Outcome(long streams, long files, long records, List<String> notes) {}

    private final Lake lake;
    private final List<String> notes = Collections.synchronizedList(new ArrayList<>());
    private final Set<String> unreadable = ConcurrentHashMap.newKeySet();

    private final Map<Long, StreamSchema> metrics = new ConcurrentHashMap<>();

    private Recovery(Lake lake) {
        this.lake = lake;
    }

    public static void checkUnattached(Catalog catalog) throws IOException {
        if (catalog.lake().state() == LakeRow.State.ATTACHED) {
            throw new IOException(
                    "The catalog is in use by a lake. Rebuild into an empty one: name another database, or move the SQLite file away");
        }
    }

    public static Outcome run(Lake lake) throws IOException {
        checkUnattached(lake.catalog());
        return new Recovery(lake).rebuild();
    }

    private Outcome rebuild() throws IOException {
        Descriptions descriptions = new Descriptions(lake);
        SortedMap<String, Long> objects = lake.store().list(FileKey.ROOT);
        LakeSettings settings = settings(descriptions.lakes(), objects.isEmpty());
        Map<Long, List<StoredFile>> files = withoutUnpublishedInserts(readFooters(objects)).stream()
                .collect(groupingBy(file -> file.origin().streamId()));
        Map<Long, List<StreamRecord>> versions = Stream.of(
                        metrics.values().stream()
                                .map(table -> new StreamRecord(
                                        new StreamSchema(
                                                table.id(), table.name(), 0, table.columns(), table.settings()),
                                        false)),
                        lake.catalog().streams().records().stream(),
                        descriptions.streams().stream(),
                        files.values().stream().flatMap(List::stream).map(Recovery::stream))
                .flatMap(records -> records)
                .collect(groupingBy(record -> record.schema().id()));

        SetMultimap<Long, FileOrigin.Flush> emptied = HashMultimap.create();
        descriptions.emptied().forEach(erasure -> emptied.putAll(erasure.streamId(), erasure.flushes()));
        List<Rebuild.Found> streams = new ArrayList<>();
        Set<StreamName> names = new HashSet<>();
        Set<FileKey> removedInBackup = BackedUpFiles.removedIn(lake.catalog());
        // The stream that was written to last keeps a name that two claim.
        for (long id : versions.keySet().stream()
                .sorted(Comparator.<Long>comparingLong(id -> lastOrdinal(files.getOrDefault(id, List.of())))
                        .reversed())
                .toList()) {
            streams.add(rebuild(
                    combine(requireNonNull(versions.get(id)), names),
                    files.getOrDefault(id, List.of()),
                    new BackedUpFiles(lake.catalog(), id, removedInBackup),
                    emptied.get(id)));
        }
        unreadable.stream()
                .sorted()
                .forEach(key -> notes.add(
                        "%s cannot be read and is left out: an upload that was cut short, or damage".formatted(key)));
        Insertion.restoreCheckpoints(
                lake.catalog(),
                Stream.concat(
                        files.values().stream().flatMap(List::stream).flatMap(StoredFile::insertions),
                        emptied.values().stream().flatMap(flush -> Insertion.of(flush).stream())));
        lake.catalog().rebuild().finish(settings, streams);
        descriptions.catchUp();

        List<LakeFile> live = streams.stream()
                .flatMap(found -> found.live().stream())
                .map(FileList.Entry::file)
                .toList();
        return new Outcome(
                streams.stream().filter(found -> !found.stream().deleted()).count(),
                live.size(),
                live.stream().mapToLong(LakeFile::records).sum(),
                notes);
    }

    private LakeSettings settings(List<LakeSettings> described, boolean hasNoFiles) throws IOException {
        LakeSettings own = lake.catalog().lake().settings();
        if (described.isEmpty() && hasNoFiles) {
            throw new IOException("%s holds no lake: check store.url".formatted(lake.store()));
        }
        if (described.size() > 1
                || (lake.catalog().lake().state() == LakeRow.State.RESTORING
                        && described.stream().anyMatch(found -> !found.id().equals(own.id())))) {
            throw new IOException("%s holds another catalog's lake".formatted(lake.store()));
        }
        return described.stream()
                .filter(found -> found.version() >= own.version())
                .findFirst()
                .orElse(own);
    }

    private List<StoredFile> readFooters(SortedMap<String, Long> objects) throws IOException {
        List<FileKey> keys = objects.keySet().stream()
                .flatMap(key -> FileKey.parse(key).stream())
                .toList();
        return Parallel.map(keys, READERS, key -> readFooter(key, objects)).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private List<StoredFile> withoutUnpublishedInserts(List<StoredFile> files) throws IOException {
        Set<String> unpublished = new HashSet<>(Insertion.marked(lake.store()));
        // Only published files are merged or expire, whatever a marker that could not be deleted says.
        files.stream()
                .filter(file -> file.isMerged() || file.expired())
                .flatMap(StoredFile::insertions)
                .forEach(unpublished::remove);
        Map<Boolean, List<StoredFile>> byFate = files.stream()
                .collect(Collectors.partitioningBy(file -> file.insertions().anyMatch(unpublished::contains)));
        requireNonNull(byFate.get(true))
                .forEach(file -> notes.add("%s is left out: its INSERT did not finish"
                        .formatted(file.file().key().dataKey())));
        return requireNonNull(byFate.get(false));
    }

    private Optional<StoredFile> readFooter(FileKey key, Map<String, Long> objects) throws IOException {
        try (ObjectStore.Reader reader =
                lake.store().reader(key.dataKey(), requireNonNull(objects.get(key.dataKey())), new ReadStats())) {
            DataFile footer = new DataFile(reader);
            LakeFile file =
                    FileSummary.describe(key, footer, reader.length(), objects.getOrDefault(key.sidecarKey(), 0L));
            if (key.stream().holdsSamples()) {
                MetricNames.in(footer, key.stream().org())
                        .forEach(table -> metrics.merge(
                                table.id(),
                                table,
                                (known, _) -> MetricTables.withLabels(
                                        known, table.columns().keySet())));
            }
            return Optional.of(new StoredFile(
                    file,
                    FileOrigin.of(footer),
                    key.stream().holdsSamples() ? Map.of() : ImmutableMap.copyOf(footer.schemaColumns()),
                    objects.containsKey(key.markerKey())));
        } catch (IOException e) {
            if (!UnreadableDataException.showsDamage(e)) {
                throw e;
            }
            if (!objects.containsKey(key.markerKey())) {
                unreadable.add(key.dataKey());
            }
            return Optional.empty();
        }
    }

    private static StreamRecord stream(StoredFile file) {
        FileOrigin origin = file.origin();
        return new StreamRecord(
                new StreamSchema(
                        origin.streamId(), origin.stream(), origin.schemaVersion(), file.columns(), origin.settings()),
                false);
    }

    private static long lastOrdinal(List<StoredFile> files) {
        return files.stream().mapToLong(file -> file.origin().ordinal()).max().orElse(0);
    }

    /** The newest settings, with columns that hold every version's. */
    private StreamRecord combine(List<StreamRecord> versions, Set<StreamName> takenNames) {
        List<StreamSchema> schemas = versions.stream()
                .map(StreamRecord::schema)
                .sorted(Comparator.comparingInt(StreamSchema::version))
                .toList();
        StreamSchema newest = schemas.getLast();
        StreamSchema wide = new StreamSchema(newest.id(), newest.name(), 0, Map.of(), newest.settings());
        for (StreamSchema schema : schemas) {
            wide = wide.widened(schema.columns());
        }
        boolean deleted = versions.stream().anyMatch(StreamRecord::deleted);
        StreamName name = newest.name();
        if (!deleted && !takenNames.add(name)) {
            name = spareName(name, newest.id());
            notes.add("An earlier stream named %s is now %s. It was probably deleted while the store was unreachable"
                    .formatted(newest.name(), name));
        }
        return new StreamRecord(
                new StreamSchema(newest.id(), name, newest.version() + 1, wide.columns(), newest.settings()), deleted);
    }

    /** For a stream whose own name another has taken. */
    public static StreamName spareName(StreamName taken, long streamId) {
        return new StreamName(taken.org(), taken.type(), Ascii.truncate(taken.name(), 150, "") + "_" + streamId);
    }

    private Rebuild.Found rebuild(
            StreamRecord stream, List<StoredFile> files, BackedUpFiles backup, Set<FileOrigin.Flush> published) {
        Selection selection = new Selection(files, backup.liveKeys(), published);
        List<FileList.Entry> live = new ArrayList<>();
        List<Rebuild.Removal> removed = selection.removed;
        if (stream.deleted()) {
            removed = files.stream()
                    .map(file -> new Rebuild.Removal(file.file(), Removals.Kind.DROPPED))
                    .toList();
        } else {
            // They stay listed, so that queries fail and do not miss their rows.
            for (LakeFile file : backup.damaged(unreadable, files, selection.live)) {
                unreadable.remove(file.key().dataKey());
                notes.add("%s is damaged: queries that need it will fail"
                        .formatted(file.key().dataKey()));
                live.add(new FileList.Entry(file, FileHealth.BAD_DATA));
            }
            selection.live.forEach(file -> live.add(new FileList.Entry(
                    file,
                    file.sidecarBytes() == 0 && !file.key().stream().holdsSamples()
                            ? FileHealth.BAD_SIDECAR
                            : FileHealth.SOUND)));

            selection.unfinished.forEach(
                    file -> notes.add("%s is left out: its flush was never completed, so its rows are still in a WAL"
                            .formatted(file.key().dataKey())));
        }
        return new Rebuild.Found(stream, live, removed, selection.watermarks, lastOrdinal(files));
    }
}
