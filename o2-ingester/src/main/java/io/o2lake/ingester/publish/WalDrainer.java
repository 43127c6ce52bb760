package io.o2lake.ingester.publish;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.airlift.log.Logger;
import io.o2lake.catalog.Lease;
import io.o2lake.catalog.StreamRecord;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.Streams;
import io.o2lake.catalog.Wals;
import io.o2lake.catalog.Watermark;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.ingester.memtable.Memtable;
import io.o2lake.ingester.memtable.StreamBuffer;
import io.o2lake.ingester.wal.WalEntry;
import io.o2lake.ingester.wal.WalReader;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshBatch;
import io.o2lake.lake.store.Durability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Publishes what a WAL of an earlier start still holds, in bounded memory, and removes it. */
final class WalDrainer {
    private static final Logger log = Logger.get(WalDrainer.class);

    private final Streams streams;
    private final Wals wals;
    private final Lease lease;
    private final WalPublisher publisher;
    private final long maxBytes;
    private final Memtable memtable = new Memtable(_ -> {});
    private final Map<Long, Optional<StreamSchema>> schemas = new HashMap<>();
    private long rowCount;

    WalDrainer(Lake lake, Lease lease, long stepBytes, long maxBytes) {
        this.streams = lake.catalog().streams();
        this.wals = lake.catalog().wals();
        this.lease = lease;
        this.publisher = new WalPublisher(lake, lease, stepBytes);
        this.maxBytes = maxBytes;
    }

    /** If some of the WAL cannot be published, it is moved into {@code asideRoot} and not deleted. */
    void drain(Path folder, Path asideRoot) throws IOException {
        List<WalReader.Damage> damage = new WalReader(folder).read(this::add);
        for (StreamBuffer stream : memtable.streams()) {
            publisher.publishAll(stream);
        }
        deregister(!damage.isEmpty());
        if (rowCount > 0) {
            log.info("Published %s rows from WAL %s of an earlier start", rowCount, lease.walId());
        }
        if (damage.isEmpty() && !schemas.containsValue(Optional.empty())) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            return;
        }
        Durability.createDirectories(asideRoot);
        Path aside = Files.move(folder, Files.createTempDirectory(asideRoot, "").resolve(lease.walId()));
        damage.forEach(found -> log.error(
                "%s bytes of WAL segment %s are damaged; acknowledged rows in them are lost",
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
        Optional<StreamSchema> schema = schemas.computeIfAbsent(entry.streamId(), _ -> load(entry));
        if (schema.isEmpty()) {
            return;
        }
        StreamBuffer stream = memtable.stream(entry.streamId());
        if (entry.batch().firstSequence() > stream.publishedThrough()) {
            stream.add(underCurrentSchema(entry.batch(), schema.get()));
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
    private Optional<StreamSchema> load(WalEntry entry) {
        StreamSchema schema = streams.find(entry.streamId())
                .map(StreamRecord::schema)
                .orElseGet(() -> streams.findOrCreate(
                        new StreamSchema(entry.streamId(), entry.stream(), 0, Map.of(), StreamSettings.DEFAULT)));
        if (schema.id() != entry.streamId()) {
            log.error(
                    "WAL %s has rows of an earlier stream named %s, of which this catalog knows nothing",
                    lease.walId(), entry.stream());
            return Optional.empty();
        }
        wals.register(lease, schema.id());
        wals.progress(lease.walId(), schema.id())
                .ifPresent(known -> memtable.stream(schema.id())
                        .markPublished(known.watermark().publishedThrough()));
        return Optional.of(schema);
    }

    /** Nor may it know the batch's columns, or have reached its schema version. */
    private FreshBatch underCurrentSchema(FreshBatch batch, StreamSchema known) {
        Map<String, ColumnType> columns = batch.decode().schemaColumns();
        int version = Math.min(batch.schemaVersion(), known.version());
        if (!known.holds(columns)) {
            StreamSchema widened = streams.update(known.id(), current -> current.widened(columns));
            schemas.put(known.id(), Optional.of(widened));
            version = widened.version();
        }
        return new FreshBatch(batch.firstSequence(), batch.rowCount(), version, batch.originalBytes(), batch.arrow());
    }
}
