package io.o2lake.format.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.Values;
import io.o2lake.format.arrow.ArrowBatch;
import io.o2lake.format.column.OwnColumns;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** What a protocol's body turns into. Streams whose names start with "no" are refused, and the others lower-cased. */
record Delivered(Map<String, List<Map<String, Object>>> streams, List<EncodedBatch> batches, Refusals refusals) {
    static final long ARRIVAL_MICROS = Ingested.ARRIVAL.toEpochMilli() * 1000;

    interface Protocol {
        void read(Slice body, Destinations destinations);
    }

    static final Protocol BULK = (body, to) -> BulkRecords.read(body, "s", to, (_, _) -> {});
    static final Protocol HEC = (body, to) -> HecRecords.readEvents(body, "s", Map.of(), to);
    static final Protocol HEC_RAW = (body, to) -> HecRecords.readRaw(body, "s", Map.of(), to);
    static final Protocol LOKI_JSON = (body, to) -> LokiRecords.read(MessageReader.ofJson(body), "s", to);
    static final Protocol LOKI_PROTOBUF = (body, to) -> LokiRecords.read(MessageReader.ofProtobuf(body), "s", to);
    static final Protocol OTLP_JSON = (body, to) -> OtlpLogs.read(MessageReader.ofJson(body), "s", to);
    static final Protocol OTLP_PROTOBUF = (body, to) -> OtlpLogs.read(MessageReader.ofProtobuf(body), "s", to);
    static final Protocol FIREHOSE = (body, to) -> CloudRecords.readFirehose(body, "s", Delivered::gunzip, to, _ -> {});
    static final Protocol PUB_SUB = (body, to) -> CloudRecords.readPubSub(body, "s", Delivered::gunzip, to);

    private static Slice gunzip(Slice compressed) throws IOException {
        return Slices.wrappedBuffer(
                new GZIPInputStream(new ByteArrayInputStream(compressed.getBytes())).readAllBytes());
    }

    /** Single quotes stand for double ones. */
    static Delivered by(Protocol protocol, String body) {
        return by(protocol, Ingested.json(body));
    }

    static Delivered by(Protocol protocol, byte[] body) {
        Map<String, List<Map<String, Object>>> streams = new LinkedHashMap<>();
        List<EncodedBatch> batches = new ArrayList<>();
        Destinations destinations = new Destinations(new Destinations.Streams() {
            @Override
            public String resolve(String sent) throws BadRecordException {
                if (sent.startsWith("no")) {
                    throw new BadRecordException("not that stream");
                }
                return sent.toLowerCase(Locale.ROOT);
            }

            @Override
            public BatchBuilder open(String stream) {
                return new BatchBuilder(Set.of(), StreamSettings.DEFAULT, 3650, Ingested.ARRIVAL, batch -> {
                    batches.add(batch);
                    streams.computeIfAbsent(stream, _ -> new ArrayList<>()).addAll(rowsOf(batch));
                });
            }
        });
        // A server's buffer is longer than the body, and what lies beyond must not be read.
        protocol.read(
                Slices.wrappedBuffer(Bytes.concat(body, Ingested.json("'}]}]}\n{'beyond':1}")), 0, body.length),
                destinations);
        destinations.finish();
        return new Delivered(streams, batches, destinations.refusals());
    }

    /** A row has no {@code _timestamp} if that is its arrival. */
    private static List<Map<String, Object>> rowsOf(EncodedBatch encoded) {
        ArrowBatch batch = new ArrowBatch(encoded.arrow(), 0);
        List<Map<String, Object>> rows = Stream.<Map<String, Object>>generate(HashMap::new)
                .limit(batch.rowCount())
                .toList();
        encoded.columns().forEach((name, type) -> {
            List<Object> values = Values.of(type, batch.column(name));
            for (int row = 0; row < values.size(); row++) {
                if (values.get(row) != null) {
                    rows.get(row).put(name, values.get(row));
                }
            }
        });
        rows.forEach(row -> row.remove(OwnColumns.TIMESTAMP, ARRIVAL_MICROS));
        return rows;
    }

    List<Map<String, Object>> rows() {
        return streams.getOrDefault("s", List.of());
    }

    Map<String, Object> onlyRow() {
        assertThat(refusals.described()).isEmpty();
        assertThat(rows()).hasSize(1);
        return rows().getFirst();
    }

    List<Object> column(String name) {
        return rows().stream().map(row -> row.get(name)).toList();
    }

    List<String> reasons() {
        return refusals.described().stream().map(Refusals.Refusal::reason).toList();
    }

    static void assertBadBody(Protocol protocol, String body, String reason) {
        assertThatThrownBy(() -> by(protocol, body))
                .isInstanceOf(BadBodyException.class)
                .hasMessageContaining(reason);
    }
}
