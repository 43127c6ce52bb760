package io.o2lake.ingester.publish;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.util.concurrent.Uninterruptibles;
import io.airlift.log.Logger;
import io.o2lake.catalog.Lease;
import io.o2lake.catalog.Wals;
import io.o2lake.lake.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Takes over the WALs that earlier starts left in a folder.
 *
 * @param holder what this start's leases go by
 */
public record EarlierWals(Lake lake, String holder, long stepBytes, long maxBytes) {
    private static final Logger log = Logger.get(EarlierWals.class);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    public void drain(Path walRoot, Path asideRoot) throws IOException {
        for (Path lakeFolder : MoreFiles.listFiles(requireNonNull(walRoot.getParent()))) {
            if (!lakeFolder.equals(walRoot)
                    && Files.isDirectory(lakeFolder)
                    && !MoreFiles.listFiles(lakeFolder).isEmpty()) {
                log.warn(
                        "%s holds WALs of another lake, which only a start with that lake's catalog publishes",
                        lakeFolder);
            }
        }
        for (Path folder : ImmutableList.sortedCopyOf(MoreFiles.listFiles(walRoot))) {
            Lease lease = new Lease(folder.getFileName().toString(), holder);
            if (Files.isDirectory(folder) && takeOver(lease)) {
                drain(lease, folder, asideRoot);
                lake.catalog().wals().release(lease);
            }
        }
    }

    private void drain(Lease lease, Path folder, Path asideRoot) throws IOException {
        // Nothing can be deleted until the server runs, and the WAL's own space is free once it is published.
        lake.store().openReserve(true);
        try {
            new WalDrainer(lake, lease, stepBytes, maxBytes).drain(folder, asideRoot);
        } catch (IOException e) {
            if (lake.store().hasRoomFor(0)) {
                throw e;
            }
            throw new IOException(
                    e.getMessage() + ". Rows of an earlier start must be published first: free some space", e);
        } finally {
            lake.store().openReserve(false);
        }
    }

    /** Waits for the last holder's lease to run out. If it is renewed instead, this folder is a copy of a live one. */
    private boolean takeOver(Lease lease) {
        Wals wals = lake.catalog().wals();
        Optional<Long> expiry = wals.status(lease.walId()).map(Wals.Status::leaseExpiry);
        while (!wals.acquire(lease, "unknown", lake.leaseDuration())) {
            Wals.Status now = wals.status(lease.walId()).orElseThrow();
            // The first change may be the last heartbeat of a process that has just died.
            if (expiry.isPresent()
                    && now.leaseExpiry() - expiry.get() > TimeUnit.MICROSECONDS.convert(lake.leaseDuration())) {
                log.warn(
                        "WAL %s is in use by %s, of whose folder this is a copy: it is left to that ingester",
                        lease.walId(), now.ingester());
                return false;
            }
            expiry = expiry.or(() -> Optional.of(now.leaseExpiry()));
            Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
        }
        return true;
    }
}
