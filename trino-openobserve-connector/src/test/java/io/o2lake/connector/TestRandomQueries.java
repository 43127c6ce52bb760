package io.o2lake.connector;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import io.trino.Session;
import io.trino.spi.type.TimeZoneKey;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a scan selects by bounds and sidecars equals what the engine finds by testing each row. */
@ExtendWith(LakeQueries.Shared.class)
final class TestRandomQueries {
    private static final int REQUESTS = 10;
    private static final int PREDICATES = 40;
    private static final int COUNTS = 5;
    private static final int SHAPES = Integer.getInteger("o2.shapes", 48);

    private final LakeQueries queries;

    TestRandomQueries(LakeQueries queries) {
        this.queries = queries;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void testPushedDownAnswersEqualRowByRowAnswers(int seed) throws IOException {
        String stream = "random_" + seed;
        RandomLogs logs = new RandomLogs(seed);
        fill(stream, logs, new Random(-seed));
        Map<String, String> types = types(stream);
        List<String> predicates = Stream.concat(
                        Stream.generate(logs::timePredicate).limit(COUNTS),
                        Stream.generate(() -> logs.predicate(types, 2)).limit(PREDICATES))
                .toList();
        // In the select list a predicate is not pushed down.
        List<List<Object>> verdicts =
                queries.rows("SELECT %s, n FROM %s ORDER BY n".formatted(String.join(", ", predicates), stream));
        assertThat(Lists.transform(verdicts, List::getLast))
                .isEqualTo(LongStream.range(0, logs.rowCount()).boxed().toList());

        int selective = 0;
        for (int index = 0; index < predicates.size(); index++) {
            List<Object> expected = passing(verdicts, index);
            String source = " FROM %s WHERE %s".formatted(stream, predicates.get(index));
            assertThat(Lists.transform(queries.rows("SELECT n" + source + " ORDER BY n"), List::getFirst))
                    .as(source)
                    .isEqualTo(expected);
            if (index < COUNTS) {
                assertThat(queries.count("SELECT count(*)" + source)).as(source).isEqualTo(expected.size());
            }
            selective += expected.isEmpty() || expected.size() == verdicts.size() ? 0 : 1;
        }
        assertThat(selective).as("predicates that keep some rows but not all").isGreaterThan(predicates.size() / 2);

        String everything = "SELECT *, _text FROM %s ORDER BY n".formatted(stream);
        List<List<Object>> partlyFresh = queries.rows(everything);
        queries.lake().flush();
        assertThat(queries.rows(everything)).isEqualTo(partlyFresh);
    }

    /** The last zones have daylight saving, and offsets of half and three quarters of an hour. */
    @ParameterizedTest
    @CsvSource({"11, UTC", "12, America/St_Johns", "13, Australia/Lord_Howe", "14, Pacific/Chatham"})
    void testPushdownAndCachesChangeNoAnswer(int seed, String zone) throws IOException {
        String stream = "shapes_" + seed;
        RandomLogs logs = new RandomLogs(seed);
        Random random = new Random(-seed);
        fill(stream, logs, random);
        Session pushed = Session.builder(LakeQueries.SESSION)
                .setTimeZoneKey(TimeZoneKey.getTimeZoneKey(zone))
                .build();
        Session plain = Session.builder(pushed)
                .setCatalog("uncached")
                .setSystemProperty("allow_pushdown_into_connectors", "false")
                .setSystemProperty("enable_dynamic_filtering", "false")
                .build();
        RandomQueries shapes = new RandomQueries(logs, random, types(stream));
        List<String> asked = Stream.generate(shapes::next)
                .limit(SHAPES)
                .map(shape -> shape.formatted(stream))
                .toList();

        for (String sql : asked) {
            assertSameRows(pushed, plain, sql);
        }
        // The caches are now full of results from before these rows, which are in a wider schema and then in a file.
        queries.lake()
                .ingest(
                        stream,
                        logs.request(50, 1)
                                + "{\"n\":-1,\"_timestamp\":\"%s\",\"error\":\"timeout\"}"
                                        .formatted(LakeQueries.START));
        for (int index = 0; index < asked.size(); index += 3) {
            if (index == asked.size() / 6 * 3) {
                queries.lake().flush();
            }
            assertSameRows(pushed, plain, asked.get(index));
        }
    }

    private void assertSameRows(Session pushed, Session plain, String sql) {
        assertThat(HashMultiset.create(queries.rows(pushed, sql)))
                .as(sql)
                .isEqualTo(HashMultiset.create(queries.rows(plain, sql)));
    }

    private Map<String, String> types(String stream) {
        return queries.rows("DESCRIBE " + stream).stream()
                .collect(toMap(column -> (String) column.get(0), column -> (String) column.get(1)));
    }

    /** One request is large enough for a file of several blocks. The last stays fresh. */
    private void fill(String stream, RandomLogs logs, Random random) throws IOException {
        int large = random.nextInt(REQUESTS - 2);
        for (int request = 0; request < REQUESTS; request++) {
            if (request == REQUESTS - 2 || random.nextInt(3) > 0) {
                queries.lake().flush();
            } else if (random.nextInt(3) == 0) {
                queries.lake().crash();
                queries.lake().restart();
            }
            queries.lake()
                    .ingest(
                            stream,
                            logs.request(
                                    request == large ? 5000 : 1 + random.nextInt(100), request / (REQUESTS - 1.0)));
        }
    }

    private static List<Object> passing(List<List<Object>> verdicts, int predicate) {
        return verdicts.stream()
                .filter(row -> Objects.equals(row.get(predicate), true))
                .map(List::getLast)
                .toList();
    }
}
