package io.o2lake.ingester;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;

import io.airlift.slice.Slice;
import io.o2lake.catalog.Lease;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.Watermark;
import io.o2lake.http.ApiException;
import io.o2lake.http.MemoryBudget;
import io.o2lake.http.Metrics;
import io.o2lake.ingester.memtable.Memtable;
import io.o2lake.ingester.memtable.StreamBuffer;
import io.o2lake.ingester.publish.EarlierWals;
import io.o2lake.ingester.publish.Flusher;
import io.o2lake.ingester.publish.WalPublisher;
import io.o2lake.ingester.samples.KnownMetrics;
import io.o2lake.ingester.wal.WalWriter;
import io.o2lake.lake.Lake;
import io.o2lake.lake.Periodic;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.store.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** One start of an ingester: a new WAL, and all that serves it. Safe for many threads. */
public final class Ingester implements FreshRows, Closeable {
    private static final Duration MEMORY_PATIENCE = Duration.ofSeconds(2);

    private static final Duration SAMPLING_INTERVAL = Duration.ofSeconds(1);

    private final Disk disk;
    private final MemoryBudget budget;
    private final Memtable memtable;
    private final WalWriter wal;
    private final Registrations registrations;
    private final Flusher flusher;
    private final Committer committer;
    private final Intake.Shared shared;
    private final Map<String, KnownMetrics> knownMetrics = new ConcurrentHashMap<>();
    private final RefusalSample refusals;
    private final Periodic sampling;
    private final LongAdder acceptedRows = new LongAdder();
    private final LongAdder refusedRecords = new LongAdder();
    private final Periodic heartbeat;
    private final Periodic tidying;
    private final ExecutorService parsers =
            Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors(), daemonThreadsNamed("ingest-%s"));

    /**
     * Publishes what earlier starts left in the folder, and then takes rows. The caller must have the folder to itself.
     *
     * @param url where other nodes reach this ingester
     */
    public Ingester(Lake lake, IngesterConfig config, Path folder, String url, Clock clock) throws IOException {
        String walId = UUID.randomUUID().toString();
        Lease lease = new Lease(walId, walId);
        this.budget = new MemoryBudget(config.getMemoryBudget());
        this.memtable = new Memtable(budget::release);
        long stepBytes = config.getFlushSize().toBytes();
        long pressureBytes = budget.limit() / 4;

        // By lake, so that a start with another catalog by mistake leaves these rows for the right one.
        Path walRoot =
                folder.resolve("wal").resolve(lake.catalog().lake().settings().id());
        this.disk = new Disk(walRoot, lake.config());
        new EarlierWals(lake, walId, stepBytes, pressureBytes).drain(walRoot, folder.resolve("wal-damaged"));

        this.registrations = new Registrations(lake, lease, url, memtable);
        this.wal = new WalWriter(folder, walRoot, walId);
        this.flusher = new Flusher(
                memtable,
                new WalPublisher(lake, lease, stepBytes),
                config.getFlushAge().toJavaTime(),
                pressureBytes,
                this::afterPublication);
        this.committer = new Committer(wal, memtable, flusher::scheduleIfDue, clock);
        this.shared = new Intake.Shared(
                new Schemas(lake.catalog().streams(), walId),
                new KeyTrees(),
                registrations,
                committer,
                org -> knownMetrics.computeIfAbsent(org, _ -> new KnownMetrics(lake.catalog(), org, config, clock)),
                clock);
        this.refusals = new RefusalSample(lake.catalog().streams(), clock, this::storeOwnRows);
        this.sampling = new Periodic("refusals", SAMPLING_INTERVAL, refusals::storeWaiting);
        this.heartbeat = new Periodic("wal-lease", lake.renewalInterval(), registrations::heartbeat);
        this.tidying = new Periodic("wal-tidying", lake.renewalInterval(), this::tidy);
    }

    /** Clears what no publication will: what a refused request left, or a failure just after a publication. */
    private void tidy() throws IOException {
        registrations.clearIdle();
        releaseWal();
        knownMetrics.values().forEach(KnownMetrics::expire);
    }

    private void afterPublication(StreamBuffer stream) throws IOException {
        registrations.clearIfIdle(stream);
        releaseWal();
    }

    private void releaseWal() throws IOException {
        wal.release(streamId -> memtable.stream(streamId).publishedThrough());
    }

    public String walId() {
        return registrations.walId();
    }

    public MemoryBudget.Account newAccount() {
        return budget.newAccount();
    }

    /** Runs a protocol's work on a parser thread, so that an event loop need not wait for it. */
    public <T> CompletableFuture<T> submit(Function<Intake, CompletableFuture<T>> work) {
        return submit(work, new Intake(shared, result -> {
            acceptedRows.add(result.storedCount());
            refusedRecords.add(result.refusals().count());
        }));
    }

    private void storeOwnRows(StreamName stream, Slice json) {
        try (MemoryBudget.Account account = newAccount()) {
            submit(intake -> intake.ingestJson(stream, json, account), new Intake(shared, _ -> {}))
                    .join();
        }
    }

    public RefusalSample refusals() {
        return refusals;
    }

    private <T> CompletableFuture<T> submit(Function<Intake, CompletableFuture<T>> work, Intake intake) {
        long deadline = System.nanoTime() + MEMORY_PATIENCE.toNanos();
        return CompletableFuture.completedFuture(intake)
                .thenComposeAsync(
                        _ -> {
                            awaitRoom(deadline);
                            return work.apply(intake);
                        },
                        this::execute);
    }

    private void execute(Runnable task) {
        try {
            parsers.execute(task);
        } catch (RejectedExecutionException _) {
            throw ApiException.unavailable("The ingester is shutting down");
        }
    }

    private void awaitRoom(long deadline) {
        try {
            disk.require(disk.reserve());
        } catch (IOException e) {
            throw ApiException.unavailable(String.valueOf(e.getMessage()));
        }
        // Slowing senders while publication catches up is cheaper than refusing what they have sent.
        memtable.awaitAtMost(budget.limit() / 4, Duration.ofNanos(deadline - System.nanoTime()));
    }

    /** Returns once every row that was acknowledged before the call is published. */
    public void flush() throws IOException {
        refusals.storeWaiting();
        flusher.flushAll();
        tidy();
    }

    @Override
    public Reply read(Watermark after, int schemaVersion) throws IOException {
        checkOwn(after);
        return memtable.stream(after.streamId()).read(after.publishedThrough(), schemaVersion);
    }

    @Override
    public void publish(Watermark of) throws IOException {
        checkOwn(of);
        flush();
    }

    private void checkOwn(Watermark watermark) throws IOException {
        if (!watermark.walId().equals(walId())) {
            throw new IOException("that WAL is not in its data folder");
        }
    }

    public void export(Metrics metrics) {
        metrics.counter("ingest_rows_accepted", "Rows acknowledged", acceptedRows::sum);
        metrics.counter(
                "ingest_rows_refused",
                "Records refused one by one; whole requests are in o2_http_responses_total",
                refusedRecords::sum);
        metrics.gauge("ingest_memory_bytes", "The memory budget in use", budget::used);
        metrics.gauge(
                "ingest_active_series",
                "Series with a sample in the last 10 to 20 minutes",
                () -> (double) knownMetrics.values().stream()
                        .mapToLong(KnownMetrics::activeSeries)
                        .sum());
        metrics.gauge("wal_bytes", "The WAL on disk", wal::bytes);
        metrics.gauge("wal_unpublished_rows", "Rows that only the WAL holds", () -> (double) memtable.streams().stream()
                .mapToLong(stream -> stream.backlog().rows())
                .sum());
        metrics.gauge(
                "publication_lag_seconds",
                "How long the oldest unpublished row has waited",
                () -> memtable.streams().stream()
                                .mapToLong(StreamBuffer::waitedNanos)
                                .max()
                                .orElse(0)
                        / 1e9);
        metrics.counter("publication_failures", "Flushes that failed and will be tried again", flusher::failures);
    }

    /** Stops as a crash would: nothing more is published, and the WAL stays for the next start. */
    public void abandon() {
        stopWriting();
        heartbeat.close();
    }

    private void stopWriting() {
        sampling.close();
        parsers.close();
        committer.close();
        flusher.close();
        tidying.close();
        wal.close();
    }

    /** Publishes everything and removes the WAL. If that fails, the WAL stays for the next start. */
    @Override
    public void close() throws IOException {
        try (heartbeat) {
            refusals.storeWaiting();
            stopWriting();
            registrations.heartbeat();
            flush();
        }
        registrations.clearAll();
        wal.delete();
    }
}
