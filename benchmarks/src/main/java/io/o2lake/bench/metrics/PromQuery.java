package io.o2lake.bench.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Sets;
import com.google.common.math.DoubleMath;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** A call of the Prometheus API, as a dashboard makes it for the whole range. */
record PromQuery(String title, String call) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final double TOLERANCE = 1e-9;

    static List<PromQuery> suite(Fleet fleet) {
        // Prometheus 2 extrapolates otherwise than 3 in a window that begins before its series does.
        long end = fleet.end().getEpochSecond();
        String range = "start=%s&end=%s".formatted(Math.min(fleet.start().getEpochSecond() + 300, end), end);
        BiFunction<String, String, PromQuery> graph = (title, query) -> new PromQuery(
                title, "/query_range?step=60&%s&query=%s".formatted(range, URLEncoder.encode(query, UTF_8)));
        return List.of(
                graph.apply("One series", "node_memory_MemAvailable_bytes{instance=\"host-1:9100\"}"),
                graph.apply(
                        "Filtered `rate`",
                        "rate(node_network_receive_bytes_total{instance=~\"host-1.*\",device=\"eth0\"}[5m])"),
                graph.apply("`sum by (rate)`", "sum by (mode) (rate(node_cpu_seconds_total[5m]))"),
                graph.apply(
                        "`histogram_quantile`",
                        "histogram_quantile(0.99, sum by (le) (rate(http_request_duration_seconds_bucket[5m])))"),
                graph.apply("`topk`", "topk(5, sum by (instance) (rate(node_schedstat_running_seconds_total[5m])))"),
                new PromQuery("Label values", "/label/instance/values?" + range));
    }

    /** Each point of a reply by its series and time, or each label value. */
    static Map<String, Double> points(String reply) throws IOException {
        JsonNode data = JSON.readTree(reply).required("data");
        Map<String, Double> points = new HashMap<>();
        if (data.isArray()) {
            data.forEach(value -> points.put(value.asText(), 0.0));
        }
        for (JsonNode series : data.path("result")) {
            Map<String, String> labels = new TreeMap<>();
            series.required("metric").forEachEntry((name, value) -> labels.put(name, value.asText()));
            series.required("values")
                    .forEach(point -> points.put(
                            labels + "@" + point.get(0).asLong(), point.get(1).asDouble()));
        }
        return points;
    }

    static Optional<String> difference(Map<String, Double> expected, Map<String, Double> actual) {
        return Sets.union(expected.keySet(), actual.keySet()).stream()
                .filter(point -> {
                    Double wanted = expected.get(point);
                    Double found = actual.get(point);
                    return wanted == null
                            || found == null
                            || !DoubleMath.fuzzyEquals(wanted, found, TOLERANCE * Math.abs(wanted));
                })
                .findFirst()
                .map(point -> "%s is %s, not %s".formatted(point, actual.get(point), expected.get(point)));
    }
}
