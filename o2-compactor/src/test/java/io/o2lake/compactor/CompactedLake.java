package io.o2lake.compactor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.DataSources;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.StreamName;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.ingester.TestingLake;
import io.o2lake.lake.scan.Filter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A lake whose compactors work only when a test calls them, and in which a test can let time pass. */
abstract class CompactedLake {
    static final String APP = "app";
    static final Filter ALL = new Filter.And(List.of());
    final Instant pastHour = Instant.now().truncatedTo(ChronoUnit.HOURS).minus(Duration.ofDays(2));

    /** It stays open however long a test takes. */
    final Instant openHour = pastHour.plus(Duration.ofHours(51));

    final CompactorConfig config = new CompactorConfig().setInterval(io.airlift.units.Duration.valueOf("1d"));
    private final List<Compactor> compactors = new ArrayList<>();
    private int nextRow;

    @TempDir
    Path folder;

    TestingLake lake;
    Catalog catalog;
    Compactor compactor;

    @BeforeEach
    void open() throws IOException {
        lake = new TestingLake(folder);
        catalog = lake.lake().catalog();
        compactor = newCompactor();
    }

    @AfterEach
    void close() {
        compactors.forEach(Compactor::close);
        lake.close();
    }

    Compactor newCompactor() {
        compactors.add(new Compactor(lake.lake(), config));
        return compactors.getLast();
    }

    /** Publishes rows of one time that are numbered on in the column {@code n}, and have these further JSON fields. */
    void flush(Instant time, int rows, IntFunction<String> fields) throws IOException {
        String prefix = "{\"_timestamp\":" + ChronoUnit.MICROS.between(Instant.EPOCH, time) + ",\"n\":";
        String json = IntStream.range(nextRow, nextRow + rows)
                .mapToObj(row -> prefix + row + "," + fields.apply(row) + "}")
                .collect(joining("\n"));
        assertThat(lake.ingest(APP, json).storedCount()).isEqualTo(rows);
        nextRow += rows;
        lake.flush();
    }

    /** So many files of ten rows. */
    void flush(Instant time, int files) throws IOException {
        for (int file = 0; file < files; file++) {
            flush(time, 10, row -> "\"log\":\"" + (row % 10 == 0 ? "request failed" : "request served") + "\"");
        }
    }

    static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toList();
    }

    void assertEveryRowOnce() throws IOException {
        assertThat(lake.column(APP, "n")).isEqualTo(numbers(0, nextRow));
    }

    List<Long> rowsByFile() {
        return lake.files(APP).stream().map(LakeFile::records).sorted().toList();
    }

    void changeSettings(UnaryOperator<StreamSettings> change) {
        catalog.streams()
                .update(
                        catalog.streams()
                                .findOrCreate(new StreamName("default", APP))
                                .id(),
                        stream -> stream.with(change.apply(stream.settings())));
    }

    Set<String> objects() throws IOException {
        return lake.store().list(FileKey.ROOT).keySet();
    }

    static List<String> objectsOf(List<LakeFile> files) {
        return files.stream()
                .flatMap(file -> Stream.of(file.key().dataKey(), file.key().sidecarKey()))
                .toList();
    }

    void assertOnlyLiveObjects() throws IOException {
        assertThat(objects()).containsExactlyInAnyOrderElementsOf(objectsOf(lake.files(APP)));
        assertThat(catalog.files().knownKeys()).hasSameSizeAs(lake.files(APP));
    }

    /** Moves back every time that the catalog has recorded about files and jobs. */
    void pass(Duration time) throws IOException, SQLException {
        try (Connection connection =
                        DataSources.sqlite(folder.resolve("catalog.sqlite")).getConnection();
                Statement statement = connection.createStatement()) {
            statement.executeUpdate("""
                    UPDATE file_list SET updated_at = updated_at - MICROS;
                    UPDATE staged_files SET staged_at = staged_at - MICROS;
                    UPDATE merge_jobs SET touched_at = touched_at - MICROS, due_at = due_at - MICROS
                    """.replace("MICROS", Long.toString(TimeUnit.MICROSECONDS.convert(time))));
        }
    }
}
