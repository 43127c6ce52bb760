package io.o2lake.connector;

import static io.trino.testing.assertions.Assert.assertEventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.o2lake.catalog.LakeFile;
import io.o2lake.ingester.TestingLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LakeQueries.Shared.class)
final class TestDeletes {
    private final LakeQueries queries;
    private final TestingLake lake;

    TestDeletes(LakeQueries queries) {
        this.queries = queries;
        this.lake = queries.lake();
    }

    private void send(String stream, Random random, int from, int to) {
        lake.ingest(
                stream,
                IntStream.range(from, to)
                        .mapToObj(n -> "{\"_timestamp\":%s,\"n\":%s,\"user\":%s,\"log\":\"%s request r%s\"}"
                                .formatted(
                                        LakeQueries.START.toEpochMilli() + random.nextInt(3 * 3600) * 1000L,
                                        n,
                                        random.nextInt(10) == 0 ? null : "\"User" + random.nextInt(8) + "\"",
                                        random.nextBoolean() ? "slow" : "quick",
                                        n))
                        .collect(joining("\n")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "user = 'User3'",
                "lower(user) = 'user3' OR n % 7 = 0",
                "match_all(_text, 'slow') AND user <> 'User1'",
                "n IN (SELECT max(n) FROM $t GROUP BY user)",
                "_timestamp = (SELECT min(_timestamp) FROM $t)",
                "hour(_timestamp) = 1",
                "n < 0",
                "false",
                "true"
            })
    void testExactlyTheRowsThatPassAreGone(String pattern) throws IOException {
        String table = "erased_" + Integer.toHexString(pattern.hashCode());
        String condition = pattern.replace("$t", table);
        Random random = new Random(pattern.hashCode());
        send(table, random, 0, 3000);
        lake.flush();
        send(table, random, 3000, 3500);
        List<String> questions = List.of(
                "SELECT *, _seq FROM %s ORDER BY n",
                "SELECT count(*), min(_timestamp), max(_timestamp) FROM %s",
                "SELECT date_trunc('minute', _timestamp), count(*) FROM %s WHERE match_all(_text, 'request') GROUP BY 1 ORDER BY 1");
        String rest = "(SELECT *, _seq s, _text FROM %s WHERE NOT coalesce(%s, false))".formatted(table, condition);
        List<List<List<Object>>> expected = questions.stream()
                .map(question -> queries.rows(question.replace("*, _seq", "_timestamp, n, user, log, s")
                        .formatted(rest)))
                .toList();
        questions.forEach(question -> queries.rows(question.formatted(table)));

        assertThat(queries.count("DELETE FROM %s WHERE %s".formatted(table, condition)))
                .isEqualTo(3500 - expected.getFirst().size());

        assertThat(questions)
                .map(question -> queries.rows(question.formatted(table)))
                .isEqualTo(expected);
    }

    @Test
    void testNoLiveFileOrSidecarOrWalHasAnErasedValue() throws IOException {
        lake.ingest(
                "forgetful",
                "{\"log\":\"signed in as quetzalcoatl\",\"user\":\"quetzalcoatl\"}\n{\"log\":\"other\",\"user\":\"other\"}");
        assertThat(queries.count("DELETE FROM forgetful WHERE user = 'quetzalcoatl'"))
                .isOne();

        LakeFile file = Iterables.getOnlyElement(lake.files("forgetful"));
        assertThat(file.bounds()).doesNotContain("quetzal");
        try (Stream<Path> wal = Files.walk(lake.walRoot())) {
            assertThat(wal.filter(Files::isRegularFile)).isEmpty();
        }
        assertThat(queries.counts("SELECT log FROM uncached.default.forgetful WHERE match_all(_text, 'quetzalcoatl')"))
                .containsEntry("rowsRemovedByTextIndex", 1L);
        queries.assertQuery(
                        "SELECT account, records, finished >= started FROM \"$erasures\" WHERE stream = 'forgetful'")
                .matches("VALUES ('user', BIGINT '1', true)");
    }

    @Test
    void testNothingElseChangesARow() {
        lake.ingest("unchanged", "{\"n\":1}");
        queries.rows("EXPLAIN DELETE FROM unchanged");
        queries.assertQuery("TABLE \"$erasures\"")
                .result()
                .projected("stream")
                .rows()
                .noneMatch(row -> row.getField(0).equals("unchanged"));
        for (String change : List.of(
                "UPDATE unchanged SET n = 2",
                "MERGE INTO unchanged USING (VALUES 1, 2) v(m) ON n = m WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (n) VALUES (m)")) {
            queries.assertQuery(change).failure().hasMessageContaining("does not support modifying table rows");
        }
        queries.assertQuery("DELETE FROM unchanged WHERE 1 / (n - 1) > 0")
                .failure()
                .hasMessageContaining("Division by zero");
        queries.assertQuery("SELECT n FROM unchanged").matches("VALUES BIGINT '1'");
        assertEventually(
                () -> assertThat(queries.count("DELETE FROM unchanged")).isOne());
    }
}
