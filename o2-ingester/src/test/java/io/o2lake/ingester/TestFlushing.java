package io.o2lake.ingester;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import io.airlift.units.DataSize;
import io.o2lake.catalog.FileKey;
import io.o2lake.format.column.ColumnType;
import io.o2lake.testing.Eventually;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TestFlushing extends IngesterFixture {
    @Test
    void aStreamIsPublishedAtItsSize() throws Exception {
        config.setFlushSize(DataSize.valueOf("100kB"));
        crashAndRestart();
        send(1);
        lake.ingest("large", bulky(1, 150_000));
        Eventually.succeeds(() -> assertThat(lake.files("large")).hasSize(1));
        assertThat(publishedRows()).isZero();
    }

    @Test
    void aStreamIsPublishedAtItsAgeAndItsWalRemoved() throws Exception {
        config.setFlushAge(io.airlift.units.Duration.valueOf("100ms"));
        crashAndRestart();
        send(1, 2);
        Eventually.succeeds(() -> assertThat(MoreFiles.listFiles(wal())).isEmpty());
        assertThat(publishedRows()).isEqualTo(2);
        assertRows(1, 2);
    }

    @Test
    void aReplayOverThousandsOfHoursGoesInStepsAndKeepsThoseItHasMade() throws IOException {
        long now = TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis());
        for (List<Integer> request :
                Lists.partition(IntStream.range(0, 2000).boxed().toList(), 100)) {
            lake.ingest(
                    "s",
                    request.stream()
                            .map(n -> "{\"_timestamp\":%s,\"n\":%s}".formatted(now - n * FileKey.HOUR_MICROS, n))
                            .collect(joining("\n")));
        }
        config.setFlushSize(DataSize.valueOf("1kB"));
        AtomicInteger created = new AtomicInteger();
        files.before = change -> {
            if (change.is(WatchedFiles.Action.CREATE, ".parquet") && created.incrementAndGet() == 310) {
                throw new IOException("Input/output error");
            }
        };
        assertThatThrownBy(this::crashAndRestart).hasMessageContaining("Input/output error");
        assertThat(publishedRows()).isEqualTo(300);
        lake.restart();
        assertThat(lake.snapshot("s").filesVersion()).isEqualTo(20);
        assertThat(lake.files("s")).hasSize(2000);
        assertRows(IntStream.range(0, 2000).toArray());
    }

    @Test
    void aSpentMemoryBudgetRefusesUntilPublicationWorksAgain() throws Exception {
        config.setMemoryBudget(DataSize.valueOf("1MB"));
        crashAndRestart();
        lake.store().failWrites = true;
        lake.ingest("s", bulky(1, 800_000));
        assertUnavailable(() -> lake.ingest("s", bulky(2, 800_000)), "memory budget");
        assertRows(1);
        lake.store().failWrites = false;
        Eventually.succeeds(() -> lake.ingest("s", bulky(3, 800_000)));
        assertRows(1, 3);
    }

    @Test
    void theDisksReserveRefusesRowsButLetsTheWalBePublished() throws IOException {
        lakeConfig.setDiskReserve(DataSize.valueOf("2GB"));
        crashAndRestart();
        send(1);
        files.freeBytes = DataSize.valueOf("1.5GB").toBytes();
        assertUnavailable(() -> send(2), "lake.disk-reserve");
        lake.flush();
        assertThat(publishedRows()).isOne();
        files.freeBytes *= 2;
        send(3);
        assertRows(1, 3);
    }

    @Test
    void aStartOnAFullDiskPublishesIntoTheReserve() throws IOException {
        send(1);
        files.freeBytes = 0;
        assertThatThrownBy(this::crashAndRestart).hasMessageContainingAll("is full", "free some space");
        files.freeBytes = 2 << 20;
        lake.restart();
        assertRows(1);
        assertUnavailable(() -> send(2), "lake.disk-reserve");
        assertThatThrownBy(() -> lake.store().create("files/more")).hasMessageContaining("is full");
    }

    @Test
    void whatAFailedFlushWroteNeedNotWaitForTheUploadTimeout() {
        send(1);
        files.before = change -> {
            if (change.is(WatchedFiles.Action.WRITE, ".parquet")) {
                throw new IOException("No space left on device");
            }
        };
        assertThatThrownBy(lake::flush).hasMessageContaining("No space left");
        assertThat(lake.lake().catalog().publications().claimAbandoned(Duration.ofHours(1), 10))
                .hasSize(1);
    }

    @Test
    void aCleanShutdownPublishesEverything() throws IOException {
        send(1, 2);
        lake.ingest("other", "{\"n\":3}");
        lake.ingester().close();
        assertThat(publishedRows()).isEqualTo(2);
        assertThat(lake.files("other")).hasSize(1);
        assertThat(wals().unfinished()).isEmpty();
        assertThat(MoreFiles.listFiles(lake.walRoot())).isEmpty();
        assertUnavailable(() -> send(4), "shutting down");
    }

    @Test
    void aShutdownThatCannotPublishFailsAndKeepsItsWal() throws IOException {
        send(1, 2);
        lake.store().failWrites = true;
        assertThatThrownBy(lake.ingester()::close).hasMessageContaining("No space left");
        assertThat(wals().unfinished()).hasSize(1);
        lake.store().failWrites = false;
        lake.restart();
        assertRows(1, 2);
    }

    @Test
    void rowsSentAfterADeletionGoToANewStream() throws IOException {
        send(1);
        lake.flush();
        lake.ingest("s", "{\"n\":\"two\"}");
        long deleted = lake.snapshot("s").schema().id();
        lake.delete(deleted);
        send(3);
        assertThat(lake.snapshot("s").schema().id()).isNotEqualTo(deleted);
        assertThat(lake.snapshot("s").schema().type("n")).isEqualTo(ColumnType.BIGINT);
        assertRows(3);
        crashAndRestart();
        assertRows(3);
        assertThat(lake.lake().catalog().files().knownKeys()).hasSize(2);
        assertThat(wals().unfinished()).isEmpty();
    }
}
