package io.o2lake.compactor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.o2lake.catalog.FileHealth;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.MergeJob;
import io.o2lake.compactor.merge.Merge;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Filter;
import io.o2lake.lake.scan.Scan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TestMergeFaults extends CompactedLake {
    enum Damage {
        MISSING,
        CUT_OFF,
        BAD_START,
        BAD_END;

        void inflict(Path file) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            switch (this) {
                case MISSING -> Files.delete(file);
                case CUT_OFF -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
                case BAD_START, BAD_END -> {
                    int start = this == BAD_START ? 4 : bytes.length - 50;
                    Arrays.fill(bytes, start, start + 30, (byte) 0x55);
                    Files.write(file, bytes);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedInputIsLeftOutAndStillFailsQueriesByName(Damage damage) throws Exception {
        flush(pastHour, 3);
        LakeFile damaged = lake.files(APP).get(1);
        damage.inflict(lake.path(damaged.key().dataKey()));
        compactor.compactAll();

        assertThat(rowsByFile()).containsExactly(10L, 20L);
        assertThat(entries()).contains(new FileList.Entry(damaged, FileHealth.BAD_DATA));
        assertThatThrownBy(() -> lake.column(APP, OwnColumns.TIMESTAMP))
                .isInstanceOf(UnreadableDataException.class)
                .hasMessageContaining(damaged.key().dataKey());
        pass(Duration.ofHours(2));
        compactor.cleanUp();
        assertThat(objects())
                .isSubsetOf(objectsOf(lake.files(APP)))
                .contains(damaged.key().sidecarKey());
    }

    @ParameterizedTest
    @EnumSource
    void aCorruptSidecarFallsBackToTheScanIsLoggedAndIsRebuilt(Damage damage) throws Exception {
        flush(pastHour, 2);
        compactor.compactAll();
        LakeFile before = Iterables.getOnlyElement(lake.files(APP));
        damage.inflict(lake.path(before.key().sidecarKey()));
        assertThat(searchAndReturnLog())
                .contains("without its sidecar", before.key().sidecarKey());

        compactor.mergeDue();
        assertThat(lake.files(APP)).hasSize(1).doesNotContain(before);
        assertThat(searchAndReturnLog()).isEmpty();
        assertThat(entries()).extracting(FileList.Entry::health).containsExactly(FileHealth.SOUND);
    }

    @Test
    void aMergeCopiesNoDamagedSidecar() throws Exception {
        flush(
                pastHour,
                RowGroupLimits.MAX_ROWS / 2,
                row -> "\"log\":\"" + (row == 0 || row == 10 ? "failed" : "ok") + "\"");
        Damage.BAD_START.inflict(lake.path(lake.files(APP).getFirst().key().sidecarKey()));
        flush(pastHour, 1, _ -> "\"log\":\"ok\"");
        compactor.compactAll();
        assertThat(lake.files(APP)).hasSize(1);
        assertThat(searchAndReturnLog()).isEmpty();
    }

    @Test
    void aMergeThatLosesItsLeaseWhileWritingLeavesNothing() throws Exception {
        flush(pastHour, 2);
        MergeJob job = catalog.jobs().claimDue(Duration.ZERO).orElseThrow();
        Merge overtaken = new Merge(
                lake.lake(), job, () -> catalog.jobs().claimDue(Duration.ZERO).isEmpty());
        assertThat(overtaken.run(entries())).isEqualTo(Merge.Outcome.LEASE_LOST);
        assertThat(objects()).hasSize(6);

        compactor.cleanUp();
        assertThat(rowsByFile()).containsExactly(10L, 10L);
        assertOnlyLiveObjects();
    }

    @Test
    void aStreamsDeletionIsNoFailureOfItsMerge() throws Exception {
        flush(pastHour, 2);
        MergeJob job = catalog.jobs().claimDue(Duration.ofHours(1)).orElseThrow();
        List<FileList.Entry> inputs = entries();
        catalog.streams().delete(job.streamId());
        assertThat(new Merge(lake.lake(), job, () -> false).run(inputs)).isEqualTo(Merge.Outcome.INPUTS_CHANGED);
    }

    private List<FileList.Entry> entries() {
        return catalog.files().live(lake.snapshot(APP).schema().id(), 0, Long.MAX_VALUE);
    }

    private String searchAndReturnLog() throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(text, new SimpleFormatter());
        Logger logger = Logger.getLogger(Scan.class.getPackageName());
        logger.addHandler(handler);
        try {
            assertThat(lake.column(lake.snapshot(APP), "n", new Filter.Matches(Column.TEXT, "failed", false)))
                    .containsExactly("0", "10");
        } finally {
            logger.removeHandler(handler);
            handler.close();
        }
        return text.toString(UTF_8);
    }
}
