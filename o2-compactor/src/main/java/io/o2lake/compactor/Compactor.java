package io.o2lake.compactor;

import com.google.common.util.concurrent.Uninterruptibles;
import com.linecorp.armeria.common.HttpMethod;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.MergeJob;
import io.o2lake.catalog.MergeJobs;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.access.Right;
import io.o2lake.compactor.merge.HourRules;
import io.o2lake.compactor.merge.Merge;
import io.o2lake.compactor.merge.MergePolicy;
import io.o2lake.compactor.merge.SamplePlan;
import io.o2lake.compactor.traces.TraceIndexer;
import io.o2lake.http.Guard;
import io.o2lake.http.Metrics;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import io.o2lake.lake.Lake;
import io.o2lake.lake.Periodic;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Claims merge jobs, indexes trace ids and cleans up, each on a thread of its own. Safe for many threads, and for many processes. */
public final class Compactor implements AutoCloseable {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private static final int INTERVALS_AN_INDEXING = 6;

    private final Lake lake;
    private final CompactorConfig config;
    private final MergeJobs jobs;
    private final MergePolicy policy;
    private final Cleaner cleaner;
    private final SampleSweeper sweeper;
    private final TraceIndexer traceIndexer;
    private final List<Periodic> tasks;
    // One merge at a time bounds the memory. It is fair so that /node/compact gets its turn.
    private final Lock merging = new ReentrantLock(true);
    private final LongAdder merges = new LongAdder();
    private final LongAdder mergedBytes = new LongAdder();
    private final LongAdder failures = new LongAdder();
    private volatile @Nullable MergeJob current;
    private volatile boolean stopping;

    public Compactor(Lake lake, CompactorConfig config) {
        this.lake = lake;
        this.config = config;
        this.jobs = lake.catalog().jobs();
        this.policy = new MergePolicy(config.getTargetSize().toBytes());
        this.cleaner = new Cleaner(lake, config, () -> stopping);
        this.sweeper = new SampleSweeper(lake.catalog(), config);
        this.traceIndexer = new TraceIndexer(lake, config.getUploadTimeout().toJavaTime(), () -> stopping);
        Duration interval = config.getInterval().toJavaTime();
        this.tasks = List.of(
                new Periodic("merge", interval, this::mergeDue),
                new Periodic("clean-up", interval, cleaner::run),
                new Periodic("sample-rules", interval, sweeper::run),
                new Periodic("trace-index", interval.multipliedBy(INTERVALS_AN_INDEXING), traceIndexer::indexDue),
                new Periodic("merge-lease", lake.renewalInterval(), this::renewLease));
    }

    public void register(Routes routes) {
        routes.addBlocking(HttpMethod.PUT, "/node/compact", Guard.needing(Right.OPERATE), (_, _) -> {
            compactAll();
            return Replies.ok("All merging that was due is done");
        });
        Metrics metrics = routes.metrics();
        metrics.gauge(
                "compaction_backlog_hours",
                "Hours of streams that wait for a compactor to look at them",
                jobs::dueCount);
        metrics.counter("compaction_merges", "Merges published", merges::sum);
        metrics.counter("compaction_input_bytes", "Size of the files that those replaced", mergedBytes::sum);
        metrics.counter("compaction_failures", "Jobs that failed and will be tried again", failures::sum);
        metrics.gauge(
                "trace_index_bytes",
                "Size of the indexes of trace ids",
                lake.catalog().traceIndexes()::bytes);
        metrics.counter(
                "retention_expired_files", "Files removed by age or by the cap on size", cleaner.expiredFiles::sum);
        metrics.counter("cleanup_deleted_files", "Removed files deleted from the store", cleaner.deletedFiles::sum);
    }

    /** Does the jobs that are due. A job that fails is put off, so the next call gets to the others. */
    public void mergeDue() throws IOException {
        while (!stopping && runNext(() -> jobs.claimDue(lake.leaseDuration()))) {}
    }

    /** Returns once every hour that has files now is merged whole, by this compactor or another, and indexed; and cleans up. */
    public void compactAll() throws IOException {
        cleaner.run();
        sweeper.run();
        jobs.forceAll();
        while (true) {
            if (stopping) {
                throw new InterruptedIOException("the compactor is stopping");
            }
            if (!runNext(() -> jobs.claimForced(lake.leaseDuration()))) {
                if (jobs.forcedCount() == 0) {
                    break;
                }
                Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
            }
        }
        cleaner.run();
        traceIndexer.indexAll();
    }

    public void cleanUp() throws IOException {
        cleaner.run();
    }

    private boolean runNext(Supplier<Optional<MergeJob>> claim) throws IOException {
        merging.lock();
        try {
            MergeJob job = claim.get().orElse(null);
            if (job == null) {
                return false;
            }
            current = job;
            try {
                run(job);
            } catch (IOException | RuntimeException e) {
                failures.increment();
                jobs.retryLater(job, config.getInterval().toJavaTime());
                throw e;
            }
            return true;
        } finally {
            current = null;
            merging.unlock();
        }
    }

    private void run(MergeJob job) throws IOException {
        Duration quietTime = config.getQuietTime().toJavaTime();
        boolean whole = job.forced() > 0 || job.quietMicros() >= TimeUnit.MICROSECONDS.convert(quietTime);

        StreamName stream = lake.catalog()
                .streams()
                .find(job.streamId())
                .orElseThrow()
                .schema()
                .name();
        Merge merge = new Merge(lake, job, () -> stopping);
        if (stream.holdsSamples()) {
            mergeSamples(merge, job, stream.org(), whole);
        } else {
            for (List<List<FileList.Entry>> planned = plan(job, whole);
                    !planned.isEmpty();
                    planned = plan(job, whole)) {
                for (List<FileList.Entry> inputs : planned) {
                    count(merge.run(inputs), inputs);
                }
            }
        }
        if (whole) {
            jobs.complete(job);
        } else {
            jobs.awaitQuiet(job, quietTime);
        }
    }

    private void mergeSamples(Merge merge, MergeJob job, String org, boolean whole) throws IOException {
        while (true) {
            HourRules rules = HourRules.read(lake.catalog(), org, config).apply(job.hour());
            Optional<SamplePlan> plan = SamplePlan.next(lake, job, policy, whole, rules);
            if (plan.isEmpty()) {
                return;
            }
            count(merge.run(plan.get()), plan.get().inputs());
        }
    }

    private void count(Merge.Outcome outcome, List<FileList.Entry> inputs) throws IOException {
        if (outcome == Merge.Outcome.LEASE_LOST) {
            throw new IOException(
                    "a merge was refused: another compactor or a DELETE has its hour, or its upload timed out");
        }
        if (outcome == Merge.Outcome.SWAPPED) {
            merges.increment();
            inputs.forEach(input -> mergedBytes.add(input.file().storedBytes()));
        }
    }

    private List<List<FileList.Entry>> plan(MergeJob job, boolean whole) {
        return policy.choose(lake.catalog().files().mergeable(job), whole);
    }

    private void renewLease() {
        MergeJob job = current;
        if (job != null) {
            jobs.renew(job, lake.leaseDuration());
        }
    }

    /** A merge that is under way stops after its current row group. */
    @Override
    public void close() {
        stopping = true;
        tasks.forEach(Periodic::close);
    }
}
