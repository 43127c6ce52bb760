package io.o2lake.format.record;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is remembered of earlier records and requests changes no row. */
final class TestKeyTree {
    private static final String PADDING = "'image':'registry.example.com/shop/checkout:1.19.9'";

    @Test
    void repeatedObjectsGiveTheRowsOfRecordsReadAlone() {
        Random random = new Random(3);
        KeyTree keys = new KeyTree();
        // Few objects, more than a column keeps distinct, and too many to be worth remembering.
        for (int variety : new int[] {3, 3, 700, 700, 1_000_000, 3}) {
            List<String> records =
                    Stream.generate(() -> record(random, variety)).limit(2_500).toList();
            Ingested together = ingest(String.join("\n", records), Set.of(), keys);
            List<Ingested> alone = records.stream().map(Ingested::ingest).toList();
            assertThat(together.rows())
                    .isEqualTo(
                            alone.stream().flatMap(one -> one.rows().stream()).toList());
            assertThat(together.refusals().count())
                    .isEqualTo(alone.stream()
                            .mapToLong(one -> one.refusals().count())
                            .sum())
                    .isPositive();
        }
    }

    /** Objects start alike, and a key before or after one may take the name of its field. */
    private static String record(Random random, int variety) {
        int number = random.nextInt(variety);
        String object = "{%s,'pod':'p\\u00e9-%s','n':%s,'r':0.5,'up':true,'no':null,'l':{%s,'deep':{'a':[1]}}%s}"
                .formatted(PADDING, number, number, PADDING, number % 2 == 0 ? "" : " ,'pod':'again' ");
        return switch (random.nextInt(20)) {
            case 0 -> "{'k_pod':'before','k':%s}".formatted(object);
            case 1 -> "{'k':%s,'k':%s,'k_image':'after'}".formatted(object, object);
            case 2 -> "{'k':%s,'broken':}".formatted(object);
            case 3 -> "{'k':{}}";
            default -> "{'k':%s,'row':%s}".formatted(object, random.nextInt());
        };
    }

    @Test
    void aBodyThatEndsInsideAKnownObjectIsCutOff() {
        String whole = "{'k':{%s,'pod':'one'}}".formatted(PADDING);
        KeyTree keys = new KeyTree();
        ingest(whole + "{'k':{%s}}".formatted(PADDING) + whole, Set.of(), keys);
        for (int length = 1; length < whole.length(); length++) {
            assertThat(ingest(whole.substring(0, length), Set.of(), keys).onlyReason())
                    .isEqualTo(Ingested.ingest(whole.substring(0, length)).onlyReason());
        }
    }

    @Test
    void eachRequestDecidesAnewWhichFieldsHaveColumns() {
        String record = "{'k':{%s}}".formatted(PADDING);
        Set<String> full = IntStream.range(0, ColumnQuota.MAX_COLUMNS)
                .mapToObj(number -> "c" + number)
                .collect(toSet());
        KeyTree keys = new KeyTree();
        assertThat(ingest(record, Set.of(), keys).onlyRow()).containsOnlyKeys("k_image");
        assertThat(ingest(record, full, keys).onlyRow()).containsOnlyKeys("_all");
        assertThat(ingest(record, Set.of(), keys).onlyRow()).containsOnlyKeys("k_image");
    }

    @Test
    void keysThatNeverRecurDoNotPileUp() {
        KeyTree keys = new KeyTree();
        for (int request = 0; request < 30; request++) {
            String prefix = "{'r" + request + "_";
            ingest(
                    IntStream.range(0, 1_000)
                            .mapToObj(key -> prefix + key + "':null}")
                            .collect(joining()),
                    Set.of(),
                    keys);
            assertThat(keys.bytes()).isLessThanOrEqualTo(2 << 20);
        }
    }

    private static Ingested ingest(String body, Set<String> columns, KeyTree keys) {
        return Ingested.ingest(Ingested.json(body), columns, StreamSettings.DEFAULT, keys);
    }
}
