package io.o2lake.catalog;

import static io.o2lake.catalog.TestingCatalog.LONG;
import static io.o2lake.catalog.TestingCatalog.file;
import static io.o2lake.catalog.TestingCatalog.keys;
import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.testing.Concurrently;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A deadlock, or a wait for SQLite's lock that times out, fails these with a {@link CatalogException}. */
class TestConcurrentUse extends OnBothDatabases {
    private static final int WRITERS = 3;
    private static final int FLUSHES = 40;

    private final AtomicLong keptRows = new AtomicLong();
    private final AtomicInteger swaps = new AtomicInteger();

    @Test
    void everyStepAtOnceKeepsEachRowOnce() throws Exception {
        lake.setRetention(app, 5);
        long recent = lake.daysAgo(1);
        CountDownLatch writing = new CountDownLatch(WRITERS);
        List<Runnable> chores = List.of(
                this::merge,
                this::merge,
                this::cleanUp,
                this::cleanUp,
                catalog.jobs()::forceAll,
                this::recreate,
                this::read);
        Concurrently.run(WRITERS + chores.size(), thread -> {
            if (thread < WRITERS) {
                try {
                    write(new Random(thread), recent);
                } finally {
                    writing.countDown();
                }
            } else {
                do {
                    chores.get(thread - WRITERS).run();
                } while (!writing.await(5, TimeUnit.MILLISECONDS));
            }
            return thread;
        });

        merge();
        cleanUp();
        assertThat(rows(lake.files(app))).isPositive().isEqualTo(keptRows.get());
        assertThat(swaps).hasPositiveValue();
    }

    /** Each flush has three files that stay and one that expires, and its rows are counted by its watermark. */
    private void write(Random random, long recent) {
        Lease lease = lake.lease(app);
        for (long through = 0, flush = 0; flush < FLUSHES; flush++) {
            List<LakeFile> files = new ArrayList<>(List.of(file(app, recent - 9 * Removals.DAY_MICROS)));
            random.ints(3, 0, 3).forEach(hour -> files.add(file(app, recent + hour * FileKey.HOUR_MICROS)));
            Collections.shuffle(files, random);
            WalRange range = new WalRange(lease.walId(), through, through + 3);
            assertThat(catalog.publications().stage(app.id(), lease, range, keys(files)))
                    .isPresent();
            if (catalog.publications().publish(app.id(), lease, range, files)) {
                through += 3;
                keptRows.addAndGet(3);
            } else {
                catalog.publications().abandon(keys(files));
            }
        }
    }

    private void merge() {
        catalog.jobs().claimDue(Duration.ofMillis(20)).ifPresent(job -> {
            StreamSchema stream =
                    catalog.streams().find(job.streamId()).orElseThrow().schema();
            List<LakeFile> inputs = catalog.files().mergeable(job).stream()
                    .map(FileList.Entry::file)
                    .toList();
            if (!inputs.isEmpty()) {
                long micros = inputs.getFirst().maxMicros();
                catalog.files().report(stream.id(), inputs.getFirst(), FileHealth.BAD_SIDECAR);
                swaps.addAndGet(lake.swap(job, inputs, file(stream, micros, micros, rows(inputs))) ? 1 : 0);
            }
            catalog.jobs().complete(job);
        });
    }

    private void cleanUp() {
        Removals removals = catalog.removals();
        removals.expireByAge();
        removals.markAll(removals.unmarked(50));
        removals.purge(removals.due(Duration.ZERO, 50));
        catalog.publications().forget(catalog.publications().claimAbandoned(Duration.ofMillis(300), 50));
    }

    private void recreate() {
        StreamSchema brief = lake.stream("brief");
        Lease lease = lake.lease(brief);
        List<LakeFile> files = List.of(file(brief, 1), file(brief, FileKey.HOUR_MICROS));
        WalRange range = new WalRange(lease.walId(), 0, 2);
        catalog.publications().stage(brief.id(), lease, range, keys(files));
        catalog.publications().publish(brief.id(), lease, range, files);
        catalog.streams().delete(brief.id());
    }

    private void read() {
        Snapshot snapshot = lake.snapshot(app);
        try {
            assertThat(rows(catalog.files().list(app, snapshot.filesVersion(), lake.daysAgo(5), Long.MAX_VALUE)))
                    .isEqualTo(snapshot.watermarks().stream()
                            .mapToLong(Watermark::publishedThrough)
                            .sum());
        } catch (SnapshotExpiredException _) {
            // With no grace, that is the only other right answer.
        }
    }

    @Test
    void aFlushIsEitherPublishedOrClaimedWhole() throws Exception {
        for (int round = 0; round < 8; round++) {
            Lease lease = lake.lease(app);
            List<LakeFile> files = Stream.generate(() -> file(app, 1)).limit(40).toList();
            WalRange range = new WalRange(lease.walId(), 0, 1);
            catalog.publications().stage(app.id(), lease, range, keys(files));
            lake.ageUploads();
            List<Integer> taken = Concurrently.run(
                    2,
                    thread -> thread == 0
                            ? catalog.publications().publish(app.id(), lease, range, files) ? 40 : 0
                            : claimAndForget());
            assertThat(taken).containsExactlyInAnyOrder(0, 40);
        }
    }

    private int claimAndForget() {
        List<FileKey> claimed = catalog.publications().claimAbandoned(LONG, 100);
        catalog.publications().forget(claimed);
        return claimed.size();
    }

    private static long rows(List<LakeFile> files) {
        return files.stream().mapToLong(LakeFile::records).sum();
    }
}
