package io.o2lake.ingester.publish;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.airlift.log.Logger;
import io.o2lake.catalog.Lease;
import io.o2lake.catalog.Wals;
import io.o2lake.ingester.memtable.Memtable;
import io.o2lake.ingester.memtable.StreamBuffer;
import io.o2lake.ingester.wal.WalEntry;
import io.o2lake.ingester.wal.WalReader;
import io.o2lake.lake.Lake;
import io.o2lake.lake.store.Durability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Publishes what a WAL of an earlier start still holds, in bounded memory, and removes it. */
public final class WalDrainer {
    private static final Logger log = Logger.get(WalDrainer.class);

    private final Wals wals;
    private final Lease lease;
    private final WalPublisher publisher;
    private final long maxBytes;
    private final Memtable memtable = new Memtable(_ -> {});
    private final Map<Long, Boolean> knownStreams = new HashMap<>();
    private long rowCount;

    public WalDrainer(Lake lake, Lease lease, long stepBytes, long maxBytes) {
        this.wals = lake.catalog().wals();
        this.lease = lease;
        this.publisher = new WalPublisher(lake, lease, stepBytes);
        this.maxBytes = maxBytes;
    }

    /** If some of the WAL cannot be published, it is moved into {@code asideRoot} and not deleted. */
    public void drain(Path folder, Path asideRoot) throws IOException {
        List<WalReader.Damage> damage = new WalReader(folder).read(this::add);
        for (StreamBuffer stream : memtable.streams()) {
            publisher.publishAll(stream);
        }
        wals.registeredStreams(lease.walId()).forEach(streamId -> wals.deregister(lease, streamId));
        if (rowCount > 0) {
            log.info("Published %s rows from WAL %s of an earlier start", rowCount, lease.walId());
        }
        if (damage.isEmpty() && !knownStreams.containsValue(false)) {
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

    private void add(WalEntry entry) throws IOException {
        if (!knownStreams.computeIfAbsent(entry.streamId(), _ -> loadWatermark(entry))) {
            return;
        }
        StreamBuffer stream = memtable.stream(entry.streamId());
        if (entry.batch().firstSequence() > stream.publishedThrough()) {
            stream.add(entry.batch());
            rowCount += entry.batch().rowCount();
        }
        if (publisher.hasFullStep(stream)) {
            publisher.publishStep(stream);
        }
        while (memtable.bytes() > maxBytes) {
            publisher.publishStep(memtable.largest().orElseThrow());
        }
    }

    private boolean loadWatermark(WalEntry entry) {
        Optional<Wals.Progress> progress = wals.progress(lease.walId(), entry.streamId());
        progress.ifPresentOrElse(
                known -> memtable.stream(entry.streamId())
                        .markPublished(known.watermark().publishedThrough()),
                () -> log.error(
                        "WAL %s has rows of %s, of which this catalog knows nothing", lease.walId(), entry.stream()));
        return progress.isPresent();
    }
}
