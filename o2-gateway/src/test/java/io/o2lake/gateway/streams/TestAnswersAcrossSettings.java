package io.o2lake.gateway.streams;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.compactor.Compactor;
import io.o2lake.compactor.CompactorConfig;
import io.o2lake.format.column.ColumnType;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Filter;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.VarcharType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows are written and merged under changing partitions and indexes, and answers are checked against a plain list. */
class TestAnswersAcrossSettings extends ServedLake {
    private static final List<String> FIELDS = List.of("a", "b", "c");
    private static final List<String> WORDS = List.of("red", "green", "x/y", "null", "größe", "id7f3a9");

    /** In the order in which they widen a column. */
    private static final List<String> NUMBERS = List.of("12", "0", "-7", "2.5", "true");

    private final List<Map<String, String>> rows = new ArrayList<>();
    private Random random;

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void anAnswerNeverDependsOnEarlierSettings(int seed) throws Exception {
        random = new Random(seed);
        create(APP, "{}");
        try (Compactor compactor = new Compactor(
                lake.lake(), new CompactorConfig().setInterval(io.airlift.units.Duration.valueOf("1d")))) {
            for (int round = 0; round < 10; round++) {
                changeSettings();
                addRows(Math.min(3 + round / 3, NUMBERS.size()));
                if (random.nextBoolean()) {
                    changeSettings();
                }
                if (random.nextInt(4) > 0) {
                    lake.flush();
                }
                changeSettings();
                if (round % 3 == 2) {
                    compactor.compactAll();
                }
                checkAnswers();
            }
        }
    }

    private void changeSettings() throws Exception {
        List<String> partitions = Stream.of("a", "b", "k")
                .filter(_ -> random.nextInt(4) == 0)
                .limit(2)
                .map(field -> "{'field':'%s','types':%s}"
                        .formatted(
                                field, random.nextBoolean() ? "'value'" : "{'hash':" + (2 + random.nextInt(2)) + "}"))
                .toList();
        change(
                APP,
                "{'partition_keys':%s,'full_text_search_keys':%s,'index_fields':%s,'bloom_filter_fields':%s}"
                        .formatted(partitions, someFields(), someFields(), someFields()));
    }

    private List<String> someFields() {
        return Stream.of("'a'", "'b'", "'c'", "'k'")
                .filter(_ -> random.nextBoolean())
                .toList();
    }

    private void addRows(int kindsOfNumber) throws Exception {
        List<String> present =
                FIELDS.stream().filter(_ -> random.nextInt(4) > 0).toList();
        List<String> records = new ArrayList<>();
        for (int count = 0; count < 12; count++) {
            Map<String, String> row = new TreeMap<>(
                    Map.of("n", Integer.toString(rows.size()), "k", NUMBERS.get(random.nextInt(kindsOfNumber))));
            present.stream()
                    .filter(_ -> random.nextInt(4) > 0)
                    .forEach(field -> row.put(field, WORDS.get(random.nextInt(WORDS.size()))));
            rows.add(row);
            records.add(row.entrySet().stream()
                    .map(field -> "'" + field.getKey() + "':"
                            + (FIELDS.contains(field.getKey()) ? "'" + field.getValue() + "'" : field.getValue()))
                    .collect(joining(",")));
        }
        ingest(APP, records);
    }

    private void checkAnswers() throws IOException {
        StreamSchema stream = lake.snapshot(APP).schema();
        Set<String> searched = stream.settings().fullTextFields();
        for (String word : WORDS) {
            String field = FIELDS.get(random.nextInt(FIELDS.size()));
            Predicate<Map<String, String>> has = row -> word.equals(row.get(field));
            Predicate<Map<String, String>> matches =
                    row -> Maps.filterKeys(row, searched::contains).containsValue(word);
            check(is(field, word), has);
            check(matches(word), matches);
            check(
                    new Filter.Or(List.of(is(field, word), new Filter.Matches(Column.TEXT, word, true))),
                    has.or(matches.negate()));
        }
        check(
                new Filter.In(new Column("a", ColumnType.VARCHAR), Domain.onlyNull(VarcharType.VARCHAR)),
                row -> !row.containsKey("a"));
        check(matches("12"), row -> searched.contains("k") && row.get("k").equals("12"));
        for (String number : NUMBERS.subList(0, 3)) {
            Object value = switch (stream.columns().get("k")) {
                case BIGINT -> Long.valueOf(number);
                case DOUBLE -> Double.valueOf(number);
                default -> number;
            };
            check(is("k", value), row -> row.get("k").equals(number));
        }
    }

    private void check(Filter filter, Predicate<Map<String, String>> passes) throws IOException {
        assertThat(select(APP, filter))
                .as("%s", filter)
                .isEqualTo(rows.stream().filter(passes).map(row -> row.get("n")).toList());
    }
}
