package io.o2lake.bench;

import com.google.common.math.Quantiles;
import io.o2lake.bench.store.Store;
import io.o2lake.bench.suite.Expected;
import io.o2lake.bench.suite.Row;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How one store did on one query, over all the rounds. */
final class QueryResult {
    private final List<Double> millis = new ArrayList<>();
    private final List<String> mistakes = new ArrayList<>();

    /** Returns the results by query name, in the suite's order.  */
    static Map<String, QueryResult> measure(Store store, List<List<Expected>> rounds)
            throws IOException, SQLException, InterruptedException {
        Map<String, QueryResult> results = new LinkedHashMap<>();
        for (List<Expected> round : rounds) {
            for (Expected expected : round) {
                QueryResult result = results.computeIfAbsent(expected.query().name(), _ -> new QueryResult());
                long startNanos = System.nanoTime();
                List<Row> answer = store.answer(expected.query());
                result.millis.add((System.nanoTime() - startNanos) / 1e6);
                expected.findMistake(answer)
                        .ifPresent(mistake -> result.mistakes.add(mistake + ", for " + expected.query()));
            }
        }
        return results;
    }

    double medianMillis() {
        return Quantiles.median().compute(millis);
    }

    Optional<String> firstMistake() {
        return mistakes.stream().findFirst();
    }

    boolean isWrong() {
        return !mistakes.isEmpty();
    }
}
