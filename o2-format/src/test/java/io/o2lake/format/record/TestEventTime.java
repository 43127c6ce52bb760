package io.o2lake.format.record;

import static io.o2lake.format.record.Ingested.ARRIVAL;
import static io.o2lake.format.record.Ingested.ingest;
import static io.o2lake.format.record.Ingested.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Collections2;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TestEventTime {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1748772000                              | 10:00:00
            1748772000123                           | 10:00:00.123
            1748772000123456                        | 10:00:00.123456
            1748772000123456789                     | 10:00:00.123456
            1748772000.000001                       | 10:00:00.000001
            1748772000.999999999                    | 10:00:00.999999
            1748772000123.456                       | 10:00:00.123456
            1.74877200025E9                         | 10:00:00.25
            '1748772000.07'                         | 10:00:00.07
            '1748772000123456789'                   | 10:00:00.123456
            '2025-06-01T10:00:00Z'                  | 10:00:00
            '2025-06-01t10:00:00z'                  | 10:00:00
            '2025-06-01T10:00:00.123456789Z'        | 10:00:00.123456
            '2025-06-01 10:00:00.000042'            | 10:00:00.000042
            '2025-06-01 10:00:00,5'                 | 10:00:00.5
            '2025/06/01 10:00:00'                   | 10:00:00
            '2025-06-01T10:00'                      | 10:00:00
            '2025-06-01'                            | 00:00:00
            '20250601T100000Z'                      | 10:00:00
            '2025-06-01T09:59:60Z'                  | 09:59:59
            '2025-06-01T15:45:00+05:45'             | 10:00:00
            '2025-06-01T06:30:00.25-0330'           | 10:00:00.25
            '2025-06-01 12:00:00+02'                | 10:00:00
            '2025-06-01 12:00:00 +0200 CEST'        | 10:00:00
            '2025-06-01 10:00:00 UTC'               | 10:00:00
            '2025-06-01 12:00:00 GMT+2'             | 10:00:00
            '2025-06-01 12:00:00 UTC +02:00'        | 10:00:00
            '2025-06-01T12:00+02:00[Europe/Paris]'  | 10:00:00
            '2025-06-01 12:00:00 Europe/Paris'      | 10:00:00
            'Sun, 01 Jun 2025 10:00:00 GMT'         | 10:00:00
            'Sun, 01 Jun 2025 05:00:00 GMT -0500'   | 10:00:00
            'Sun, 1 Jun 2025 12:00:00 +0200 (CEST)' | 10:00:00
            '1 jun 2025 03:00 PDT'                  | 10:00:00
            """)
    void readsSpelling(String sent, String timeOfDay) {
        Ingested ingested = ingest("{'_timestamp':" + sent + "}");
        assertThat(ingested.onlyRow()).isEmpty();
        assertThat(ingested.times()).containsExactly(Instant.parse("2025-06-01T" + timeOfDay + "Z"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'soon'",
                "''",
                "0",
                "-1748772000",
                "true",
                "[1748772000]",
                "{'s':1}",
                "1e400",
                "9223372036854775807",
                "99999999999999999999",
                "'1999-12-31T23:59:59Z'",
                "'2025-06-16T12:00:00.000001Z'",
                "'2025-02-30T10:00:00Z'",
                "'2025-06-01T25:00:00Z'",
                "'2025-06-01T10:00:00+25:00'",
                "'2025-06-01 10:00:00 IST'",
                "'2025-06-01 10:00:00 PM'",
                "'2025-06-01 10:00:00 UTC PM'",
                "'31 Jun 2025 10:00 GMT'"
            })
    void keepsWhatIsNoTimeAsRaw(String sent) {
        String raw = sent.replaceAll("^'|'$", "").replace('\'', '"');
        for (String key : List.of("_timestamp", "@timestamp")) {
            Ingested ingested = ingest("{'time':1748772000,'" + key + "':" + sent + "}");
            assertThat(ingested.onlyRow()).isEqualTo(Map.of("time", 1748772000L, "_timestamp_raw", raw));
            assertThat(ingested.times()).containsExactly(ARRIVAL);
        }
    }

    @Test
    void strongestKeyWinsInAnyOrder() {
        List<String> keys = List.of("_timestamp", "@timestamp", "timestamp", "time", "date");
        for (int strongest = 0; strongest < keys.size(); strongest++) {
            for (List<String> order : Collections2.permutations(keys.subList(strongest, keys.size()))) {
                String record = order.stream()
                        .map(key -> "'" + key + "':" + (1748772000 + keys.indexOf(key)))
                        .collect(joining(",", "{", "}"));
                assertThat(ingest(record).times())
                        .as(record)
                        .containsExactly(Instant.ofEpochSecond(1748772000L + strongest));
            }
        }
    }

    @Test
    void timeKeysThatAreNotUsedUpStayAsColumns() {
        assertThat(ingest("{'timestamp':1748772000,'time':'noon','date':1748772000.5}")
                        .onlyRow())
                .isEqualTo(Map.of("timestamp", 1748772000L, "time", "noon", "date", 1748772000.5));
        assertThat(ingest("{'@timestamp':1748772001,'_timestamp':1748772000}").onlyRow())
                .isEqualTo(Map.of("_timestamp_2", 1748772001L));
    }

    @Test
    void passesOverNullAndWeakKeysThatAreNoTime() {
        assertThat(ingest("{'_timestamp':null,'timestamp':35,'time':'2031-01-01','date':1748772000.5}")
                        .times())
                .containsExactly(Instant.parse("2025-06-01T10:00:00.5Z"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{'date':'2025-06-01'}",
                "{'Time':1748772000}",
                "{'a':{'time':1748772000}}",
                "{'time':0.25}"
            })
    void fallsBackToArrival(String record) {
        Ingested ingested = ingest(record);
        assertThat(ingested.times()).containsExactly(ARRIVAL);
        assertThat(ingested.onlyRow()).doesNotContainKey("_timestamp_raw");
    }

    @Test
    void acceptsTimesFrom2000ToADayAhead() {
        assertThat(ingest(
                                json("{'time':'2025-06-16T12:00:00Z'}{'time':'2000-01-01'}"),
                                Set.of(),
                                StreamSettings.DEFAULT.withRetentionDays(36_500))
                        .times())
                .containsExactly(Instant.parse("2025-06-16T12:00:00Z"), Instant.parse("2000-01-01T00:00:00Z"));
    }

    @Test
    void refusesOnlyTheRecordOlderThanRetention() {
        Ingested ingested = ingest(json("""
                {'@timestamp':'2025-06-15T11:00:00Z','n':1}
                {'@timestamp':'2025-06-08T11:59:59Z','n':2,'old':true}
                {'@timestamp':'2025-06-08T12:00:01Z','n':3}
                """), Set.of(), StreamSettings.DEFAULT.withRetentionDays(7));
        assertThat(ingested.rows()).isEqualTo(Ingested.numbered(1, 3));
        assertThat(ingested.onlyReason()).contains("2025-06-08T11:59:59Z", "retention of 7 days");
        assertThat(ingested.batches().getFirst().columns()).containsOnlyKeys("_timestamp", "n");
    }

    @Test
    void fractionsOfAnEpochAreExactInAnyUnit() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            BigDecimal micros =
                    BigDecimal.valueOf(random.nextLong(1_000_000_000_000_000_000L, 2_000_000_000_000_000_000L), 3);
            int unitDigits = 3 * random.nextInt(-1, 3);
            BigDecimal sent = micros.movePointLeft(unitDigits).setScale(random.nextInt(1, 12), RoundingMode.DOWN);
            assertThat(EventTime.parse(sent.toPlainString()))
                    .as("%s", sent)
                    .isEqualTo(sent.movePointRight(unitDigits).longValue());
        }
        assertThat(List.of("1767225600.", ".5", "1767225600.1234567x", "1767225600.1.2"))
                .allMatch(text -> EventTime.parse(text) == EventTime.UNREADABLE);
    }
}
