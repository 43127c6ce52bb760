package io.o2lake.format.record;

import static io.o2lake.format.record.Ingested.ingest;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TestKeys {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UserId        | userid
            k8s.io/name   | k8s_io_name
            a  b--c       | a__b__c
            ''            | _
            9lives        | 9lives
            Straße        | straße
            ГОРОД         | город
            城市          | 城市
            किताब         | किताब
            𐐀            | 𐐨
            ok😀          | ok_
            a\\u0000b     | a_b
            \\ud801\\udc00 | 𐐨
            """)
    void normalizesKey(String sent, String name) {
        assertThat(ingest("{'" + sent + "':1}").onlyRow()).isEqualTo(Map.of(name, 1L));
    }

    @Test
    void joinsThreeLevelsAndKeepsDeeperOnesAsJson() {
        assertThat(ingest("{'A':{'x':1,'':2,'B':{'y':3,'C':{'Z':{'q': 4}}}}}").onlyRow())
                .isEqualTo(Map.of("a_x", 1L, "a__", 2L, "a_b_y", 3L, "a_b_c", "{\"Z\":{\"q\":4}}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[]",
                "[7,'x',null,false]",
                "[{'Id':1},{}]",
                "[[0],[]]",
                "[1.50,1e400,123456789012345678901234567890]",
                "['é😀\\n\\'']"
            })
    void keepsArrayAsJson(String array) {
        assertThat(ingest("{'a':" + array + "}").onlyRow()).isEqualTo(Map.of("a", array.replace('\'', '"')));
    }

    @Test
    void nullsAndEmptyObjectsGiveNoColumn() {
        Ingested ingested = ingest("{'a':null,'b':{},'c':{'d':null},'A':''}");
        assertThat(ingested.onlyRow()).isEqualTo(Map.of("a", ""));
        assertThat(ingested.batches().getFirst().columns()).containsOnlyKeys("_timestamp", "a");
    }

    @Test
    void laterKeyTakesFirstFreeName() {
        assertThat(ingest("""
                {'net':{'rx':1},'net.rx':2,'NET-RX':3}
                {'net_rx':4}
                {'a':1,'a':2}
                {'a_2':1,'a':2,'A':3}
                {'a':1,'A':2,'a_2':3}
                """).rows())
                .containsExactly(
                        Map.of("net_rx", 1L, "net_rx_2", 2L, "net_rx_3", 3L),
                        Map.of("net_rx", 4L),
                        Map.of("a", 1L, "a_2", 2L),
                        Map.of("a_2", 1L, "a", 2L, "a_3", 3L),
                        Map.of("a", 1L, "a_2", 2L, "a_2_2", 3L));
    }

    @Test
    void ownColumnsCountAsTaken() {
        assertThat(ingest("{'_TIMESTAMP':1,'_timestamp_raw':2,'_seq':3,'.text':4,'@all':5}")
                        .onlyRow())
                .isEqualTo(
                        Map.of("_timestamp_2", 1L, "_timestamp_raw_2", 2L, "_seq_2", 3L, "_text_2", 4L, "_all_2", 5L));
    }

    @Test
    void namesDoNotDependOnEarlierRecords() {
        Random random = new Random(1);
        List<String> keys = List.of("a", "A", "a_2", "a_b", "a.b", "b", "", "_seq");
        List<String> records = Stream.generate(() -> random.ints(random.nextInt(6), 0, keys.size())
                        .mapToObj(key -> "'" + keys.get(key) + "':"
                                + (random.nextInt(4) == 0 ? "{'b':%s}" : "%s").formatted(random.nextInt(100)))
                        .collect(joining(",", "{", "}")))
                .limit(500)
                .toList();
        assertThat(ingest(String.join("\n", records)).rows())
                .isEqualTo(
                        records.stream().map(record -> ingest(record).onlyRow()).toList());
    }
}
