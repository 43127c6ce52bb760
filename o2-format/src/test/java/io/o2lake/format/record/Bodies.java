package io.o2lake.format.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.util.JsonFormat;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.resource.v1.Resource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** Writes the protocols' messages with protobuf's own library. */
final class Bodies {
    /** Before {@link Ingested#ARRIVAL}. */
    static final long MICROS = 1_749_000_000_123_456L;

    static final long NANOS = MICROS * 1000 + 789;

    private Bodies() {}

    static AnyValue text(String text) {
        return AnyValue.newBuilder().setStringValue(text).build();
    }

    static KeyValue attribute(String key, Object value) {
        return KeyValue.newBuilder().setKey(key).setValue(value(value)).build();
    }

    static AnyValue value(Object value) {
        AnyValue.Builder any = AnyValue.newBuilder();
        switch (value) {
            case null -> {}
            case String text -> any.setStringValue(text);
            case Boolean truth -> any.setBoolValue(truth);
            case Long integer -> any.setIntValue(integer);
            case Double fraction -> any.setDoubleValue(fraction);
            case byte[] bytes -> any.setBytesValue(ByteString.copyFrom(bytes));
            case List<?> list ->
                any.getArrayValueBuilder()
                        .addAllValues(list.stream().map(Bodies::value).toList());
            case Map<?, ?> map -> any.getKvlistValueBuilder().addAllValues(attributes(map));
            default -> throw new IllegalArgumentException(value.toString());
        }
        return any.build();
    }

    static List<KeyValue> attributes(Map<?, ?> map) {
        return map.entrySet().stream()
                .map(member -> attribute((String) member.getKey(), member.getValue()))
                .toList();
    }

    static LogRecord.Builder logRecord(String body) {
        return LogRecord.newBuilder().setBody(text(body));
    }

    static ExportLogsServiceRequest otlp(Map<String, Object> resource, List<LogRecord> records) {
        return ExportLogsServiceRequest.newBuilder()
                .addResourceLogs(ResourceLogs.newBuilder()
                        .setResource(Resource.newBuilder().addAllAttributes(attributes(resource)))
                        .addScopeLogs(ScopeLogs.newBuilder().addAllLogRecords(records)))
                .build();
    }

    static byte[] otlpJson(Message message) {
        try {
            return JsonFormat.printer()
                    .omittingInsignificantWhitespace()
                    .print(message)
                    .getBytes(UTF_8);
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A message of which every field has a length. */
    static byte[] fields(int number, byte[]... values) {
        UnknownFieldSet.Field.Builder field = UnknownFieldSet.Field.newBuilder();
        Arrays.stream(values).forEach(value -> field.addLengthDelimited(ByteString.copyFrom(value)));
        return UnknownFieldSet.newBuilder()
                .addField(number, field.build())
                .build()
                .toByteArray();
    }

    static byte[] pair(String name, String value) {
        return Bytes.concat(fields(1, name.getBytes(UTF_8)), fields(2, value.getBytes(UTF_8)));
    }

    static byte[] lokiEntry(long nanos, String line, Map<String, String> metadata) {
        Timestamp time = Timestamp.newBuilder()
                .setSeconds(nanos / 1_000_000_000)
                .setNanos((int) (nanos % 1_000_000_000))
                .build();
        return Bytes.concat(
                fields(1, time.toByteArray()),
                fields(2, line.getBytes(UTF_8)),
                fields(
                        3,
                        metadata.entrySet().stream()
                                .map(each -> pair(each.getKey(), each.getValue()))
                                .toArray(byte[][]::new)));
    }

    static byte[] lokiStream(String labels, byte[]... entries) {
        return Bytes.concat(fields(1, labels.getBytes(UTF_8)), fields(2, entries));
    }

    static byte[] lokiRequest(byte[]... streams) {
        return fields(1, streams);
    }

    static String firehose(byte[]... payloads) {
        return Arrays.stream(payloads)
                .map(payload -> "{'data':'" + base64(payload) + "'}")
                .collect(joining(",", "{'requestId':'r-1','timestamp':1749000000000,'records':[", "]}"));
    }

    static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    static byte[] gzip(byte[] plain) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
