package io.o2lake.bench.store;

import static io.o2lake.bench.suite.Query.Shape.COUNT;
import static io.o2lake.bench.suite.Query.Shape.NEWEST;
import static io.o2lake.bench.suite.Query.Shape.PERCENTILE_BY_SERVICE;
import static io.o2lake.bench.suite.Query.Shape.PER_MINUTE;
import static io.o2lake.bench.suite.Query.Shape.TOP_PODS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import io.o2lake.bench.suite.Query;
import io.o2lake.bench.suite.Row;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Asks the suite's queries through the search API. */
public final class SearchClient {
    private final Http http;

    SearchClient(Http http) {
        this.http = http;
    }

    private static String request(Query query) {
        ObjectNode request = Http.JSON.createObjectNode();
        request.putObject("query")
                .put("sql", SqlDialect.TRINO.sql(query, "true"))
                .put("start_time", ChronoUnit.MICROS.between(Instant.EPOCH, query.from()))
                .put("end_time", ChronoUnit.MICROS.between(Instant.EPOCH, query.to()));
        return request.toString();
    }

    public List<Row> answer(Query query) throws IOException, InterruptedException {
        return http.callJson("POST", "/api/default/_search", request(query))
                .path("hits")
                .valueStream()
                .filter(hit -> query.shape() != Query.Shape.PERCENTILE_BY_SERVICE || hit.size() == 2)
                .map(hit -> read(query, hit))
                .toList();
    }

    private static Row read(Query query, JsonNode hit) {
        List<JsonNode> values = hit.valueStream().toList();
        return switch (query.shape()) {
            case COUNT -> Row.count(values.getFirst().asLong());
            case NEWEST ->
                Row.record(
                        Instant.EPOCH.plus(hit.path("_timestamp").asLong(), ChronoUnit.MICROS),
                        hit.path("kubernetes_pod_name").asText(),
                        hit.path("message").asText());
            case PER_MINUTE ->
                Row.minute(
                        Instant.parse(values.getFirst().asText() + "Z"),
                        values.getLast().asLong());
            case TOP_PODS, PERCENTILE_BY_SERVICE ->
                new Row(values.getFirst().asText(), values.getLast().asDouble());
        };
    }

    /** Streams the whole answer, and says how long its first hit took. */
    public Duration timeFirstHit(Query query) throws IOException, InterruptedException {
        Stopwatch running = Stopwatch.createStarted();
        try (Stream<String> lines = http.lines("/api/default/_search_stream", request(query))) {
            return lines.filter(line -> line.startsWith("data: {\"hits\":[{"))
                    .map(_ -> running.elapsed())
                    .min(Comparator.naturalOrder())
                    .orElseThrow(() -> new IOException("no hit for " + query));
        }
    }
}
