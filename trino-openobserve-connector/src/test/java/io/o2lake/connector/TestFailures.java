package io.o2lake.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.airlift.units.DataSize;
import io.o2lake.catalog.FileKey;
import io.o2lake.ingester.TestingLake;
import io.o2lake.lake.cache.CacheConfig;
import io.o2lake.lake.cache.Caches;
import io.trino.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(LakeQueries.Shared.class)
final class TestFailures {
    enum Damage {
        EMPTIED,
        CUT_SHORT,
        OVERWRITTEN,
        FIRST_HALF_OVERWRITTEN;

        void inflict(Path file) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            Files.write(
                    file,
                    switch (this) {
                        case EMPTIED -> new byte[0];
                        case CUT_SHORT -> Arrays.copyOf(bytes, bytes.length / 2);
                        case OVERWRITTEN -> scramble(bytes, bytes.length);
                        case FIRST_HALF_OVERWRITTEN -> scramble(bytes, bytes.length / 2);
                    });
        }

        private static byte[] scramble(byte[] bytes, int count) {
            byte[] noise = new byte[count];
            new Random(1).nextBytes(noise);
            System.arraycopy(noise, 0, bytes, 0, count);
            return bytes;
        }
    }

    private static final int ROWS = 5000;

    private final LakeQueries queries;
    private final TestingLake lake;

    TestFailures(LakeQueries queries) {
        this.queries = queries;
        this.lake = queries.lake();
    }

    @ParameterizedTest
    @EnumSource
    void testADamagedDataFileFailsByName(Damage damage) throws IOException {
        String stream = "data_" + damage.name().toLowerCase(Locale.ROOT);
        String key = publish(stream).dataKey();
        damage.inflict(lake.path(key));
        queries.assertQuery("SELECT * FROM " + stream)
                .failure()
                .hasErrorCode(LakeErrorCode.O2_UNREADABLE_FILE)
                .hasMessageContaining(key);
    }

    @Test
    void testAMissingDataFileFailsByName() throws IOException {
        String key = publish("data_missing").dataKey();
        Files.delete(lake.path(key));
        queries.assertQuery("SELECT * FROM data_missing")
                .failure()
                .hasErrorCode(LakeErrorCode.O2_UNREADABLE_FILE)
                .hasMessageContaining(key);
    }

    @Test
    void testAFlippedBitInAPageIsNeverAWrongAnswer() throws IOException {
        String key = publish("data_flipped").dataKey();
        byte[] bytes = Files.readAllBytes(lake.path(key));
        bytes[bytes.length / 2] ^= 1;
        Files.write(lake.path(key), bytes);
        queries.assertQuery("SELECT * FROM data_flipped")
                .failure()
                .hasErrorCode(LakeErrorCode.O2_UNREADABLE_FILE)
                .hasMessageContaining(key);
    }

    /** A scan that streams, and one that aggregates. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"streamed | max(reverse(message))", "walked | count(*), max(message)"})
    void testADamagedCachedCopyFailsOneQueryAndIsDropped(String name, String select, @TempDir Path cache)
            throws IOException {
        DataSize none = DataSize.ofBytes(0);
        queries.addCatalog(
                name, Caches.create(new CacheConfig().setPageSize(none).setResultSize(none), Optional.of(cache)));
        publish(name);
        String sql = "SELECT %s FROM %s.default.%2$s WHERE message > 'b'".formatted(select, name);
        List<List<Object>> expected = queries.rows(sql);
        for (Path copy : MoreFiles.listFiles(cache)) {
            Damage.OVERWRITTEN.inflict(copy);
        }
        queries.assertQuery(sql).failure().hasErrorCode(LakeErrorCode.O2_UNREADABLE_FILE);
        assertThat(queries.rows(sql)).isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource
    void testADamagedSidecarChangesNoAnswer(Damage damage) throws IOException {
        String stream = "sidecar_" + damage.name().toLowerCase(Locale.ROOT);
        damage.inflict(lake.path(publish(stream).sidecarKey()));
        assertSearches(stream);
    }

    @Test
    void testAMissingSidecarChangesNoAnswer() throws IOException {
        Files.delete(lake.path(publish("sidecar_missing").sidecarKey()));
        assertSearches("sidecar_missing");
    }

    private void assertSearches(String stream) {
        String count = "SELECT count(*) FROM " + stream + " WHERE ";
        assertThat(queries.count(count + "match_all(_text, 'refused')")).isEqualTo(ROWS / 10);
        assertThat(queries.count(count + "NOT match_all(_text, 'refused')")).isEqualTo(ROWS - ROWS / 10);
        assertThat(queries.count(count + "match_all(_text, '104321')")).isEqualTo(1);
    }

    private FileKey publish(String stream) throws IOException {
        Random random = new Random(1);
        lake.ingest(
                stream,
                IntStream.range(0, ROWS)
                        .mapToObj(n -> "{\"_timestamp\":\"%s\",\"message\":\"%s order %s %016x\"}"
                                .formatted(
                                        LakeQueries.START,
                                        n % 10 == 0 ? "refused" : "served",
                                        100_000 + n,
                                        random.nextLong()))
                        .collect(joining("\n")));
        lake.flush();
        return Iterables.getOnlyElement(lake.files(stream)).key();
    }

    @Test
    void testRowsOutOfReachFailTheQueryUnlessItAllowsPartialResults(@TempDir Path elsewhere) throws IOException {
        lake.ingest("stranded", "{\"message\":\"published\"}");
        lake.ingest("complete", "{\"message\":\"published\"}");
        lake.flush();
        lake.ingest("stranded", "{\"message\":\"in the WAL\"}");
        Path wal = queries.folder().resolve("wal");
        lake.crash();
        Files.move(wal, elsewhere.resolve("wal"));
        lake.restart();
        try {
            for (String sql : List.of("SELECT message FROM stranded", "SELECT count(*) FROM stranded")) {
                queries.assertQuery(sql)
                        .failure()
                        .hasErrorCode(LakeErrorCode.O2_INGESTER_UNREACHABLE)
                        .hasMessageContainingAll(
                                "test-ingester",
                                "default.stranded",
                                "SET SESSION openobserve.allow_partial_results = true");
            }
            queries.assertQuery("SELECT count(*) FROM uncached.default.stranded")
                    .failure()
                    .hasMessageContaining("SET SESSION uncached.allow_partial_results = true");

            Session partial = Session.builder(LakeQueries.SESSION)
                    .setCatalogSessionProperty("openobserve", "allow_partial_results", "true")
                    .build();
            queries.assertQuery(partial, "SELECT message FROM stranded").matches("VALUES 'published'");
            queries.assertQuery(partial, "SELECT count(*) FROM stranded").matches("VALUES BIGINT '1'");
            queries.assertQuery("SELECT message FROM complete").matches("VALUES 'published'");
        } finally {
            lake.crash();
            MoreFiles.deleteRecursively(wal, RecursiveDeleteOption.ALLOW_INSECURE);
            Files.move(elsewhere.resolve("wal"), wal);
            lake.restart();
        }
        queries.assertQuery("SELECT message FROM stranded").matches("VALUES 'published', 'in the WAL'");
    }
}
