package io.o2lake.bench.protocols;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Timestamp;
import io.airlift.compress.v3.snappy.SnappyJavaCompressor;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.InstrumentationScope;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Writes the same records, with the same fields, in each protocol. Loki and OTLP group a batch by pod, as their shippers do. */
final class Encoders {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Encoders() {}

    static byte[] lines(List<Sample> batch) {
        return Bytes.concat(batch.stream().map(Sample::line).toArray(byte[][]::new));
    }

    static byte[] bulk(List<Sample> batch) {
        return joined(batch, "", "", "", sample -> "{\"create\":{}}\n" + new String(sample.line(), UTF_8));
    }

    /** The time moves from the event to its envelope. */
    static byte[] hec(List<Sample> batch) {
        return joined(batch, "", "", "", sample -> {
            String line = new String(sample.line(), UTF_8).strip();
            return "{\"time\":" + BigDecimal.valueOf(sample.nanos() / 1000, 6) + ",\"event\":{"
                    + line.substring(line.indexOf(',') + 1) + "}";
        });
    }

    static byte[] firehose(List<Sample> batch) {
        return joined(
                batch, "{\"requestId\":\"r\",\"timestamp\":0,\"records\":[", ",", "]}", sample -> data(sample.line()));
    }

    static byte[] pubSub(List<Sample> batch) {
        return ("{\"message\":" + data(lines(batch)) + ",\"subscription\":\"s\"}").getBytes(UTF_8);
    }

    private static String data(byte[] payload) {
        return "{\"data\":\"" + Base64.getEncoder().encodeToString(payload) + "\"}";
    }

    private static byte[] joined(
            List<Sample> batch, String start, String between, String end, Function<Sample, String> writer) {
        return batch.stream().map(writer).collect(joining(between, start, end)).getBytes(UTF_8);
    }

    private static Collection<List<Sample>> byPod(List<Sample> batch) {
        return batch.stream()
                .collect(groupingBy(sample -> sample.record().pod().name(), LinkedHashMap::new, toList()))
                .values();
    }

    static byte[] lokiJson(List<Sample> batch) throws IOException {
        ObjectNode request = JSON.createObjectNode();
        ArrayNode streams = request.putArray("streams");
        for (List<Sample> pod : byPod(batch)) {
            ArrayNode values = streams.addObject()
                    .putPOJO("stream", pod.getFirst().source())
                    .putArray("values");
            pod.forEach(sample -> values.addArray()
                    .add(Long.toString(sample.nanos()))
                    .add(sample.record().message())
                    .addPOJO(sample.metadata()));
        }
        return JSON.writeValueAsBytes(request);
    }

    static byte[] lokiProtobuf(List<Sample> batch) throws IOException {
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        for (List<Sample> pod : byPod(batch)) {
            ByteArrayOutputStream stream = new ByteArrayOutputStream();
            String labels = pod.getFirst().source().entrySet().stream()
                    .map(label -> label.getKey() + "=\"" + label.getValue() + '"')
                    .collect(joining(", ", "{", "}"));
            writeField(stream, 1, labels.getBytes(UTF_8));
            for (Sample sample : pod) {
                writeField(stream, 2, lokiEntry(sample));
            }
            writeField(request, 1, stream.toByteArray());
        }
        SnappyJavaCompressor snappy = new SnappyJavaCompressor();
        byte[] packed = new byte[snappy.maxCompressedLength(request.size())];
        return Arrays.copyOf(
                packed, snappy.compress(request.toByteArray(), 0, request.size(), packed, 0, packed.length));
    }

    private static byte[] lokiEntry(Sample sample) throws IOException {
        Instant time = sample.record().time();
        ByteArrayOutputStream entry = new ByteArrayOutputStream();
        writeField(
                entry,
                1,
                Timestamp.newBuilder()
                        .setSeconds(time.getEpochSecond())
                        .setNanos(time.getNano())
                        .build()
                        .toByteArray());
        writeField(entry, 2, sample.record().message().getBytes(UTF_8));
        for (Map.Entry<String, String> field : sample.metadata().entrySet()) {
            ByteArrayOutputStream pair = new ByteArrayOutputStream();
            writeField(pair, 1, field.getKey().getBytes(UTF_8));
            writeField(pair, 2, field.getValue().getBytes(UTF_8));
            writeField(entry, 3, pair.toByteArray());
        }
        return entry.toByteArray();
    }

    private static void writeField(OutputStream message, int number, byte[] value) throws IOException {
        CodedOutputStream out = CodedOutputStream.newInstance(message, 32);
        out.writeByteArray(number, value);
        out.flush();
    }

    static byte[] otlpJson(List<Sample> batch) throws IOException {
        ObjectNode request = JSON.createObjectNode();
        ArrayNode resources = request.putArray("resourceLogs");
        for (List<Sample> pod : byPod(batch)) {
            ObjectNode resource = resources.addObject();
            putAttributes(resource.putObject("resource"), pod.getFirst().source());
            ObjectNode scope = resource.putArray("scopeLogs").addObject();
            scope.putObject("scope");
            ArrayNode records = scope.putArray("logRecords");
            for (Sample sample : pod) {
                ObjectNode record = records.addObject()
                        .put("timeUnixNano", Long.toString(sample.nanos()))
                        .put("severityText", sample.record().level());
                record.putObject("body").put("stringValue", sample.record().message());
                putAttributes(record, sample.attributes());
                if (sample.record().traceId() != null) {
                    record.put("traceId", sample.record().traceId())
                            .put("spanId", sample.record().spanId());
                }
            }
        }
        return JSON.writeValueAsBytes(request);
    }

    private static void putAttributes(ObjectNode owner, Map<String, ?> fields) {
        ArrayNode attributes = owner.putArray("attributes");
        fields.forEach((name, value) -> attributes
                .addObject()
                .put("key", name)
                .putObject("value")
                .put(value instanceof Integer ? "intValue" : "stringValue", value.toString()));
    }

    static byte[] otlpProtobuf(List<Sample> batch) {
        ExportLogsServiceRequest.Builder request = ExportLogsServiceRequest.newBuilder();
        for (List<Sample> pod : byPod(batch)) {
            ResourceLogs.Builder resource = request.addResourceLogsBuilder();
            resource.getResourceBuilder()
                    .addAllAttributes(attributes(pod.getFirst().source()));
            ScopeLogs.Builder scope =
                    resource.addScopeLogsBuilder().setScope(InstrumentationScope.getDefaultInstance());
            for (Sample sample : pod) {
                scope.addLogRecordsBuilder()
                        .setTimeUnixNano(sample.nanos())
                        .setSeverityText(sample.record().level())
                        .setBody(AnyValue.newBuilder()
                                .setStringValue(sample.record().message()))
                        .addAllAttributes(attributes(sample.attributes()))
                        .setTraceId(ByteString.fromHex(
                                requireNonNullElse(sample.record().traceId(), "")))
                        .setSpanId(ByteString.fromHex(
                                requireNonNullElse(sample.record().spanId(), "")));
            }
        }
        return request.build().toByteArray();
    }

    private static List<KeyValue> attributes(Map<String, ?> fields) {
        return fields.entrySet().stream()
                .map(field -> KeyValue.newBuilder()
                        .setKey(field.getKey())
                        .setValue(
                                field.getValue() instanceof Integer number
                                        ? AnyValue.newBuilder().setIntValue(number)
                                        : AnyValue.newBuilder()
                                                .setStringValue(field.getValue().toString()))
                        .build())
                .toList();
    }

    static byte[] otlpGrpc(List<Sample> batch) {
        byte[] message = otlpProtobuf(batch);
        return ByteBuffer.allocate(5 + message.length)
                .put((byte) 0)
                .putInt(message.length)
                .put(message)
                .array();
    }
}
