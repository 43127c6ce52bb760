package io.o2lake.bench;

import java.util.Map;
import java.util.stream.DoubleStream;

/** @param peakResidentBytes at the end, after the queries */
record StoreResult(StoreName name, LoadCost load, Map<String, QueryResult> queries, long peakResidentBytes) {
    double totalMillis() {
        return medians().sum();
    }

    double geometricMeanMillis() {
        return Math.exp(medians().map(Math::log).average().orElseThrow());
    }

    boolean hasWrongAnswer() {
        return queries.values().stream().anyMatch(QueryResult::isWrong);
    }

    private DoubleStream medians() {
        return queries.values().stream().mapToDouble(QueryResult::medianMillis);
    }
}
