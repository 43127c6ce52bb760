package io.o2lake.compactor.crash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.LakeRow;
import io.o2lake.catalog.LakeSettings;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamRecord;
import io.o2lake.format.column.ColumnType;
import io.o2lake.ingester.WatchedFiles;
import io.o2lake.lake.Periodic;
import io.o2lake.lake.recovery.Descriptions;
import io.o2lake.lake.recovery.Recovery;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TestRecovery extends RecoveryFixture {
    @Test
    void aWholeFlushThatWasNeverPublishedYieldsToItsRetry() throws Exception {
        send(0, 1);
        send(1, 2);
        stopAt(Step.PUBLICATION, lake::flush);
        send(0, 3);
        lake.flush();
        assertThat(objects()).hasSize(8);
        assertThat(recover()).isEqualTo(new Recovery.Outcome(1, 2, 3, List.of()));
        assertSettlesOn(1, 2, 3);
        assertThat(objects()).hasSize(4);
    }

    @Test
    void aWholeFlushWithNoRetryCountsAndItsWalDoesNotRepeatIt() throws Exception {
        send(0, 1);
        stopAt(Step.PUBLICATION, lake::flush);
        send(0, 2);
        assertThat(recover().records()).isOne();
        assertSettlesOn(1, 2);
    }

    @Test
    void aFlushThatIsDeletedInPartIsNotTakenForWhole() throws Exception {
        send(0, 1);
        send(1, 2);
        stopAt(Step.PUBLICATION, lake::flush);
        AtomicInteger deleted = new AtomicInteger();
        files.before = change -> {
            if (change.is(WatchedFiles.Action.DELETE, ".parquet") && deleted.incrementAndGet() == 2) {
                throw new IOException("Input/output error");
            }
        };
        assertThatThrownBy(() -> Lakes.purge(lake)).isInstanceOf(IOException.class);
        recover();
        assertSettlesOn(1, 2);
    }

    @Test
    void aPartialFlushYieldsToItsRetry() throws Exception {
        flushInPart();
        lake.flush();
        publish(0, 3);
        assertThat(recover().records()).isEqualTo(3);
        assertSettlesOn(1, 2, 3);
    }

    @Test
    void aPartialFlushWithNoRetryIsLeftToItsWal() throws Exception {
        flushInPart();
        Recovery.Outcome outcome = recover();
        assertThat(outcome.records()).isZero();
        assertThat(outcome.notes()).singleElement().asString().contains("its flush was never completed");
        assertSettlesOn(1, 2);
        publish(0, 3);
        recover();
        assertSettlesOn(1, 2, 3);
    }

    private void flushInPart() {
        send(0, 1);
        send(1, 2);
        AtomicInteger created = new AtomicInteger();
        files.before = change -> {
            if (change.is(WatchedFiles.Action.CREATE, ".parquet") && created.incrementAndGet() == 2) {
                throw new IOException("Input/output error");
            }
        };
        assertThatThrownBy(lake::flush).isInstanceOf(IOException.class);
    }

    @Test
    void aFlushWhosePagesNeverReachedTheDiskIsLeftToItsWal() throws Exception {
        send(0, 1);
        loseAPageAtTheFirstSync(lake::flush);
        recover();
        assertSettlesOn(1);
    }

    @Test
    void aMergeWhosePagesNeverReachedTheDiskYieldsToItsInputs() throws Exception {
        publish(0, 1, 2);
        loseAPageAtTheFirstSync(() -> Lakes.compact(lake));
        recover();
        assertSettlesOn(1, 2);
    }

    /** A power cut may keep a file's later blocks and not its earlier ones. */
    private void loseAPageAtTheFirstSync(Periodic.Task work) {
        files.before = change -> {
            if (change.is(WatchedFiles.Action.SYNC, ".parquet")) {
                byte[] bytes = Files.readAllBytes(change.path());
                Arrays.fill(bytes, 4, 64, (byte) 0);
                Files.write(change.path(), bytes);
                throw new IOException("The power is cut");
            }
        };
        assertThatThrownBy(work::run).hasMessageContaining("The power is cut");
        files.before = WatchedFiles.Watcher.NONE;
    }

    @Test
    void aMergeThatWasNeverSwappedYieldsToALaterOne() throws Exception {
        publish(0, 1, 2);
        stopAt(Step.SWAP, () -> Lakes.compact(lake));
        publish(0, 3);
        Lakes.compact(lake);
        assertThat(objects()).hasSize(10);
        assertThat(recover()).isEqualTo(new Recovery.Outcome(1, 1, 3, List.of()));
        assertSettlesOn(1, 2, 3);
        assertThat(objects()).hasSize(2);
    }

    @Test
    void aMergeThatWasNeverSwappedStandsInForItsInputs() throws Exception {
        publish(0, 1, 2);
        stopAt(Step.SWAP, () -> Lakes.compact(lake));
        publish(0, 3);
        assertThat(recover()).isEqualTo(new Recovery.Outcome(1, 2, 3, List.of()));
        assertSettlesOn(1, 2, 3);
    }

    @Test
    void replacedFilesInTheirGraceAreNotCounted() throws Exception {
        publish(0, 1, 2);
        Lakes.compact(lake);
        publish(0, 3);
        Lakes.compact(lake);
        assertThat(objects()).hasSize(10);
        assertThat(recover()).isEqualTo(new Recovery.Outcome(1, 1, 3, List.of()));
        assertSettlesOn(1, 2, 3);
        assertThat(objects()).hasSize(2);
    }

    @Test
    void expiredFilesAndWhatTheyReplacedStayGone() throws Exception {
        publish(OLD, 1, 2);
        Lakes.compact(lake);
        publish(OLD + 1, 3);
        publish(0, 4);
        expireOldRows();
        assertThat(objects())
                .filteredOn(key -> key.endsWith(FileKey.MARKER_SUFFIX))
                .hasSize(2);
        assertThat(recover().records()).isOne();
        assertSettlesOn(4);
        assertThat(objects()).hasSize(2);
    }

    @Test
    void aDeletedStreamStaysDeletedBesideANewOneOfItsName() throws Exception {
        publish(0, 1);
        send(0, 2);
        lake.delete(streamId());
        publish(0, 3);
        send(0, 4);
        long id = streamId();
        assertThat(recover()).isEqualTo(new Recovery.Outcome(1, 1, 1, List.of()));
        assertThat(streamId()).isEqualTo(id);
        assertSettlesOn(3, 4);
        assertThat(objects()).hasSize(2);
    }

    @Test
    void aDeletionThatTheStoreNeverHeardOfLeavesTheNameToTheNewStream() throws Exception {
        publish(0, 1);
        long old = streamId();
        lake.lake().catalog().streams().delete(old);
        publish(0, 2);
        assertThat(recover().notes()).singleElement().asString().contains("is now default.s_" + old);
        assertSettlesOn(2);
        assertThat(lake.column("s_" + old, "n")).containsExactly("1");
    }

    @Test
    void aStreamThatOnlyAWalKnowsIsPublishedThoughItsNameIsTaken() throws Exception {
        send(0, 1);
        long id = streamId();
        recover();
        lake.lake().catalog().streams().findOrCreate(new StreamName("default", "s"));
        assertSettlesOn();
        assertThat(lake.column("s_" + id, "n")).containsExactly("1");
    }

    @Test
    void settingsAndEmptyStreamsComeBack() throws Exception {
        Lakes.configure(lake, "empty", settings -> settings.withRetentionDays(7));
        Lakes.configure(lake, "s", Lakes.partitionedBy("n"));
        publish(0, 1);
        lake.ingest("other_org", "t", "{\"n\":1}");
        Catalog before = lake.lake().catalog();
        before.lake().setDefaultRetention(99);
        before.lake().setMaxBytes(1L << 40);
        new Descriptions(lake.lake()).catchUp();
        List<StreamRecord> streams = before.streams().records();
        LakeSettings settings = before.lake().settings();
        List<LakeFile> listed = lake.files("s");

        assertThat(recover().streams()).isEqualTo(3);

        Catalog after = lake.lake().catalog();
        assertThat(after.streams().records())
                .usingRecursiveComparison()
                .ignoringFields("schema.version")
                .isEqualTo(streams);
        assertThat(after.lake().settings())
                .usingRecursiveComparison()
                .ignoringFields("version")
                .isEqualTo(settings);
        assertThat(lake.files("s")).isEqualTo(listed);
    }

    @Test
    void wideIntegersAreKnownFromTheFilesAlone() throws Exception {
        long wide = (1L << 53) + 1;
        publish(0, 1, wide);
        recover();
        assertThat(lake.snapshot("s").schema().type("n")).isEqualTo(ColumnType.WIDE_BIGINT);
        lake.start();
        send(0, 1.5);
        assertRows(1, wide, 1.5);
    }

    @Test
    void columnsWidenOverFilesAndWalAlike() throws Exception {
        publish(0, 12, 1.5);
        send(0, "\"text\"");
        recover();
        assertThat(lake.snapshot("s").schema().type("n")).isEqualTo(ColumnType.DOUBLE);
        assertSettlesOn(12, 1.5, "text");
    }

    @Test
    void aMissingSidecarIsRebuilt() throws Exception {
        Files.delete(lake.path(publish(0, 1).sidecarKey()));
        assertThat(recover().records()).isOne();
        assertSettlesOn(1);
    }

    @Test
    void anUnreadableFileIsNamedAndLeftAlone() throws Exception {
        String cut = publish(0, 1).dataKey();
        String emptied = publish(0, 2).dataKey();
        publish(0, 3);
        cutOff(cut);
        rewrite(emptied, _ -> new byte[0]);
        assertThat(recover().notes())
                .hasSize(2)
                .anyMatch(note -> note.startsWith(cut + " cannot be read"))
                .anyMatch(note -> note.startsWith(emptied + " cannot be read"));
        assertSettlesOn(3);
        assertThat(objects()).contains(cut, emptied);
    }

    @Test
    void anUnreadableMergeYieldsToItsInputs() throws Exception {
        publish(0, 1, 2);
        Lakes.compact(lake);
        cutOff(lake.files("s").getFirst().key().dataKey());
        recover();
        assertSettlesOn(1, 2);
    }

    @Test
    void aDescriptionThatIsDamagedOrTooNewStopsTheRecovery() throws Exception {
        Lakes.configure(lake, "s", settings -> settings.withRetentionDays(7));
        String key = lake.store().list("meta/streams").firstKey();
        rewrite(
                key,
                bytes -> new String(bytes, UTF_8)
                        .replace("\"format\":1", "\"format\":2")
                        .getBytes(UTF_8));
        assertThatThrownBy(this::recover).hasMessageContainingAll(key, "upgrade");
        cutOff(key);
        assertThatThrownBy(this::recover).hasMessageContaining(key + " is damaged");
        rewrite(key, _ -> new byte[0]);
        assertThatThrownBy(this::recover).hasMessageContaining(key + " is damaged");
        assertThat(lake.lake().catalog().lake().state()).isEqualTo(LakeRow.State.NEW);
    }

    @Test
    void aCatalogInUseAndAnEmptyStoreAreRefused() throws Exception {
        assertThatThrownBy(() -> Recovery.run(lake.lake())).hasMessageContaining("in use by a lake");
        loseCatalog();
        assertThatThrownBy(() -> Recovery.run(
                        Lakes.unstarted(folder.resolve("elsewhere"), catalog).lake()))
                .hasMessageContaining("holds no lake");
    }
}
