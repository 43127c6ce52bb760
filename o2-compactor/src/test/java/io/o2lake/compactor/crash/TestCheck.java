package io.o2lake.compactor.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.catalog.FileKey;
import io.o2lake.lake.recovery.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class TestCheck extends RecoveryFixture {
    @Test
    void aSoundLakeHasNoFaultsAndNoStrays() throws Exception {
        publish(OLD, 1);
        publish(0, 2, 3);
        Lakes.compact(lake);
        expireOldRows();
        send(0, 4);
        stopAt(Step.PUBLICATION, lake::flush);
        assertThat(objects()).hasSize(11);
        assertThat(check(true)).isEqualTo(new Check.Outcome(1, 2, List.of(), List.of()));
    }

    @Test
    void evenAQuickCheckFindsWhatIsMissingOrCutOff() throws IOException {
        List<String> missing = List.of(publish(0, 1).dataKey(), publish(1, 2).sidecarKey());
        List<String> cut = List.of(publish(2, 3).dataKey(), publish(3, 4).sidecarKey());
        publish(4, 5);
        lake.store().delete(missing);
        for (String key : cut) {
            cutOff(key);
        }
        assertThat(check(false).faults())
                .containsExactlyInAnyOrder(
                        missing.getFirst() + " is missing; it holds 1 rows",
                        missing.getLast() + " is missing; the compactor will rebuild it",
                        cut.getFirst() + " is cut off; it holds 1 rows",
                        cut.getLast() + " is cut off; the compactor will rebuild it");
        Lakes.compact(lake);
        assertThat(check(true).faults()).hasSize(2).allMatch(fault -> fault.endsWith("it holds 1 rows"));
    }

    @Test
    void aChangedByteIsFoundOrChangesNoRow() throws IOException {
        FileKey file = publish(0, 1);
        for (String key : List.of(file.dataKey(), file.sidecarKey())) {
            byte[] sound = Files.readAllBytes(lake.path(key));
            int found = 0;
            int tried = 0;
            for (int offset = 4; offset < sound.length; offset += 19, tried++) {
                byte[] changed = sound.clone();
                changed[offset] ^= 4;
                Files.write(lake.path(key), changed);
                List<String> faults = check(true).faults();
                if (faults.isEmpty()) {
                    assertRows(1);
                    assertThat(lake.column("s", "log")).containsExactly("some text");
                } else {
                    assertThat(faults).singleElement().asString().contains(key);
                    found++;
                }
            }
            assertThat(found).isGreaterThan(tried * 9 / 10);
            Files.write(lake.path(key), sound);
        }
    }

    @Test
    void aFileWithOtherRowsIsAFaultAndOneThatIsMendedIsMergedAgain() throws IOException {
        FileKey file = publish(0, 1, 2);
        byte[] sound = Files.readAllBytes(lake.path(file.dataKey()));
        Files.copy(lake.path(publish(1, 3).dataKey()), lake.path(file.dataKey()), StandardCopyOption.REPLACE_EXISTING);
        assertThat(check(false).faults()).singleElement().asString().contains(file.dataKey());
        Lakes.compact(lake);
        assertThat(lake.files("s")).hasSize(3);

        rewrite(file.dataKey(), _ -> sound);
        assertThat(check(true).faults()).isEmpty();
        Lakes.compact(lake);
        assertThat(lake.files("s")).hasSize(2);
        assertRows(1, 2, 3);
    }

    @Test
    void straysAreListedAndLeftAlone() throws IOException {
        String key = publish(0, 1).dataKey();
        List<String> strays = List.of(key.replace(".parquet", "x.parquet"), "files/notes.txt");
        for (String stray : strays) {
            Files.copy(lake.path(key), lake.path(stray));
        }
        assertThat(check(true)).isEqualTo(new Check.Outcome(1, 1, List.of(), strays));
        assertThat(objects()).containsAll(strays);
    }

    private Check.Outcome check(boolean readAll) throws IOException {
        return new Check(lake.lake(), readAll).run();
    }
}
