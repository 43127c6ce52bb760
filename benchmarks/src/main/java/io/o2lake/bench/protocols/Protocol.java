package io.o2lake.bench.protocols;

import com.google.errorprone.annotations.Immutable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** In a path, {@code {stream}} stands for the stream, which a header also names. */
enum Protocol {
    MULTI(
            "_multi",
            "/api/default/{stream}/_multi",
            "/insert/jsonline" + Parts.JSON_FIELDS,
            Parts.NDJSON,
            Encoders::lines),
    BULK(
            "_bulk",
            "/api/default/{stream}/_bulk",
            "/insert/elasticsearch/_bulk" + Parts.JSON_FIELDS,
            Parts.NDJSON,
            Encoders::bulk),
    HEC("HEC", "/api/default/services/collector?index={stream}", null, Parts.JSON, Encoders::hec),
    LOKI_JSON("Loki JSON", "/api/default/loki/api/v1/push", Parts.LOKI, Parts.JSON, Encoders::lokiJson),
    LOKI_PROTOBUF("Loki protobuf", "/api/default/loki/api/v1/push", Parts.LOKI, Parts.PROTOBUF, Encoders::lokiProtobuf),
    OTLP_JSON("OTLP JSON", "/api/default/v1/logs", null, Parts.JSON, Encoders::otlpJson),
    OTLP_PROTOBUF(
            "OTLP protobuf",
            "/api/default/v1/logs",
            "/insert/opentelemetry/v1/logs",
            Parts.PROTOBUF,
            Encoders::otlpProtobuf),
    OTLP_GRPC(
            "OTLP gRPC",
            "/opentelemetry.proto.collector.logs.v1.LogsService/Export",
            null,
            "application/grpc",
            Encoders::otlpGrpc),
    FIREHOSE("Firehose", "/aws/default/{stream}/_kinesis_firehose", null, Parts.JSON, Encoders::firehose),
    PUB_SUB("Pub/Sub", "/gcp/default/{stream}/_sub", null, Parts.JSON, Encoders::pubSub);

    private static final class Parts {
        static final String NDJSON = "application/x-ndjson";
        static final String JSON = "application/json";
        static final String PROTOBUF = "application/x-protobuf";
        static final String JSON_FIELDS = "?_time_field=@timestamp&_msg_field=message"
                + "&_stream_fields=service,kubernetes.namespace_name,kubernetes.container_name,kubernetes.pod_name";
        // It would otherwise also try each line as JSON, which o2 does not.
        static final String LOKI = "/insert/loki/api/v1/push?disable_message_parsing=1";
    }

    @Immutable
    interface Encoder {
        byte[] encode(List<Sample> batch) throws IOException;
    }

    final String title;
    final String o2Path;
    /** Null if it does not speak the protocol. */
    final @Nullable String victoriaLogsPath;

    final String contentType;
    final Encoder encoder;

    Protocol(String title, String o2Path, @Nullable String victoriaLogsPath, String contentType, Encoder encoder) {
        this.title = title;
        this.o2Path = o2Path;
        this.victoriaLogsPath = victoriaLogsPath;
        this.contentType = contentType;
        this.encoder = encoder;
    }
}
