package io.o2lake.format.record;

import static io.o2lake.format.record.Ingested.ingest;
import static io.o2lake.format.record.Ingested.json;
import static io.o2lake.format.record.Ingested.numbered;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

final class TestLimits {
    private static final int RECORD_BYTES = 16 << 20;

    @Test
    void fieldsPastAThousandColumnsGoToAll() {
        Map<String, Object> row =
                ingest("{" + fields(1002) + ",'message':'kept'}").onlyRow();
        assertThat(row)
                .hasSize(1002)
                .containsEntry("f999", 999L)
                .containsEntry("message", "kept")
                .containsEntry("_all", "{\"f1000\":\"1000\",\"f1001\":\"1001\"}");
    }

    @Test
    void existingColumnsCountAndStayInUse() {
        Set<String> existing =
                IntStream.range(0, 999).mapToObj(index -> "f" + index).collect(toSet());
        Ingested ingested = ingest(
                json("{'last':1,'x':1.0,'X':[true],'f7':7}{'f7':8}{'x':'q\\''}"), existing, StreamSettings.DEFAULT);
        assertThat(ingested.rows())
                .containsExactly(
                        Map.of("last", 1L, "f7", 7L, "_all", "{\"x\":\"1\",\"x_2\":\"[true]\"}"),
                        Map.of("f7", 8L),
                        Map.of("_all", "{\"x\":\"q\\\"\"}"));
    }

    @Test
    void columnLimitHoldsAcrossBatches() {
        Ingested ingested =
                ingest(IntStream.range(0, 1600).mapToObj("{'f%s':1}"::formatted).collect(joining()));
        assertThat(ingested.batches()).hasSizeGreaterThan(1);
        assertThat(ingested.rows().get(999)).isEqualTo(Map.of("f999", 1L));
        assertThat(ingested.rows().subList(1000, 1600))
                .allSatisfy(row -> assertThat(row).containsOnlyKeys("_all"));
    }

    @Test
    void veryWideRecordIsStored() {
        assertThat((String) ingest("{" + fields(100_000) + "}").onlyRow().get("_all"))
                .endsWith("\"f99999\":\"99999\"}");
    }

    @Test
    void nameOver255CharactersGoesToAll() {
        for (String letter : List.of("k", "𐐨")) {
            String longest = letter.repeat(255);
            assertThat(ingest("{'%s':1,'%sk':2}".formatted(longest, longest)).onlyRow())
                    .isEqualTo(Map.of(longest, 1L, "_all", "{\"" + longest + "k\":\"2\"}"));
        }
    }

    @Test
    void recordMayHave16MiB() {
        assertThat(((String) ingest(recordOf(RECORD_BYTES)).onlyRow().get("v")).length())
                .isEqualTo(RECORD_BYTES - 8);
        assertRefused(recordOf(RECORD_BYTES + 1), "16 MiB");
        assertRefused(recordOf(RECORD_BYTES + 100_000), "16 MiB");
    }

    @Test
    void recordMayNest100Levels() {
        assertThat(ingest("{'v':" + "[".repeat(99) + "]".repeat(99) + "}").onlyRow())
                .isEqualTo(Map.of("v", "[".repeat(99) + "]".repeat(99)));
        assertRefused("{'v':" + "[".repeat(100) + "]".repeat(100) + "}", "100 levels");
        assertRefused("{'v':".repeat(50_000) + "1" + "}".repeat(50_000), "100 levels");
    }

    @Test
    void refusesKeysThatWouldTakeTooMuchMemory() {
        assertRefused("{'" + "k".repeat(50_001) + "':1}", "a key is longer than the limit of 50000");
        assertRefused("{'" + "k".repeat(40_000) + "':{" + fields(2000) + "}}", "64 MiB");
    }

    @Test
    void longBodyIsCutIntoBatchesInOrder() {
        String body = IntStream.range(0, 20_000).mapToObj("{'n':%s}"::formatted).collect(joining());
        Ingested ingested = ingest(body);
        assertThat(ingested.batches()).hasSizeGreaterThan(1);
        assertThat(ingested.rows())
                .isEqualTo(numbered(LongStream.range(0, 20_000).toArray()));
        assertThat(ingested.batches().stream()
                        .mapToLong(EncodedBatch::originalBytes)
                        .sum())
                .isEqualTo(body.length());
    }

    @Test
    void countsAllRefusalsAndDescribesAHundred() {
        Refusals refusals = ingest("oops\n".repeat(250)).refusals();
        assertThat(refusals.count()).isEqualTo(250);
        assertThat(refusals.described()).hasSize(100);
    }

    private static void assertRefused(String record, String limit) {
        Ingested ingested = ingest("[{'n':1}," + record + ",{'n':3}]");
        assertThat(ingested.onlyReason()).contains(limit);
        assertThat(ingested.rows()).isEqualTo(numbered(1, 3));
    }

    private static String recordOf(int bytes) {
        return "{'v':'" + "x".repeat(bytes - 8) + "'}";
    }

    private static String fields(int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> "'f" + index + "':" + index)
                .collect(joining(","));
    }
}
