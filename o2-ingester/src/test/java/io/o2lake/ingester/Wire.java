package io.o2lake.ingester;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import com.google.protobuf.UnknownFieldSet;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.RequestHeaders;
import com.linecorp.armeria.common.RequestHeadersBuilder;
import io.airlift.compress.v3.snappy.SnappyJavaCompressor;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.GZIPOutputStream;

/** A request in each protocol, which brings the stream {@code s} a record for each time, with that time's number in {@code n}. */
enum Wire {
    JSON("/api/default/s/_multi", "application/x-ndjson"),
    BULK("/api/default/s/_bulk", "application/x-ndjson"),
    HEC("/services/collector/event?index=s", "application/json"),
    LOKI_JSON("/api/default/loki/api/v1/push", "application/json; charset=utf-8"),
    LOKI_PROTOBUF("/api/default/loki/api/v1/push", "application/x-protobuf"),
    OTLP_JSON("/api/default/v1/logs", "application/json"),
    OTLP_PROTOBUF("/api/default/v1/logs", "application/x-protobuf"),
    OTLP_GRPC("/opentelemetry.proto.collector.logs.v1.LogsService/Export", "application/grpc"),
    FIREHOSE("/aws/default/s/_kinesis_firehose", "application/json"),
    PUB_SUB("/gcp/default/s/_sub", "application/json");

    /** Epoch seconds that every stream takes, and that none does. */
    @SuppressWarnings("TimeInStaticInitializer")
    static final long RECENT = Instant.now().getEpochSecond();

    static final long TOO_OLD = 1_000_000_000;

    private final String path;
    private final String type;

    Wire(String path, String type) {
        this.path = path;
        this.type = type;
    }

    RequestHeadersBuilder headers(String authorization) {
        return RequestHeaders.builder(HttpMethod.POST, path)
                .add("authorization", authorization)
                .add("content-type", type)
                .add("organization", "default")
                .add("stream-name", "s");
    }

    byte[] body(long... times) {
        return switch (this) {
            case JSON -> each(times, "", "{'_timestamp':%1$s,'n':'%1$s'}", "\n", "");
            case BULK -> each(times, "", "{'index':{}}\n{'_timestamp':%1$s,'n':'%1$s'}", "\n", "\n");
            case HEC -> each(times, "", "{'time':%1$s,'event':{'n':'%1$s'}}", "", "");
            case LOKI_JSON ->
                each(times, "{'streams':[{'values':[", "['%1$s000000000','line',{'n':'%1$s'}]", ",", "]}]}");
            case LOKI_PROTOBUF ->
                snappy(field(
                        1,
                        Bytes.concat(Arrays.stream(times)
                                .mapToObj(time -> field(
                                        2,
                                        Bytes.concat(
                                                field(
                                                        1,
                                                        Timestamp.newBuilder()
                                                                .setSeconds(time)
                                                                .build()
                                                                .toByteArray()),
                                                field(
                                                        3,
                                                        Bytes.concat(
                                                                field(1, json("n")),
                                                                field(2, json(Long.toString(time))))))))
                                .toArray(byte[][]::new))));
            case OTLP_JSON ->
                each(
                        times,
                        "{'resourceLogs':[{'scopeLogs':[{'logRecords':[",
                        "{'timeUnixNano':'%1$s000000000','attributes':[{'key':'n','value':{'stringValue':'%1$s'}}]}",
                        ",",
                        "]}]}]}");
            case OTLP_PROTOBUF -> otlp(times);
            case OTLP_GRPC -> grpcFrame(false, otlp(times));
            case FIREHOSE, PUB_SUB -> envelope(JSON.body(times));
        };
    }

    byte[] envelope(byte[] payload) {
        String data = "{'data':'" + Base64.getEncoder().encodeToString(payload) + "'}";
        return json(this == FIREHOSE ? "{'requestId':'r-1','records':[" + data + "]}" : "{'message':" + data + "}");
    }

    static byte[] grpcFrame(boolean compressed, byte[] message) {
        return Bytes.concat(new byte[] {(byte) (compressed ? 1 : 0)}, Ints.toByteArray(message.length), message);
    }

    private static byte[] otlp(long[] times) {
        ExportLogsServiceRequest.Builder request = ExportLogsServiceRequest.newBuilder();
        ScopeLogs.Builder scope = request.addResourceLogsBuilder().addScopeLogsBuilder();
        for (long time : times) {
            scope.addLogRecordsBuilder()
                    .setTimeUnixNano(time * 1_000_000_000)
                    .addAttributesBuilder()
                    .setKey("n")
                    .getValueBuilder()
                    .setStringValue(Long.toString(time));
        }
        return request.build().toByteArray();
    }

    private static byte[] field(int number, byte[] value) {
        return UnknownFieldSet.newBuilder()
                .addField(
                        number,
                        UnknownFieldSet.Field.newBuilder()
                                .addLengthDelimited(ByteString.copyFrom(value))
                                .build())
                .build()
                .toByteArray();
    }

    static byte[] snappy(byte[] plain) {
        SnappyJavaCompressor snappy = new SnappyJavaCompressor();
        byte[] packed = new byte[snappy.maxCompressedLength(plain.length)];
        return Arrays.copyOf(packed, snappy.compress(plain, 0, plain.length, packed, 0, packed.length));
    }

    static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }

    private static byte[] each(long[] times, String start, String record, String between, String end) {
        return json(Arrays.stream(times).mapToObj(record::formatted).collect(joining(between, start, end)));
    }

    /** Single quotes stand for double ones. */
    static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }
}
