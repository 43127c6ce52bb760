package io.o2lake.ingester;

import static io.o2lake.ingester.WatchedFiles.Action.DELETE;
import static io.o2lake.ingester.WatchedFiles.Action.SYNC;
import static io.o2lake.ingester.WatchedFiles.Action.TRUNCATE;
import static io.o2lake.ingester.WatchedFiles.Action.WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import io.airlift.slice.Slices;
import io.o2lake.catalog.StreamName;
import io.o2lake.http.UnknownOutcomeException;
import io.o2lake.ingester.wal.WalEntry;
import io.o2lake.ingester.wal.WalReader;
import io.o2lake.lake.Periodic;
import io.o2lake.testing.Eventually;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TestWal extends IngesterFixture {
    @Test
    void aTornTailCostsOnlyItsOwnRequest() throws IOException {
        send(1);
        int first = (int) Files.size(segment());
        send(2);
        lake.crash();
        byte[] whole = Files.readAllBytes(segment());
        for (int length = 0; length < whole.length; length += length < 24 || Math.abs(length - first) < 16 ? 1 : 7) {
            Files.write(segment(), Arrays.copyOf(whole, length));
            List<WalEntry> entries = new ArrayList<>();
            assertThat(new WalReader(wal()).read(entries::add)).isEmpty();
            assertThat(entries).hasSize(length < first ? 0 : 1);
        }
        lake.restart();
        assertRows(1);
        assertThat(folder.resolve("wal-damaged")).doesNotExist();
    }

    @Test
    void aTornRequestOfSeveralBatchesIsGoneWhole() throws IOException {
        send(1);
        lake.ingest("s", "{\"n\":2}\n".repeat(20_000));
        lake.crash();
        byte[] whole = Files.readAllBytes(segment());
        Files.write(segment(), Arrays.copyOf(whole, whole.length - 1));
        lake.restart();
        assertRows(1);
    }

    @Test
    void zerosAtTheEndAreNoDamage() throws IOException {
        send(1, 2);
        lake.crash();
        Files.write(segment(), new byte[4096], StandardOpenOption.APPEND);
        lake.restart();
        assertRows(1, 2);
        assertThat(folder.resolve("wal-damaged")).doesNotExist();
    }

    @Test
    void aChangeToAFramesHeaderOrPayloadIsDamage() throws IOException {
        send(1, 2);
        lake.crash();
        byte[] whole = Files.readAllBytes(segment());
        for (int offset = 8; offset < whole.length; offset += offset % (whole.length / 2) < 24 ? 1 : 7) {
            byte[] changed = whole.clone();
            changed[offset] ^= 0x10;
            Files.write(segment(), changed);
            List<WalEntry> entries = new ArrayList<>();
            assertThat(new WalReader(wal()).read(entries::add))
                    .as("byte %s", offset)
                    .hasSize(1);
            assertThat(entries).hasSize(1);
        }
    }

    @Test
    void damageInTheMiddleIsSetAsideAndReported() throws IOException {
        send(1, 2, 3);
        lake.crash();
        Path segment = segment();
        byte[] bytes = Files.readAllBytes(segment);
        bytes[bytes.length / 2] ^= 1;
        Files.write(segment, bytes);

        List<String> logged = logOf(lake::restart);

        assertRows(1, 3);
        assertThat(segment.getParent()).doesNotExist();
        Path aside = Iterables.getOnlyElement(MoreFiles.listFiles(folder.resolve("wal-damaged")))
                .resolve(segment.getParent().getFileName());
        assertThat(Files.readAllBytes(aside.resolve(segment.getFileName()))).isEqualTo(bytes);
        assertThat(logged)
                .anyMatch(line -> line.contains(segment + " are damaged"))
                .anyMatch(line -> line.contains("is kept in " + aside));
        crashAndRestart();
        assertRows(1, 3);
    }

    private static List<String> logOf(Periodic.Task task) throws IOException {
        List<String> lines = new CopyOnWriteArrayList<>();
        java.util.logging.Logger logger = java.util.logging.Logger.getLogger("io.o2lake.ingester");
        Handler handler = new java.util.logging.StreamHandler() {
            @Override
            public synchronized void publish(LogRecord line) {
                lines.add(line.getMessage());
            }
        };
        logger.addHandler(handler);
        try {
            task.run();
        } finally {
            logger.removeHandler(handler);
        }
        return lines;
    }

    @Test
    void aNewerFormatIsRefusedUntouched() throws IOException {
        send(1);
        lake.crash();
        byte[] bytes = Files.readAllBytes(segment());
        bytes[4]++;
        Files.write(segment(), bytes);
        assertThatThrownBy(lake::restart).hasMessageContainingAll("format version 2", "upgrade");
        assertThat(Files.readAllBytes(segment())).isEqualTo(bytes);
        assertThat(publishedRows()).isZero();
        assertThat(wals().unfinished()).hasSize(1);
    }

    @Test
    void requestsThatWaitShareOneSyncAndNoneIsAnsweredBeforeIt() throws Exception {
        send(0);
        Semaphore arrived = new Semaphore(0);
        CompletableFuture<Boolean> diskDone = new CompletableFuture<>();
        files.before = change -> {
            if (change.is(SYNC, ".wal")) {
                arrived.release();
                diskDone.join();
            }
        };
        List<CompletableFuture<Intake.Result>> replies = new ArrayList<>();
        try {
            replies.add(submit(1));
            assertThat(arrived.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
            IntStream.rangeClosed(2, 20).forEach(number -> replies.add(submit(number)));
            assertThat(replies).noneMatch(CompletableFuture::isDone);
            assertRows(0);
        } finally {
            diskDone.complete(true);
        }
        replies.forEach(CompletableFuture::join);
        assertThat(arrived.availablePermits()).isOne();
        crashAndRestart();
        assertRows(IntStream.rangeClosed(0, 20).toArray());
    }

    /** Returns once the request waits for the WAL. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private CompletableFuture<Intake.Result> submit(int number) {
        byte[] body = ("{\"n\":" + number + "}").getBytes(UTF_8);
        return lake.ingester()
                .submit(intake -> CompletableFuture.completedFuture(intake.ingestJson(
                        new StreamName("default", "s"),
                        Slices.wrappedBuffer(body),
                        lake.ingester().newAccount())))
                .join();
    }

    @Test
    void aRequestWhoseWriteOrSyncFailedNeverTurnsUp() throws IOException {
        send(1);
        failInWal(WRITE);
        assertUnavailable(() -> send(2), "Cannot write the WAL");
        AtomicBoolean failed = new AtomicBoolean();
        files.before = change -> {
            if (change.is(SYNC, ".wal") && !failed.getAndSet(true)) {
                throw new IOException("Input/output error");
            }
        };
        assertUnavailable(() -> send(3), "Cannot write the WAL");
        send(4);
        crashAndRestart();
        assertRows(1, 4);
        assertThat(folder.resolve("wal-damaged")).doesNotExist();
    }

    @Test
    void aWriteThatCannotBeUndoneHasNoAnswer() throws IOException {
        send(1);
        failInWal(SYNC, TRUNCATE);
        assertThatThrownBy(() -> send(2)).isInstanceOf(UnknownOutcomeException.class);
        failInWal();
        send(3);
        assertRows(1, 3);
        crashAndRestart();
        assertRows(1, 2, 3);
    }

    /** A segment that came back after a power cut could revive expired rows in a rebuilt catalog. */
    @Test
    void theRemovalOfASegmentIsSynced() throws IOException {
        List<WatchedFiles.Change> changes = new CopyOnWriteArrayList<>();
        files.after = changes::add;
        send(1);
        lake.flush();
        assertThat(changes.getLast().is(SYNC, lake.ingester().walId())).isTrue();
        send(2);
        changes.clear();
        crashAndRestart();
        assertThat(changes.stream()
                        .dropWhile(change -> !change.is(DELETE, ".wal"))
                        .takeWhile(change -> change.action() != WatchedFiles.Action.CREATE_FOLDER))
                .anyMatch(change -> change.is(SYNC, lake.walRoot().toString()));
    }

    @Test
    void foldersThatAFailedStartLeftUnsyncedAreSyncedByTheNext() throws IOException {
        Set<String> synced = ConcurrentHashMap.newKeySet();
        files.after = change -> synced.add(change.action() + " " + change.path());
        crashAndRestart();
        assertThat(synced).contains("SYNC " + lake.walRoot(), "SYNC " + folder.resolve("wal"), "SYNC " + folder);
    }

    @Test
    void aSegmentThatCouldNotBeRemovedGoesLater() throws Exception {
        restartWithShortLease();
        send(1);
        failInWal(DELETE);
        assertThatThrownBy(lake::flush).isInstanceOf(IOException.class);
        failInWal();
        Eventually.succeeds(() -> assertThat(MoreFiles.listFiles(wal())).isEmpty());
        assertRows(1);
    }

    @Test
    void aStreamWhoseOnlyRequestWasRefusedDoesNotStayRegistered() throws Exception {
        restartWithShortLease();
        failInWal(WRITE);
        assertUnavailable(() -> send(1), "Cannot write the WAL");
        Eventually.succeeds(() -> assertThat(wals().unfinished()).isEmpty());
    }
}
