package io.o2lake.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.store.DuckDbStore;
import io.o2lake.bench.store.Store;
import io.o2lake.bench.suite.Expected;
import io.o2lake.bench.suite.Query;
import io.o2lake.bench.suite.Row;
import io.o2lake.bench.suite.Suite;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(PER_CLASS)
class TestSuiteOnDuckDb {
    private static final Instant END = Instant.parse("2026-01-01T12:00:00Z");
    private static final int RECORDS = 20_000;

    private List<List<Expected>> rounds;
    private Store duckDb;

    @BeforeAll
    void load() throws Exception {
        Dataset dataset = new Dataset(1, RECORDS, END, null);
        rounds = Suite.rounds(dataset, 2);
        duckDb = new DuckDbStore(dataset);
        duckDb.load();
    }

    @AfterAll
    void close() throws Exception {
        duckDb.close();
    }

    @Test
    void expectedAnswersAgreeWithDuckDb() throws Exception {
        assertThat(QueryResult.measure(duckDb, rounds).values())
                .hasSize(16)
                .allSatisfy(result -> assertThat(result.firstMistake()).isEmpty());
    }

    @Test
    void boundsMoveInEveryRound() {
        List<Query> counts =
                rounds.stream().map(round -> round.getFirst().query()).toList();
        assertThat(counts).extracting(Query::from).doesNotHaveDuplicates();
        assertThat(counts).extracting(Query::to).doesNotHaveDuplicates();
    }

    @Test
    void everyQueryNoticesAMissingRepeatedOrChangedRow() throws Exception {
        for (Expected expected : rounds.getFirst()) {
            List<Row> right = duckDb.answer(expected.query());
            Row first = right.getFirst();
            List<Row> rest = right.subList(1, right.size());
            assertThat(first.value()).as(expected.query().name()).isPositive();
            assertThat(List.of(
                            rest,
                            prepend(first, right),
                            prepend(new Row(first.key() + "x", first.value()), rest),
                            prepend(new Row(first.key(), first.value() / 2), rest)))
                    .as(expected.query().name())
                    .allMatch(wrong -> expected.findMistake(wrong).isPresent());
        }
    }

    @Test
    void theReportMarksAStoreThatHoldsOtherData() throws Exception {
        List<List<Expected>> otherRounds = Suite.rounds(new Dataset(2, RECORDS, END, null), 1);
        StoreResult wrong = result(StoreName.O2, 10, QueryResult.measure(duckDb, otherRounds));
        StoreResult right = result(StoreName.DUCKDB, 40, QueryResult.measure(duckDb, rounds));
        assertThat(wrong.hasWrongAnswer()).isTrue();
        assertThat(Report.render(RECORDS, List.of(wrong, right)))
                .contains("WRONG: o2, newest 100")
                .doesNotContain("WRONG: duckdb")
                .containsPattern("ingest CPU, s/GB +\\| +5.0 \\| +20.0 \\| +0.25 \\|");
    }

    private static StoreResult result(StoreName name, int cpuSeconds, Map<String, QueryResult> queries) {
        LoadCost load = new LoadCost(2_000_000_000, Duration.ofSeconds(1), Duration.ofSeconds(cpuSeconds), 1, 1);
        return new StoreResult(name, load, queries, 1);
    }

    private static List<Row> prepend(Row first, List<Row> rest) {
        List<Row> rows = new ArrayList<>(rest);
        rows.addFirst(first);
        return rows;
    }
}
