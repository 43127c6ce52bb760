package io.o2lake.compactor.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.StreamName;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.ingester.TestingLake;
import io.o2lake.lake.recovery.Descriptions;
import io.o2lake.lake.recovery.Recovery;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class TestRestore extends RecoveryFixture {
    @Test
    void aBackupCatchesUpWithAllThatCameAfterIt() throws Exception {
        lake.ingest("doomed", "{\"n\":0}");
        publish(0, 1, 2);
        publish(OLD, 3);
        send(0, 4);
        String secret = lake.lake().catalog().lake().secret();
        byte[] backup = Lakes.backUp(lake);

        lake.flush();
        Lakes.compact(lake);
        expireOldRows();
        lake.delete(lake.snapshot("doomed").schema().id());
        Lakes.configure(lake, "s", Lakes.partitionedBy("log"));
        lake.lake().catalog().lake().setDefaultRetention(99);
        Lakes.purge(lake);
        publish(1, 5.5);
        lake.ingest("later", "{\"n\":0}");
        send(0, 6);
        StreamSettings settings = lake.snapshot("s").schema().settings();

        assertThat(restore(backup)).isEqualTo(new Recovery.Outcome(1, 2, 4, List.of()));

        assertSettlesOn(1, 2, 4, 5.5, 6);
        Catalog restored = lake.lake().catalog();
        assertThat(restored.streams().names("default")).map(StreamName::name).containsExactly("later", "s");
        assertThat(lake.snapshot("s").schema().settings()).isEqualTo(settings);
        assertThat(restored.lake().settings().retentionDays()).isEqualTo(99);
        assertThat(restored.lake().secret()).isEqualTo(secret);
    }

    @Test
    void whatOnlyTheBackupKnowsIsKept() throws Exception {
        publish(0, 1);
        lake.lake().catalog().lake().setDefaultRetention(99);
        lake.lake().catalog().streams().delete(streamId());
        assertThat(restore(Lakes.backUp(lake)).streams()).isZero();
        assertThat(lake.lake().catalog().lake().settings().retentionDays()).isEqualTo(99);
        assertThat(recover().streams()).isZero();
    }

    @Test
    void aDamagedFileStaysListedAndSoDoesTheRestOfItsFlush() throws Exception {
        send(1, 1);
        send(0, 2);
        lake.flush();
        String last = lake.files("s").getFirst().key().dataKey();
        byte[] sound = Files.readAllBytes(lake.path(last));
        cutOff(last);
        assertThat(restore(Lakes.backUp(lake)).notes())
                .containsExactly(last + " is damaged: queries that need it will fail");
        assertThatThrownBy(() -> lake.column("s", "n")).hasMessageContaining(last);
        rewrite(last, _ -> sound);
        assertSettlesOn(1, 2);
    }

    @Test
    void aDamagedFileThatHasExpiredSinceIsNotListed() throws Exception {
        FileKey old = publish(OLD, 1);
        publish(0, 2);
        byte[] backup = Lakes.backUp(lake);
        expireOldRows();
        cutOff(old.dataKey());
        restore(backup);
        assertSettlesOn(2);
    }

    @Test
    void aDamagedMergeYieldsToItsInputs() throws Exception {
        publish(0, 1, 2);
        Lakes.compact(lake);
        cutOff(lake.files("s").getFirst().key().dataKey());
        assertThat(restore(Lakes.backUp(lake)).records()).isEqualTo(2);
        assertSettlesOn(1, 2);
    }

    @Test
    void aDamagedMergeIsNotListedBesideSomeOfItsInputs() throws Exception {
        FileKey input = publish(0, 1, 2);
        Lakes.compact(lake);
        List<LakeFile> merged = lake.files("s");
        cutOff(merged.getFirst().key().dataKey());
        Files.delete(lake.path(input.dataKey()));
        restore(Lakes.backUp(lake));
        assertThat(lake.files("s")).isEqualTo(merged);
    }

    @Test
    void aBackupOfAnotherLakeIsRefusedAndNothingStartsOnIt() throws Exception {
        publish(0, 1);
        byte[] own = Lakes.backUp(lake);
        loseCatalog();
        TestingLake other = Lakes.unstarted(folder.resolve("other"), catalog);
        new Descriptions(other.lake()).attach();
        byte[] foreign = Lakes.backUp(other);

        assertThatThrownBy(() -> restore(foreign)).hasMessageContaining("holds another catalog's lake");
        assertThatThrownBy(lake::start).hasMessageContaining("A restore into this catalog has not finished");
        Lakes.restore(lake, own);
        assertSettlesOn(1);
    }

    @Test
    void aCatalogStartsOnlyOnItsOwnStore() throws Exception {
        publish(0, 1);
        Descriptions elsewhere = new Descriptions(
                Lakes.unstarted(folder.resolve("elsewhere"), catalog).lake());
        assertThatThrownBy(elsewhere::attach).hasMessageContaining("does not hold this catalog's lake");

        loseCatalog();
        assertThatThrownBy(lake::start).hasMessageContainingAll("The catalog is new", "./o2 recover");
        elsewhere.attach();
        assertThatThrownBy(lake::start).hasMessageContaining("does not hold this catalog's lake");

        loseCatalog();
        lake.store().delete(lake.store().list("meta").keySet());
        assertThatThrownBy(lake::start).hasMessageContaining("The catalog is new");
        recover();
        assertSettlesOn(1);
    }
}
