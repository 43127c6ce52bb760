package io.o2lake.ingester;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.o2lake.lake.scan.IngesterUnreachableException;
import io.o2lake.testing.Eventually;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Data folders that are emptied, restored or cloned, and ingesters that were given up for lost. */
class TestTakeOver extends IngesterFixture {
    @Test
    void anEmptiedFolderFailsQueriesUntilItsWalIsRetired() throws IOException {
        send(1);
        lake.flush();
        send(2);
        String lost = lake.ingester().walId();
        lake.crash();
        empty();
        lake.restart();
        send(3);
        assertThatThrownBy(() -> lake.column("s", "n"))
                .isInstanceOf(IngesterUnreachableException.class)
                .hasMessageContainingAll("test-ingester", lost);
        assertThat(wals().retire(lost)).isTrue();
        assertRows(1, 3);
    }

    @Test
    void aRestoredFolderDoublesNothing() throws IOException {
        send(1, 2);
        Path copy = copyWals("copy");
        send(3);
        lake.ingester().close();
        replaceWals(copy);
        lake.restart();
        send(4);
        assertRows(1, 2, 3, 4);
    }

    @Test
    void anOldCopyDoesNotHideTheRowsThatItLacks() throws Exception {
        restartWithShortLease();
        send(1);
        Path old = copyWals("old");
        send(2);
        Eventually.succeeds(
                () -> assertThat(wals().unfinished().getFirst().backlogs().values())
                        .anyMatch(backlog -> backlog.rows() == 2));
        lake.crash();
        Path newest = copyWals("newest");
        replaceWals(old);
        lake.restart();
        assertThat(publishedRows()).isOne();
        assertThatThrownBy(() -> lake.column("s", "n")).isInstanceOf(IngesterUnreachableException.class);
        lake.crash();
        replaceWals(newest);
        lake.restart();
        assertRows(1, 2);
    }

    @Test
    void aCloneBesideItsLiveOriginalDoublesNothing() throws Exception {
        restartWithShortLease();
        send(1);
        Path copy = copyWals("clone");
        send(2);
        startClone(copy).close();
        Eventually.succeeds(() -> send(3));
        Eventually.succeeds(() -> assertRows(1, 2, 3));
        lake.ingester().close();
        startClone(copy).close();
        assertRows(1, 2, 3);
        assertThat(MoreFiles.listFiles(
                        copy.resolve("wal").resolve(lake.walRoot().getFileName())))
                .isEmpty();
    }

    @Test
    void anOriginalThatWasSilentGoesOnWhereItsCloneStopped() throws IOException {
        send(1);
        Path copy = copyWals("clone");
        send(2);
        lake.lake().catalog().expireLeases();
        startClone(copy).close();
        assertThat(publishedRows()).isOne();
        assertUnavailable(() -> send(3), "taken over");
        assertThatThrownBy(lake::flush).hasMessageContaining("taken over");
        lake.ingester().close();
        assertRows(1, 2);
    }

    @Test
    void aRetiredIngesterThatIsAliveRegistersAgain() throws Exception {
        restartWithShortLease();
        send(1);
        Eventually.succeeds(() -> {
            lake.lake().catalog().expireLeases();
            assertThat(wals().retire(lake.ingester().walId())).isTrue();
        });
        Eventually.succeeds(() -> assertRows(1));
        Eventually.succeeds(() -> send(2));
        lake.flush();
        assertRows(1, 2);
    }

    @Test
    void aRetiredIngesterThatTurnsUpPublishesItsRows() throws IOException {
        send(1);
        lake.flush();
        send(2);
        assertThat(wals().retire(lake.ingester().walId()))
                .as("while it has its lease")
                .isFalse();
        lake.crash();
        lake.lake().catalog().expireLeases();
        assertThat(wals().retire(lake.ingester().walId())).isTrue();
        assertRows(1);
        lake.restart();
        assertRows(1, 2);
    }

    @Test
    void theWalOfAnotherLakeIsLeftForThatLake() throws IOException {
        send(1);
        Path copy = copyWals("other");
        try (TestingLake other = new TestingLake(copy)) {
            assertThat(other.lake().catalog().streams().records()).isEmpty();
            assertThat(copy.resolve(folder.relativize(segment()))).exists();
        }
    }

    private Ingester startClone(Path copy) throws IOException {
        return new Ingester(lake.lake(), config, copy, "clone", Clock.systemUTC());
    }

    private Path copyWals(String name) throws IOException {
        Path copy = Files.createDirectory(folder.resolve(name));
        try (Stream<Path> paths = Files.walk(folder.resolve("wal"))) {
            for (Path path : paths.toList()) {
                Files.copy(path, copy.resolve(folder.relativize(path)));
            }
        }
        return copy;
    }

    private void replaceWals(Path copy) throws IOException {
        empty();
        Files.move(copy.resolve("wal"), folder.resolve("wal"));
    }

    private void empty() throws IOException {
        MoreFiles.deleteRecursively(folder.resolve("wal"), RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
