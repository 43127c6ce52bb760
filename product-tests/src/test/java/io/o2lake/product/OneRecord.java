package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Stream;

/** One record in each protocol, with its text in the column {@code log}, {@code message} or {@code body}. */
enum OneRecord {
    JSON(".*/_(json|multi)", "{'log':'$text'}"),
    BULK(".*/_bulk", "{'index':{'_index':'$stream'}}\n{'log':'$text'}\n"),
    HEC(".*/(_hec|collector(/event.*)?)", "{'index':'$stream','event':'$text'}"),
    HEC_RAW(".*/collector/raw.*", "$text"),
    LOKI(".*/loki/api/v1/push", "{'streams':[{'stream':{'o2_stream_name':'$stream'},'values':[['$nanos','$text']]}]}"),
    OTLP(
            ".*/v1/logs",
            "{'resourceLogs':[{'scopeLogs':[{'logRecords':[{'timeUnixNano':'$nanos','body':{'stringValue':'$text'}}]}]}]}"),
    GRPC(".*LogsService/Export", ""),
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

    /** The text has at most 100 letters. */
    HttpRequest.Builder attach(HttpRequest.Builder request, String method, String stream, String text) {
        return request.version(this == GRPC ? HttpClient.Version.HTTP_2 : HttpClient.Version.HTTP_1_1)
                .header("Content-Type", this == GRPC ? "application/grpc" : "application/json")
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body(stream, text)));
    }

    private byte[] body(String stream, String text) {
        if (this == GRPC) {
            // resource_logs, scope_logs, log_records, body, string_value
            byte[] message = field(1, field(2, field(2, field(5, field(1, text.getBytes(UTF_8))))));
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

    /** For content of under 128 bytes. */
    private static byte[] field(int number, byte[] content) {
        return ByteBuffer.allocate(2 + content.length)
                .put((byte) (number << 3 | 2))
                .put((byte) content.length)
                .put(content)
                .array();
    }
}
