package io.o2lake.lake.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.units.DataSize;
import io.o2lake.lake.LakeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestDiskReserve {
    private static final LakeConfig FULL = new LakeConfig().setDiskReserve(DataSize.valueOf("1000PB"));

    @TempDir
    Path folder;

    @Test
    void theDefaultReserveIsAtMostAGigabyte() throws IOException {
        assertThat(new Disk(folder, new LakeConfig()).reserve())
                .isEqualTo(Math.min(1 << 30, Files.getFileStore(folder).getTotalSpace() / 20));
    }

    @Test
    void aFullDiskTakesNoDataButRecordsDeletions() throws IOException {
        assertThat(new LocalStore(folder, new LakeConfig().setDiskReserve(DataSize.ofBytes(0))).hasRoomFor(1))
                .isTrue();
        LocalStore store = new LocalStore(folder, FULL);
        assertThat(store.hasRoomFor(0)).isFalse();
        assertThatThrownBy(() -> store.create("files/a"))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll(folder + " is full", "lake.disk-reserve");

        store.put("files/a/marker", new byte[] {1});
        assertThat(store.get("files/a/marker")).containsExactly(1);
        store.delete(List.of("files/a/marker"));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void theBallastGoesWhenTheDiskIsAllButFullAndComesBackWithRoom() throws IOException {
        Path file = folder.resolve("ballast");
        Ballast ballast = new Ballast(file, new Disk(folder, new LakeConfig().setDiskReserve(DataSize.ofBytes(8000))));
        ballast.adjust();
        assertThat(file).hasSize(4000);

        ballast.adjust(1000);
        assertThat(file).hasSize(4000);
        ballast.adjust(999);
        assertThat(file).doesNotExist();
        ballast.adjust(12_000);
        assertThat(file).doesNotExist();
        ballast.adjust(12_001);
        assertThat(file).hasSize(4000);
    }
}
