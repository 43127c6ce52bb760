package io.o2lake.ingester.publish;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.airlift.log.Logger;
import io.airlift.slice.Slice;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.Lease;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamRecord;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.Streams;
import io.o2lake.catalog.Wals;
import io.o2lake.catalog.Watermark;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.format.samples.MetricId;
import io.o2lake.ingester.memtable.Memtable;
import io.o2lake.ingester.memtable.StreamBuffer;
import io.o2lake.ingester.wal.WalEntry;
import io.o2lake.ingester.wal.WalReader;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshBatch;
import io.o2lake.lake.recovery.MetricNames;
import io.o2lake.lake.recovery.Recovery;
import io.o2lake.lake.store.Durability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Publishes what a WAL of an earlier start still holds, in bounded memory, and removes it. */
final class WalDrainer {
    private static final Logger log = Logger.get(WalDrainer.class);

    private final Catalog catalog;
    private final Streams streams;
    private final Wals wals;
    private final Lease lease;
    private final WalPublisher publisher;
    private final long maxBytes;
    private final Memtable memtable = new Memtable(_ -> {});
    private final Map<Long, StreamSchema> schemas = new HashMap<>();
    private final Map<MetricId, Set<Slice>> metrics = new HashMap<>();
    private long rowCount;

    WalDrainer(Lake lake, Lease lease, long stepBytes, long maxBytes) {
        this.catalog = lake.catalog();
        this.streams = lake.catalog().streams();
        this.wals = lake.catalog().wals();
        this.lease = lease;
        this.publisher = new WalPublisher(lake, lease, stepBytes);
        this.maxBytes = maxBytes;
    }

    /** A damaged WAL is moved into {@code asideRoot} and not deleted. */
    void drain(Path folder, Path asideRoot) throws IOException {
        List<WalReader.Damage> damage = new WalReader(folder).read(this::add);
        for (StreamBuffer stream : memtable.streams()) {
            publisher.publishAll(stream);
        }
        deregister(!damage.isEmpty());
        if (rowCount > 0) {
            log.info("Published %s rows from WAL %s of an earlier start", rowCount, lease.walId());
        }
        if (damage.isEmpty()) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } else {
            setAside(folder, asideRoot, damage);
        }
        Durability.sync(requireNonNull(folder.getParent()));
    }

    private void setAside(Path folder, Path asideRoot, List<WalReader.Damage> damage) throws IOException {
        Durability.createDirectories(asideRoot);
        Path aside = Files.move(folder, Files.createTempDirectory(asideRoot, "").resolve(lease.walId()));
        Durability.sync(requireNonNull(aside.getParent()));
        Durability.sync(asideRoot);
        damage.forEach(found -> log.error(
                "%s bytes of WAL segment %s are damaged; any acknowledged rows in them are lost",
                found.bytes(), found.segment()));
        log.error("WAL %s could not be published whole, and is kept in %s", lease.walId(), aside);
    }

    /** A stream stays registered if its ingester reported later rows: then this folder is only an old copy of its own. */
    private void deregister(boolean damaged) {
        Map<Long, Wals.Backlog> reported =
                wals.status(lease.walId()).orElseThrow().backlogs();
        for (Watermark watermark : wals.registered(lease.walId())) {
            Wals.Backlog backlog = reported.get(watermark.streamId());
            if (damaged || backlog == null || backlog.through() <= watermark.publishedThrough()) {
                wals.deregister(lease, watermark.streamId());
            } else {
                log.error(
                        "This copy of WAL %s lacks rows that %s acknowledged: start that ingester, or run ./o2 retire",
                        lease.walId(), watermark.ingester());
            }
        }
    }

    private void add(WalEntry entry) throws IOException {
        StreamSchema schema = schemas.computeIfAbsent(entry.streamId(), _ -> load(entry));
        StreamBuffer stream = memtable.stream(entry.streamId());
        if (entry.batch().firstSequence() > stream.publishedThrough()) {
            stream.add(underCurrentSchema(entry.batch(), schema));
            rowCount += entry.batch().rowCount();
        }
        if (publisher.hasFullStep(stream)) {
            publisher.publishStep(stream);
        }
        while (memtable.bytes() > maxBytes) {
            publisher.publishStep(memtable.largest().orElseThrow());
        }
    }

    /** A catalog that was rebuilt from the store may know neither the stream nor this WAL. */
    private StreamSchema load(WalEntry entry) {
        StreamSchema schema = streams.find(entry.streamId())
                .map(StreamRecord::schema)
                .orElseGet(() -> create(entry.streamId(), entry.stream()));
        wals.register(lease, schema.id());
        wals.progress(lease.walId(), schema.id())
                .ifPresent(known -> memtable.stream(schema.id())
                        .markPublished(known.watermark().publishedThrough()));
        return schema;
    }

    private StreamSchema create(long id, StreamName name) {
        StreamSchema named = streams.findOrCreate(new StreamSchema(id, name, 0, Map.of(), StreamSettings.DEFAULT));
        if (named.id() == id) {
            return named;
        }
        StreamName spare = Recovery.spareName(name, id);
        log.warn("WAL %s has rows of an earlier stream named %s, which is now %s", lease.walId(), name, spare);
        return create(id, spare);
    }

    /** Nor may it know the batch's columns, or have reached its schema version. */
    private FreshBatch underCurrentSchema(FreshBatch batch, StreamSchema known) throws IOException {
        if (batch.holdsSamples()) {
            MetricNames.restore(catalog, known.name().org(), batch, metrics);
            return batch;
        }
        Map<String, ColumnType> columns = batch.decode().schemaColumns();
        int version = Math.min(batch.schemaVersion(), known.version());
        if (!known.holds(columns)) {
            StreamSchema widened = streams.update(known.id(), current -> current.widened(columns));
            schemas.put(known.id(), widened);
            version = widened.version();
        }
        return new FreshBatch(batch.firstSequence(), batch.rowCount(), version, batch.originalBytes(), batch.arrow());
    }
}
