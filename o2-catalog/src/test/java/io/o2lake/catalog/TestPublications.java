package io.o2lake.catalog;

import static io.o2lake.catalog.TestingCatalog.LONG;
import static io.o2lake.catalog.TestingCatalog.file;
import static io.o2lake.catalog.TestingCatalog.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TestPublications extends OnBothDatabases {
    @Test
    void aSnapshotKeepsItsFilesUntilOneIsPurged() {
        long old = lake.daysAgo(3);
        Snapshot empty = lake.snapshot(app);
        List<LakeFile> flushed = lake.publish(app, file(app, old), file(app, old));
        Snapshot published = lake.snapshot(app);
        LakeFile merged = file(app, old, old, 2);
        assertThat(lake.swap(lake.claim(), flushed, merged)).isTrue();
        Snapshot swapped = lake.snapshot(app);
        lake.setRetention(app, 2);
        assertThat(catalog.removals().expireByAge()).isEqualTo(1);

        assertThat(lake.files(empty)).isEmpty();
        assertThat(lake.files(published)).containsExactlyInAnyOrderElementsOf(flushed);
        assertThat(lake.files(swapped)).containsExactly(merged);
        assertThat(lake.files(app)).isEmpty();
        assertThat(catalog.removals().due(LONG, 10)).isEmpty();

        catalog.removals().purge(catalog.removals().due(Duration.ZERO, 1));
        assertThatThrownBy(() -> lake.files(published))
                .isInstanceOf(SnapshotExpiredException.class)
                .hasMessageContaining("default.app");
        assertThatThrownBy(() ->
                        catalog.files().flushed(app.name(), app.id(), empty.filesVersion(), new WalRange("any", 0, 2)))
                .isInstanceOf(SnapshotExpiredException.class);
        assertThat(lake.files(swapped)).containsExactly(merged);

        catalog.removals().purge(catalog.removals().due(Duration.ZERO, 10));
        assertThatThrownBy(() -> lake.files(swapped)).isInstanceOf(SnapshotExpiredException.class);
        assertThat(lake.files(app)).isEmpty();
        assertThat(catalog.files().knownKeys()).isEmpty();
    }

    @Test
    void aListingHasTheFilesThatTouchItsRange() {
        long hour = FileKey.HOUR_MICROS;
        List<LakeFile> files = lake.publish(app, file(app, hour, 2 * hour - 1, 2), file(app, 10, 20, 3));
        StreamSchema other = lake.stream("other");
        lake.publish(other, file(other, 15));

        assertThat(catalog.files().list(app, 1, 20, hour)).isEqualTo(files);
        assertThat(catalog.files().list(app, 1, 0, 10)).containsExactly(files.getLast());
        assertThat(catalog.files().list(app, 1, 21, hour - 1)).isEmpty();
        assertThat(catalog.files().totals(app.id(), Long.MAX_VALUE))
                .isEqualTo(new FileList.Totals(2, 5, 2000, 180, 20, 10, 2 * hour - 1));
        assertThat(catalog.files().totals(app.id(), 20)).isEqualTo(new FileList.Totals(0, 0, 0, 0, 0, 0, 0));
    }

    @Test
    void aLostLeaseNeitherStagesNorPublishes() {
        Flush flush = new Flush(lake.lease(app), 0, 10);
        assertThat(flush.stage()).isTrue();
        catalog.wals().release(flush.lease);
        assertThat(catalog.wals().acquire(new Lease(flush.lease.walId(), "second"), "other", LONG))
                .isTrue();

        assertThat(flush.publish()).isFalse();
        assertThat(new Flush(flush.lease, 0, 10).stage()).isFalse();
        assertPublished(0, List.of());
    }

    @Test
    void aMovedWatermarkNeitherStagesNorPublishes() {
        Lease lease = lake.lease(app);
        Flush first = new Flush(lease, 0, 10);
        Flush again = new Flush(lease, 0, 12);
        assertThat(first.stage() && again.stage() && first.publish()).isTrue();

        assertThat(again.publish()).isFalse();
        assertThat(first.publish()).isFalse();
        assertThat(new Flush(lease, 0, 12).stage()).isFalse();
        assertPublished(10, first.files);
        assertThat(catalog.files().flushed(app.name(), app.id(), 0, first.range))
                .containsExactlyInAnyOrderElementsOf(first.files);
        assertThat(catalog.files().flushed(app.name(), app.id(), 0, new WalRange(lease.walId(), 10, 12)))
                .isEmpty();
    }

    @Test
    void aClaimedUploadIsNeverPublished() {
        Flush flush = new Flush(lake.lease(app), 0, 10);
        assertThat(flush.stage()).isTrue();
        assertThat(catalog.publications().claimAbandoned(LONG, 10)).isEmpty();
        lake.ageUploads();
        assertThat(catalog.publications().claimAbandoned(LONG, 10))
                .isEqualTo(keys(flush.files).reversed());

        assertThat(flush.publish()).isFalse();
        catalog.publications().forget(keys(flush.files));
        assertThat(flush.publish()).isFalse();
        assertPublished(0, List.of());
        assertThat(catalog.files().knownKeys()).isEmpty();
    }

    @Test
    void uploadsWrittenBehindTheCleanUpsBackAreHandedToItAgain() {
        Flush flush = new Flush(lake.lease(app), 0, 10);
        assertThat(flush.stage()).isTrue();
        lake.ageUploads();
        List<FileKey> passedOver = catalog.publications().claimAbandoned(LONG, 10);
        catalog.publications().forget(passedOver.subList(0, 1));

        catalog.publications().abandon(keys(flush.files));
        catalog.publications().forget(passedOver);
        assertThat(flush.publish()).isFalse();
        assertThat(catalog.publications().claimAbandoned(LONG, 10)).isEqualTo(passedOver);
    }

    @Test
    void aFlushIsAbandonedWholeOrNotAtAll() {
        List<FileKey> keys = keys(new Flush(lake.lease(app), 0, 10).files);
        lake.database.update("CREATE UNIQUE INDEX fails_on_the_second ON staged_files (staged_at)");
        assertThatThrownBy(() -> catalog.publications().abandon(keys)).isInstanceOf(CatalogException.class);
        assertThat(catalog.files().knownKeys()).isEmpty();
    }

    @Test
    void damagedDataStaysDamagedWhateverItsSidecarIs() {
        LakeFile file = lake.publish(app, file(app, 5)).getFirst();
        catalog.jobs().complete(lake.claim());
        catalog.files().report(app.id(), file, FileHealth.BAD_SIDECAR);
        assertThat(catalog.jobs().dueCount()).isEqualTo(1);
        catalog.files().report(app.id(), file, FileHealth.BAD_DATA);
        catalog.files().report(app.id(), file, FileHealth.BAD_SIDECAR);
        assertThat(catalog.files().live(app.id(), 5, 5)).containsExactly(new FileList.Entry(file, FileHealth.BAD_DATA));
    }

    private void assertPublished(long through, List<LakeFile> files) {
        assertThat(lake.snapshot(app).watermarks())
                .extracting(Watermark::publishedThrough)
                .containsExactly(through);
        assertThat(lake.files(app)).containsExactlyInAnyOrderElementsOf(files);
    }

    private final class Flush {
        final Lease lease;
        final WalRange range;
        final List<LakeFile> files = List.of(file(app, 1), file(app, 2), file(app, 3));

        Flush(Lease lease, long after, long through) {
            this.lease = lease;
            this.range = new WalRange(lease.walId(), after, through);
        }

        boolean stage() {
            return catalog.publications()
                    .stage(app.id(), lease, range, keys(files))
                    .isPresent();
        }

        boolean publish() {
            return catalog.publications().publish(app.id(), lease, range, files);
        }
    }
}
