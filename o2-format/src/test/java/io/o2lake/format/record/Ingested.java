package io.o2lake.format.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.o2lake.format.Values;
import io.o2lake.format.arrow.ArrowBatch;
import io.o2lake.format.column.OwnColumns;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What a body turns into. A row maps its columns to values, without nulls, {@code _timestamp} and {@code _seq}. */
record Ingested(List<Map<String, Object>> rows, List<Instant> times, List<EncodedBatch> batches, Refusals refusals) {
    static final Instant ARRIVAL = Instant.parse("2025-06-15T12:00:00Z");

    /** Single quotes stand for double ones. */
    static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    static Ingested ingest(String body) {
        return ingest(json(body));
    }

    static Ingested ingest(byte[] body) {
        return ingest(body, Set.of(), StreamSettings.DEFAULT);
    }

    static Ingested ingest(byte[] body, Set<String> existingColumns, StreamSettings settings) {
        return ingest(body, existingColumns, settings, new KeyTree());
    }

    static Ingested ingest(byte[] body, Set<String> existingColumns, StreamSettings settings, KeyTree keys) {
        List<EncodedBatch> batches = new ArrayList<>();
        // A server's buffer is longer than the body, and what lies beyond must not be read.
        byte[] buffer = Bytes.concat(body, json("'}]{'beyond':1}"));
        Refusals refusals = JsonRecords.read(
                buffer, body.length, new BatchBuilder(existingColumns, settings, 3650, ARRIVAL, keys, batches::add));
        Ingested ingested = new Ingested(new ArrayList<>(), new ArrayList<>(), batches, refusals);
        batches.forEach(batch -> ingested.addRows(new ArrowBatch(batch.arrow(), 0)));
        return ingested;
    }

    private void addRows(ArrowBatch batch) {
        Map<String, List<Object>> columns = new LinkedHashMap<>();
        batch.columns().forEach((name, type) -> columns.put(name, Values.of(type, batch.column(name))));
        for (int index = 0; index < batch.rowCount(); index++) {
            Map<String, Object> row = new LinkedHashMap<>();
            for (Map.Entry<String, List<Object>> column : columns.entrySet()) {
                row.put(column.getKey(), column.getValue().get(index));
            }
            row.values().removeIf(Objects::isNull);
            row.remove(OwnColumns.SEQUENCE);
            times.add(Instant.EPOCH.plus((Long) row.remove(OwnColumns.TIMESTAMP), ChronoUnit.MICROS));
            rows.add(row);
        }
    }

    Map<String, Object> onlyRow() {
        assertThat(refusals.described()).isEmpty();
        assertThat(rows).hasSize(1);
        return rows.getFirst();
    }

    String onlyReason() {
        assertThat(refusals.described()).hasSize(1);
        return refusals.described().getFirst().reason();
    }

    List<Object> column(String name) {
        return rows.stream().map(row -> row.get(name)).toList();
    }

    /** The rows {@code {"n":…}}. */
    static List<Map<String, Object>> numbered(long... numbers) {
        return Arrays.stream(numbers)
                .mapToObj(number -> Map.<String, Object>of("n", number))
                .toList();
    }
}
