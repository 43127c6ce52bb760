package io.o2lake.ingester;

import static com.google.common.base.Preconditions.checkState;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;

import com.google.common.io.MoreFiles;
import io.airlift.log.Logger;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.Lease;
import io.o2lake.catalog.Wals;
import io.o2lake.catalog.Watermark;
import io.o2lake.http.ApiException;
import io.o2lake.http.MemoryBudget;
import io.o2lake.ingester.memtable.Memtable;
import io.o2lake.ingester.memtable.StreamBuffer;
import io.o2lake.ingester.publish.Flusher;
import io.o2lake.ingester.publish.WalDrainer;
import io.o2lake.ingester.publish.WalPublisher;
import io.o2lake.ingester.wal.WalWriter;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.store.Durability;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** One start of an ingester: a new WAL, and all that serves it. Safe for many threads. */
public final class Ingester implements FreshRows, Closeable {
    private static final Logger log = Logger.get(Ingester.class);
    private static final Duration LEASE_DURATION = Duration.ofSeconds(30);
    private static final Duration LEASE_RENEWAL = Duration.ofSeconds(5);
    private static final Duration MEMORY_PATIENCE = Duration.ofSeconds(2);

    private final Lake lake;
    private final String name;
    private final Lease lease;
    private final MemoryBudget budget;
    private final Memtable memtable;
    private final WalWriter wal;
    private final Registrations registrations;
    private final Flusher flusher;
    private final Committer committer;
    private final Intake intake;
    private final ExecutorService parsers =
            Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors(), daemonThreadsNamed("ingest-%s"));
    private final ScheduledExecutorService leaseKeeper =
            Executors.newSingleThreadScheduledExecutor(daemonThreadsNamed("wal-lease"));

    /**
     * Publishes what earlier starts left in the folder, and then takes rows. The caller must have the folder to itself.
     *
     * @param name how errors and operators refer to this ingester
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    public Ingester(Lake lake, IngesterConfig config, Path folder, String name, Clock clock) throws IOException {
        this.lake = lake;
        this.name = name;
        String walId = UUID.randomUUID().toString();
        this.lease = new Lease(walId, walId);
        this.budget = new MemoryBudget(config.getMemoryBudget());
        this.memtable = new Memtable(budget::release);
        long stepBytes = config.getFlushSize().toBytes();
        long pressureBytes = budget.limit() / 4;

        Path walRoot = folder.resolve("wal");
        Durability.createDirectories(walRoot);
        for (Path earlier : MoreFiles.listFiles(walRoot)) {
            Lease takeover = new Lease(earlier.getFileName().toString(), lease.holder());
            if (Files.isDirectory(earlier) && acquire(takeover)) {
                new WalDrainer(lake, takeover, stepBytes, pressureBytes).drain(earlier, folder.resolve("wal-damaged"));
            }
        }

        checkState(acquire(lease), "WAL %s is not new", walId);
        this.wal = new WalWriter(walRoot, walId);
        this.registrations = new Registrations(lake.catalog().wals(), lease);
        this.flusher = new Flusher(
                memtable,
                new WalPublisher(lake, lease, stepBytes),
                config.getFlushAge().toJavaTime(),
                pressureBytes,
                this::afterPublication);
        this.committer = new Committer(wal, memtable, flusher::scheduleIfDue, clock);
        this.intake = new Intake(lake.catalog().streams(), registrations, committer, clock);
        leaseKeeper.scheduleWithFixedDelay(
                this::renewLease, LEASE_RENEWAL.toMillis(), LEASE_RENEWAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    private boolean acquire(Lease wanted) {
        return lake.catalog().wals().acquire(wanted, name, LEASE_DURATION);
    }

    private void renewLease() {
        try {
            if (!acquire(lease)) {
                log.error("Another process has taken over WAL %s", lease.walId());
            }
        } catch (CatalogException e) {
            log.warn("Cannot renew the lease of WAL %s: %s", lease.walId(), e.getMessage());
        }
    }

    private void afterPublication(StreamBuffer stream) throws IOException {
        registrations.clearIfIdle(stream);
        wal.release(streamId -> memtable.stream(streamId).publishedThrough());
    }

    public MemoryBudget.Account newAccount() {
        return budget.newAccount();
    }

    /** Runs a protocol's work on a parser thread, so that an event loop need not wait for it. */
    public <T> CompletableFuture<T> submit(Function<Intake, CompletableFuture<T>> work) {
        long deadline = System.nanoTime() + MEMORY_PATIENCE.toNanos();
        try {
            return CompletableFuture.completedFuture(intake)
                    .thenComposeAsync(
                            _ -> {
                                // Slowing senders while publication catches up is cheaper than refusing what they sent.
                                memtable.awaitAtMost(
                                        budget.limit() / 4, Duration.ofNanos(deadline - System.nanoTime()));
                                return work.apply(intake);
                            },
                            parsers);
        } catch (RejectedExecutionException _) {
            throw ApiException.unavailable("The ingester is shutting down");
        }
    }

    /** Returns once every row that was acknowledged before the call is published. */
    public void flush() throws IOException {
        flusher.flushAll();
    }

    @Override
    public Reply read(Watermark after, int schemaVersion) throws IOException {
        if (!after.walId().equals(lease.walId())) {
            throw new IOException("that WAL is not in its data folder");
        }
        return memtable.stream(after.streamId()).read(after.publishedThrough(), schemaVersion);
    }

    /** Stops as a crash would: nothing more is published, and the WAL stays for the next start. */
    public void abandon() {
        parsers.close();
        committer.close();
        flusher.close();
        leaseKeeper.close();
        wal.close();
    }

    /** Publishes everything and removes the WAL. If that fails, the WAL stays for the next start. */
    @Override
    public void close() throws IOException {
        abandon();
        flush();
        Wals wals = lake.catalog().wals();
        wals.registeredStreams(lease.walId()).forEach(streamId -> wals.deregister(lease, streamId));
        wal.release(streamId -> memtable.stream(streamId).publishedThrough());
        wal.delete();
    }
}
