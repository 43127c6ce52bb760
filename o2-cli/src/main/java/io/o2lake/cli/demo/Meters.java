package io.o2lake.cli.demo;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The shop's counters, as Prometheus would scrape them. */
final class Meters {
    private static final List<String> BOUNDS =
            List.of("0.01", "0.025", "0.05", "0.1", "0.25", "0.5", "1", "2.5", "+Inf");

    private record Series(String name, String service, String label, String value) {}

    private final Map<Series, Long> counters = new LinkedHashMap<>();
    /** Two runs count apart. */
    private final String instance;

    Meters(String instance) {
        this.instance = instance;
    }

    void count(String service, boolean failed, double seconds) {
        add(new Series("demo_requests_total", service, "status", "200"), !failed);
        add(new Series("demo_requests_total", service, "status", "500"), failed);
        for (String bound : BOUNDS) {
            add(
                    new Series("demo_request_seconds_bucket", service, "le", bound),
                    bound.equals("+Inf") || seconds <= Double.parseDouble(bound));
        }
    }

    private void add(Series series, boolean counts) {
        counters.merge(series, counts ? 1L : 0L, Long::sum);
    }

    void scrape(long micros, int busyConnections, ArrayNode samples) {
        counters.forEach((series, value) -> sample(series, "counter", value, micros, samples));
        sample(
                new Series("demo_pool_connections", "payments", "state", "busy"),
                "gauge",
                busyConnections,
                micros,
                samples);
    }

    private void sample(Series series, String type, long value, long micros, ArrayNode samples) {
        samples.addObject()
                .put("__name__", series.name())
                .put("__type__", type)
                .put("_timestamp", micros)
                .put("service", series.service())
                .put("instance", instance)
                .put(series.label(), series.value())
                .put("value", value);
    }
}
