package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.protobuf.UnknownFieldSet;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Stream;

/** One record in each protocol, with its text in the column {@code log}, {@code message}, {@code body} or {@code operation_name}. */
enum OneRecord {
    SAMPLE(".*/ingest/metrics/_json", "{'__name__':'$stream','value':1,'log':'$text'}"),
    REMOTE_WRITE(".*/prometheus/api/v1/write", ""),
    OTLP_METRIC(
            ".*/v1/metrics",
            "{'resourceMetrics':[{'scopeMetrics':[{'metrics':[{'name':'$stream','gauge':{'dataPoints':[{'timeUnixNano':'$nanos','asInt':1,'attributes':[{'key':'log','value':{'stringValue':'$text'}}]}]}}]}]}]}"),
    GRPC_METRIC(".*MetricsService/Export", ""),
    JSON(".*/_(json|multi)", "{'log':'$text'}"),
    BULK(".*/_bulk", "{'index':{'_index':'$stream'}}\n{'log':'$text'}\n"),
    HEC(".*/(_hec|collector(/event.*)?)", "{'index':'$stream','event':'$text'}"),
    HEC_RAW(".*/collector/raw.*", "$text"),
    LOKI(".*/loki/api/v1/push", "{'streams':[{'stream':{'o2_stream_name':'$stream'},'values':[['$nanos','$text']]}]}"),
    OTLP(
            ".*/v1/logs",
            "{'resourceLogs':[{'scopeLogs':[{'logRecords':[{'timeUnixNano':'$nanos','body':{'stringValue':'$text'}}]}]}]}"),
    GRPC(".*LogsService/Export", ""),
    OTLP_SPAN(
            "/api/:org(/v1)?/traces",
            "{'resourceSpans':[{'scopeSpans':[{'spans':[{'traceId':'%s','spanId':'%s','name':'$text'}]}]}]}"
                    .formatted("1".repeat(32), "1".repeat(16))),
    GRPC_SPAN(".*TraceService/Export", ""),
    FIREHOSE(".*/_kinesis_firehose", "{'requestId':'1','timestamp':1,'records':[{'data':'$base64'}]}"),
    PUB_SUB(".*/_sub", "{'subscription':'s','message':{'messageId':'1','data':'$base64'}}");

    private final String paths;
    private final String template;

    OneRecord(String paths, String template) {
        this.paths = paths;
        this.template = template;
    }

    static Optional<OneRecord> forPath(String pattern) {
        return Stream.of(values())
                .filter(protocol -> pattern.matches(protocol.paths))
                .findFirst();
    }

    boolean isGrpc() {
        return paths.endsWith("/Export");
    }

    /** The SQL schema that the record goes to. */
    String schema(String org) {
        return switch (this) {
            case OTLP_SPAN, GRPC_SPAN -> org + "_traces";
            case SAMPLE, REMOTE_WRITE, OTLP_METRIC, GRPC_METRIC -> org + "_metrics";
            default -> org;
        };
    }

    HttpRequest.Builder attach(HttpRequest.Builder request, String method, String stream, String text) {
        if (this == REMOTE_WRITE) {
            request.setHeader("Content-Encoding", "identity");
        }
        return request.version(isGrpc() ? HttpClient.Version.HTTP_2 : HttpClient.Version.HTTP_1_1)
                .header(
                        "Content-Type",
                        isGrpc()
                                ? "application/grpc"
                                : this == REMOTE_WRITE ? "application/x-protobuf" : "application/json")
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body(stream, text)));
    }

    private byte[] body(String stream, String text) {
        if (this == REMOTE_WRITE) {
            return remoteWrite(stream, text);
        }
        if (isGrpc()) {
            // A record's body and string_value, or a span's trace_id, span_id and name.
            byte[] item = this == GRPC_METRIC
                    ? gauge(stream, text)
                    : this == GRPC
                            ? field(5, field(1, text.getBytes(UTF_8)))
                            : Bytes.concat(
                                    field(1, "t".repeat(16).getBytes(UTF_8)),
                                    field(2, "s".repeat(8).getBytes(UTF_8)),
                                    field(5, text.getBytes(UTF_8)));
            byte[] message = field(1, field(2, field(2, item)));
            return ByteBuffer.allocate(5 + message.length)
                    .put((byte) 0)
                    .putInt(message.length)
                    .put(message)
                    .array();
        }
        return template.replace('\'', '"')
                .replace(
                        "$base64",
                        Base64.getEncoder()
                                .encodeToString(
                                        "{\"log\":\"%s\"}".formatted(text).getBytes(UTF_8)))
                .replace("$nanos", System.currentTimeMillis() + "000000")
                .replace("$stream", stream)
                .replace("$text", text)
                .getBytes(UTF_8);
    }

    /** A series with two labels and a sample. */
    private static byte[] remoteWrite(String metric, String text) {
        byte[] time = UnknownFieldSet.newBuilder()
                .addField(
                        2,
                        UnknownFieldSet.Field.newBuilder()
                                .addVarint(System.currentTimeMillis())
                                .build())
                .build()
                .toByteArray();
        return field(1, Bytes.concat(label("__name__", metric), label("log", text), field(2, time)));
    }

    private static byte[] label(String name, String value) {
        return field(1, Bytes.concat(field(1, name.getBytes(UTF_8)), field(2, value.getBytes(UTF_8))));
    }

    /** A metric's name, and a gauge's point with a time, a value and an attribute. */
    private static byte[] gauge(String metric, String text) {
        byte[] attribute = Bytes.concat(field(1, "log".getBytes(UTF_8)), field(2, field(1, text.getBytes(UTF_8))));
        byte[] point = Bytes.concat(fixed(3, System.currentTimeMillis() * 1_000_000), fixed(6, 1), field(7, attribute));
        return Bytes.concat(field(1, metric.getBytes(UTF_8)), field(5, field(1, point)));
    }

    private static byte[] fixed(int number, long value) {
        return ByteBuffer.allocate(9)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) (number << 3 | 1))
                .putLong(value)
                .array();
    }

    /** For content of under 16 kB, whose length fits a varint of two bytes. */
    private static byte[] field(int number, byte[] content) {
        return ByteBuffer.allocate(3 + content.length)
                .put((byte) (number << 3 | 2))
                .put((byte) (content.length | 0x80))
                .put((byte) (content.length >> 7))
                .put(content)
                .array();
    }
}
