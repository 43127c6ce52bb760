package io.o2lake.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.testing.SharedServers;
import io.o2lake.testing.TestingPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** An empty catalog in either database, and the steps that most tests of it take. */
final class TestingCatalog implements AutoCloseable {
    static final Duration LONG = Duration.ofHours(1);

    final Database database;
    final Catalog catalog;
    private final CatalogConfig config = new CatalogConfig();
    private final Path file;

    TestingCatalog(Dialect dialect, SharedServers servers, Path folder) throws IOException, InterruptedException {
        if (dialect == Dialect.POSTGRESQL) {
            config.setUrl(servers.postgres().newDatabase())
                    .setUser(TestingPostgres.USER)
                    .setPassword(TestingPostgres.PASSWORD);
        }
        file = folder.resolve(UUID.randomUUID() + ".sqlite");
        database = reopen();
        catalog = new Catalog(database);
    }

    Database reopen() throws IOException {
        return Database.open(config, file);
    }

    StreamSchema stream(String name) {
        return catalog.streams().findOrCreate(new StreamName("default", name));
    }

    /** Of a new WAL that is registered for the stream. */
    Lease lease(StreamSchema stream) {
        Lease lease = new Lease(UUID.randomUUID().toString(), "first");
        assertThat(catalog.wals().acquire(lease, "ingester", LONG)).isTrue();
        assertThat(catalog.wals().register(lease, stream.id())).isTrue();
        return lease;
    }

    /** One row, in 100 stored bytes. */
    static LakeFile file(StreamSchema stream, long micros) {
        return file(stream, micros, micros, 1);
    }

    static LakeFile file(StreamSchema stream, long minMicros, long maxMicros, long records) {
        return new LakeFile(
                FileKey.create(stream.name(), minMicros, ""),
                minMicros,
                maxMicros,
                records,
                1000,
                90,
                10,
                "{\"columns\":{}}");
    }

    static List<FileKey> keys(List<LakeFile> files) {
        return files.stream().map(LakeFile::key).toList();
    }

    /** As one flush of a new WAL. */
    List<LakeFile> publish(StreamSchema stream, LakeFile... flushed) {
        Lease lease = lease(stream);
        List<LakeFile> files = List.of(flushed);
        WalRange range = new WalRange(lease.walId(), 0, files.size());
        assertThat(catalog.publications().stage(stream.id(), lease, range, keys(files)))
                .isPresent();
        assertThat(catalog.publications().publish(stream.id(), lease, range, files))
                .isTrue();
        return files;
    }

    MergeJob claim() {
        return catalog.jobs().claimDue(LONG).orElseThrow();
    }

    /** Merges as a compactor does. False if it is refused. */
    boolean swap(MergeJob job, List<LakeFile> inputs, LakeFile output) {
        return catalog.publications().stage(job, output.key()).isPresent()
                && catalog.publications().swap(job, inputs, output);
    }

    Snapshot snapshot(StreamSchema stream) {
        return catalog.streams()
                .snapshot(stream.name().schema(), stream.name().name())
                .orElseThrow();
    }

    List<LakeFile> files(Snapshot snapshot) {
        return catalog.files().list(snapshot.schema(), snapshot.filesVersion(), Long.MIN_VALUE, Long.MAX_VALUE);
    }

    List<LakeFile> files(StreamSchema stream) {
        return files(snapshot(stream));
    }

    long daysAgo(double days) {
        return catalog.removals().nowMicros() - (long) (days * Removals.DAY_MICROS);
    }

    void setRetention(StreamSchema stream, int days) {
        catalog.streams()
                .update(stream.id(), current -> current.with(current.settings().withRetentionDays(days)));
    }

    /** Makes every staged upload a day older. */
    void ageUploads() {
        database.update("UPDATE staged_files SET staged_at = staged_at - ?", Removals.DAY_MICROS);
    }

    /** A select of the numbers from 1 to {@code count}, as the table {@code numbers (n)}, before a statement. */
    static String withNumbers(int count) {
        return "WITH RECURSIVE numbers (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < %s) "
                .formatted(count);
    }

    @Override
    public void close() {
        database.close();
    }
}
