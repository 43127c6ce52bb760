package io.o2lake.compactor.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.FileKey;
import io.o2lake.ingester.TestingLake;
import io.o2lake.ingester.WatchedFiles;
import io.o2lake.lake.Periodic;
import io.o2lake.lake.recovery.Check;
import io.o2lake.lake.recovery.Recovery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A lake whose catalog can be lost. Rows go to the stream {@code s}, and are told apart by their column {@code n}. */
abstract class RecoveryFixture {
    static final int OLD = 240;

    final WatchedFiles files = new WatchedFiles();
    private final long now = Lakes.hoursAgo(1);
    Path folder;
    WatchedCatalog catalog;
    TestingLake lake;

    @BeforeEach
    void open(@TempDir Path temporary) throws Exception {
        folder = files.wrapPath(temporary.resolve("data"));
        catalog = new WatchedCatalog(temporary.resolve("catalog.sqlite"));
        lake = Lakes.unstarted(folder, catalog);
        lake.start();
    }

    @AfterEach
    void close() throws SQLException {
        lake.crash();
        catalog.close();
    }

    void send(int hoursAgo, Object value) {
        lake.ingest(
                "s",
                "{\"_timestamp\":%s,\"n\":%s,\"log\":\"some text\"}"
                        .formatted(now - hoursAgo * FileKey.HOUR_MICROS, value));
    }

    /** Publishes each in a file of its own, and returns the last of those. */
    FileKey publish(int hoursAgo, Object... values) throws IOException {
        Set<FileKey> known = Set.of();
        for (Object value : values) {
            known = lake.lake().catalog().files().knownKeys();
            send(hoursAgo, value);
            lake.flush();
        }
        return Iterables.getOnlyElement(
                Sets.difference(lake.lake().catalog().files().knownKeys(), known));
    }

    /** Runs work whose catalog stops answering at a step. */
    void stopAt(Step last, Periodic.Task work) throws SQLException {
        AtomicBoolean stopped = new AtomicBoolean();
        catalog.watcher = step -> {
            if (stopped.get() || step == last) {
                stopped.set(true);
                throw new IOException("Connection reset");
            }
        };
        assertThatThrownBy(work::run).isInstanceOf(CatalogException.class);
        catalog.watcher = _ -> {};
        catalog.expireMergeLeases();
    }

    /** Stops the lake, forgets what it has cached, and gives it a new catalog. */
    void loseCatalog() throws Exception {
        lake.crash();
        catalog.lose();
        lake = Lakes.unstarted(folder, catalog);
    }

    Recovery.Outcome recover() throws Exception {
        loseCatalog();
        return Recovery.run(lake.lake());
    }

    Recovery.Outcome restore(byte[] backup) throws Exception {
        loseCatalog();
        return Lakes.restore(lake, backup);
    }

    void assertRows(Object... values) throws IOException {
        assertThat(lake.column("s", "n"))
                .isEqualTo(Stream.of(values).map(String::valueOf).toList());
    }

    /** The rows stay so when the ingester has drained its WAL, and the compactor has merged and cleaned up. */
    void assertSettlesOn(Object... values) throws IOException {
        lake.start();
        assertRows(values);
        Lakes.compact(lake);
        Lakes.purge(lake);
        assertRows(values);
        assertThat(new Check(lake.lake(), true).run().faults()).isEmpty();
    }

    /** Expires the rows that are {@link #OLD}, and lengthens the retention again. */
    void expireOldRows() throws IOException {
        Lakes.configure(lake, "s", settings -> settings.withRetentionDays(5));
        Lakes.expire(lake);
        Lakes.configure(lake, "s", settings -> settings.withRetentionDays(0));
    }

    long streamId() {
        return lake.snapshot("s").schema().id();
    }

    Set<String> objects() throws IOException {
        return lake.store().list(FileKey.ROOT).keySet();
    }

    void rewrite(String key, UnaryOperator<byte[]> change) throws IOException {
        Files.write(lake.path(key), change.apply(Files.readAllBytes(lake.path(key))));
    }

    void cutOff(String key) throws IOException {
        rewrite(key, bytes -> Arrays.copyOf(bytes, bytes.length / 2));
    }
}
