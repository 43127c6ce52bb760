package io.o2lake.bench.protocols;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.data.LogRecord;
import io.o2lake.bench.data.NdjsonBodies;
import io.o2lake.bench.data.Pod;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A record of the data set, in the shapes that the protocols need.
 *
 * @param line as JSON, with its line end
 * @param source the flattened fields that all records of its pod share
 */
record Sample(LogRecord record, byte[] line, Map<String, String> source) {
    static List<Sample> all(Dataset dataset) throws IOException {
        Map<Pod, Map<String, String>> sources = new HashMap<>();
        List<Sample> samples = new ArrayList<>();
        NdjsonBodies lines = new NdjsonBodies(dataset, 1, "");
        for (NdjsonBodies.Body line = lines.next(); line != null; line = lines.next()) {
            LogRecord record = dataset.record(line.firstIndex());
            Map<String, String> source = sources.get(record.pod());
            if (source == null) {
                source = new LinkedHashMap<>(
                        Map.of("service", record.pod().service().name()));
                flatten(
                        "kubernetes",
                        new ObjectMapper().readTree(record.pod().metadataJson().getValue()),
                        source);
                sources.put(record.pod(), source);
            }
            samples.add(new Sample(record, line.bytes(), source));
        }
        return samples;
    }

    private static void flatten(String name, JsonNode value, Map<String, String> target) {
        if (value.isObject()) {
            value.properties()
                    .forEach(member ->
                            flatten(name + "_" + member.getKey().replace('-', '_'), member.getValue(), target));
        } else {
            target.put(name, value.asText());
        }
    }

    long nanos() {
        return ChronoUnit.NANOS.between(Instant.EPOCH, record.time());
    }

    /** The fields that OTLP has no place of their own for. */
    Map<String, Object> attributes() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("stream", record.level().equals("error") ? "stderr" : "stdout");
        Optional.ofNullable(record.status()).ifPresent(status -> fields.put("status", status));
        Optional.ofNullable(record.durationMillis()).ifPresent(millis -> fields.put("duration_ms", millis));
        return fields;
    }

    /** All that is neither its source, time nor message. */
    Map<String, String> metadata() {
        Map<String, String> fields = new LinkedHashMap<>(Map.of("level", record.level()));
        attributes().forEach((name, value) -> fields.put(name, value.toString()));
        Optional.ofNullable(record.traceId()).ifPresent(id -> fields.put("trace_id", id));
        Optional.ofNullable(record.spanId()).ifPresent(id -> fields.put("span_id", id));
        return fields;
    }
}
