package io.o2lake.compactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import io.airlift.units.DataSize;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.MergeJob;
import io.o2lake.catalog.Snapshot;
import io.o2lake.catalog.SnapshotExpiredException;
import io.o2lake.format.column.ColumnType;
import io.o2lake.lake.Lake;
import io.o2lake.lake.LakeConfig;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Scan;
import io.o2lake.lake.scan.ScanPart;
import io.o2lake.lake.scan.ScanPlanner;
import io.o2lake.lake.scan.ScanSpec;
import io.o2lake.lake.store.LocalStore;
import io.trino.spi.Page;
import io.trino.spi.type.BigintType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TestCleaner extends CompactedLake {
    private static final Duration GRACE = Duration.ofHours(2);
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Test
    void replacedFilesStayForTheGraceAndThenGo() throws Exception {
        flush(pastHour, 3);
        pass(Duration.ofDays(1));
        Snapshot before = lake.snapshot(APP);
        compactor.compactAll();
        pass(GRACE.minus(MINUTE));
        compactor.cleanUp();
        assertThat(objects()).hasSize(8);
        assertThat(lake.column(before, "n", ALL)).isEqualTo(numbers(0, 30));

        pass(MINUTE);
        compactor.cleanUp();
        assertOnlyLiveObjects();
        assertEveryRowOnce();
        assertThatThrownBy(() -> lake.column(before, "n", ALL)).isInstanceOf(SnapshotExpiredException.class);
    }

    @Test
    void aScanFinishesRightWhateverIsMergedOrExpiredAtEachOfItsSteps() throws Exception {
        for (int day = 1; day <= 6; day++) {
            flush(daysAgo(day + 0.5), 2);
        }
        lake.ingest(APP, "{\"_timestamp\":\"%s\",\"n\":120}".formatted(daysAgo(1.5)));
        Snapshot snapshot = lake.snapshot(APP);
        ScanSpec spec = new ScanSpec(snapshot, ALL, List.of(new Column("n", ColumnType.BIGINT)), false);
        List<ScanPart> freshLast = ScanPlanner.plan(catalog, snapshot, ALL).reversed();
        List<String> rows = new ArrayList<>();
        try (Scan scan = new Scan(lake.lake(), lake, spec, freshLast)) {
            for (int days = 7; !scan.isFinished(); days--) {
                Page page = scan.advance();
                for (int row = 0; page != null && row < page.getPositionCount(); row++) {
                    rows.add(Long.toString(BigintType.BIGINT.getLong(page.getBlock(0), row)));
                }
                lake.flush();
                retain(Math.max(days, 1));
                compactor.compactAll();
            }
        }
        assertThat(lake.files(APP)).isEmpty();
        assertThat(rows).containsExactlyInAnyOrderElementsOf(numbers(0, 121));
        assertThat(lake.column(snapshot, "n", ALL)).as("planned only now").isEqualTo(numbers(0, 121));
    }

    @Test
    void aScanThatOutlastsTheGraceFailsAndMissesNothingSilently() throws Exception {
        flush(pastHour, 2);
        Snapshot snapshot = lake.snapshot(APP);
        ScanSpec spec = new ScanSpec(snapshot, ALL, List.of(Column.SEQUENCE), false);
        try (Scan scan = new Scan(lake.lake(), lake, spec, ScanPlanner.plan(catalog, snapshot, ALL))) {
            compactor.compactAll();
            pass(GRACE);
            compactor.cleanUp();
            assertThatThrownBy(() -> {
                        while (!scan.isFinished()) {
                            scan.advance();
                        }
                    })
                    .hasMessageEndingWith(".parquet is missing");
        }
    }

    @Test
    void retentionRemovesNoRowEarlyHoweverItChanges() throws Exception {
        Random random = new Random(4);
        Map<String, Double> ages = new HashMap<>();
        for (int round = 0; round < 12; round++) {
            retain(10);
            for (int file = 0; file < 3; file++) {
                // Some are minutes from a limit, in an hour that has rows on both of its sides.
                double age = 1 + random.nextInt(8) + List.of(-0.004, 0.004, 0.5).get(random.nextInt(3));
                flush(daysAgo(age), 1, _ -> "\"log\":\"line\"");
                ages.put(Integer.toString(round * 3 + file), age);
            }
            if (random.nextBoolean()) {
                compactor.compactAll();
            }
            retain(1);
            int days = 2 + random.nextInt(7);
            boolean own = random.nextBoolean();
            catalog.lake().setDefaultRetention(own ? 1 : days);
            retain(own ? days : 0);
            compactor.cleanUp();

            List<String> kept = lake.column(APP, "n");
            assertThat(kept)
                    .containsAll(Maps.filterValues(ages, age -> age < days).keySet());
            assertThat(kept).allMatch(row -> ages.containsKey(row) && ages.get(row) < days + 1.0 / 24);
            ages.keySet().retainAll(kept);
        }
        assertThat(ages).hasSizeBetween(1, 30);
    }

    @Test
    void anExpiredFileIsMarkedInTheStoreUntilItGoes() throws Exception {
        flush(daysAgo(3), 1);
        String marker = lake.files(APP).getFirst().key().markerKey();
        flush(daysAgo(1), 1);
        retain(2);
        compactor.cleanUp();
        assertThat(objects()).hasSize(5).contains(marker);

        retain(9);
        pass(GRACE);
        compactor.cleanUp();
        assertOnlyLiveObjects();
        assertThat(lake.column(APP, "n")).isEqualTo(numbers(10, 20));
    }

    @Test
    void theCapOnSizeKeepsTheNewestFilesThatFit() throws Exception {
        for (int day = 4; day > 0; day--) {
            flush(daysAgo(day), 1);
        }
        catalog.lake()
                .setMaxBytes(lake.files(APP).stream()
                                .limit(3)
                                .mapToLong(LakeFile::storedBytes)
                                .sum()
                        - 1);
        compactor.cleanUp();
        pass(GRACE);
        compactor.cleanUp();
        assertThat(lake.column(APP, "n")).isEqualTo(numbers(20, 40));
        assertOnlyLiveObjects();
    }

    @Test
    void aDeletedStreamsObjectsGoAtOnceAndItsSuccessorsStay() throws Exception {
        flush(pastHour, 2);
        compactor.compactAll();
        lake.ingest(APP, "{\"n\":\"unpublished\"}");
        catalog.streams().delete(lake.snapshot(APP).schema().id());
        flush(pastHour, 1);
        compactor.compactAll();

        assertThat(lake.column(APP, "n")).isEqualTo(numbers(20, 30));
        assertOnlyLiveObjects();
    }

    @Test
    void anUploadThatWasNeverPublishedGoesAfterItsTimeout() throws Exception {
        flush(pastHour, 1);
        MergeJob job = catalog.jobs().claimDue(MINUTE).orElseThrow();
        FileKey key = FileKey.create(lake.snapshot(APP).schema().name(), job.startMicros(), "");
        assertThat(catalog.publications().stage(job, key)).isPresent();
        lake.store().put(key.dataKey(), new byte[9]);
        lake.store().put(key.sidecarKey(), new byte[9]);
        pass(Duration.ofMinutes(59));
        compactor.cleanUp();
        assertThat(objects()).contains(key.dataKey(), key.sidecarKey());

        pass(MINUTE.multipliedBy(2));
        compactor.cleanUp();
        assertOnlyLiveObjects();
    }

    @Test
    void aFullDiskStopsMergesAndShortensTheGrace() throws Exception {
        flush(pastHour, 2);
        compactor.compactAll();
        flush(pastHour, 1);
        LakeConfig noRoom = new LakeConfig().setDiskReserve(DataSize.valueOf("1000PB"));
        try (Compactor onFullDisk =
                new Compactor(new Lake(catalog, new LocalStore(lake.path(""), noRoom), noRoom), config)) {
            assertThatThrownBy(onFullDisk::compactAll).hasMessageContaining("no room for a merge");
            assertThat(objects()).hasSize(8);
            pass(MINUTE);
            onFullDisk.cleanUp();
        }
        assertOnlyLiveObjects();
        assertEveryRowOnce();
    }

    private void retain(int days) {
        changeSettings(settings -> settings.withRetentionDays(days));
    }

    private static Instant daysAgo(double days) {
        return Instant.now().minusSeconds((long) (days * 86_400));
    }
}
