package io.o2lake.catalog;

import static io.o2lake.catalog.TestingCatalog.file;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.format.record.StreamSettings;
import java.util.List;
import org.junit.jupiter.api.Test;

class TestRemovals extends OnBothDatabases {
    @Test
    void aFileExpiresOnlyWithItsNewestRow() {
        StreamSchema other = lake.stream("other");
        List<LakeFile> files =
                lake.publish(app, file(app, lake.daysAgo(5.01), lake.daysAgo(4.99), 2), file(app, lake.daysAgo(5.001)));
        List<LakeFile> others = lake.publish(other, file(other, lake.daysAgo(3)), file(other, lake.daysAgo(6)));
        assertThat(catalog.removals().expireByAge()).isZero();

        lake.setRetention(app, 1);
        lake.setRetention(app, 5);
        assertThat(catalog.removals().expireByAge()).isEqualTo(1);
        assertThat(lake.files(other)).isEqualTo(others);

        catalog.lake().setDefaultRetention(4);
        assertThat(catalog.removals().expireByAge()).isEqualTo(1);
        assertThat(lake.files(app)).containsExactly(files.getFirst());
        assertThat(lake.files(other)).containsExactly(others.getFirst());

        lake.setRetention(app, StreamSettings.MAX_RETENTION_DAYS);
        assertThat(catalog.removals().expireByAge()).isZero();
        catalog.removals().markAll(catalog.removals().unmarked(1));
        assertThat(catalog.removals().unmarked(10))
                .extracting(Removals.Removed::key)
                .containsExactly(others.getLast().key());
    }

    @Test
    void theCapTakesTheOldestFilesOfAllStreams() {
        StreamSchema other = lake.stream("other");
        List<LakeFile> files = lake.publish(app, file(app, 4), file(app, 1));
        List<LakeFile> others = lake.publish(other, file(other, 3), file(other, 2));
        assertThat(catalog.removals().expireBySize()).isZero();
        catalog.lake().setMaxBytes(400);
        assertThat(catalog.removals().expireBySize()).isZero();

        catalog.lake().setMaxBytes(299);
        assertThat(catalog.removals().expireBySize()).isEqualTo(2);
        assertThat(catalog.removals().expireBySize()).isZero();
        assertThat(lake.files(app)).containsExactly(files.getFirst());
        assertThat(lake.files(other)).containsExactly(others.getFirst());
    }

    @Test
    void limitsThatWouldTakeEverythingAreRefused() {
        LakeSettings before = catalog.lake().settings();
        assertThatThrownBy(() -> catalog.lake().setMaxBytes(-1)).hasMessageContaining("negative");
        assertThatThrownBy(() -> catalog.lake().setDefaultRetention(0)).hasMessageContaining("1 to 36500 days");
        assertThat(catalog.lake().settings()).isEqualTo(before);
    }
}
