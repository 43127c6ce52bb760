package io.o2lake.ingester.protocol;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Message;
import com.google.rpc.Status;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.slice.Slice;
import io.o2lake.catalog.MetricTables;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.record.Destinations;
import io.o2lake.format.record.MessageReader;
import io.o2lake.format.record.OtlpLogs;
import io.o2lake.format.record.OtlpMetrics;
import io.o2lake.format.record.OtlpSpans;
import io.o2lake.http.ApiException;
import io.o2lake.http.Body;
import io.o2lake.http.Caller;
import io.o2lake.http.Grpc;
import io.o2lake.http.Guard;
import io.o2lake.http.Replies;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsPartialSuccess;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceResponse;
import java.util.Optional;

/** One signal of OTLP over HTTP and gRPC. The signals differ in their paths, their readers and their replies' names. */
final class Otlp {
    private static final MediaType PROTOBUF = MediaType.parse("application/x-protobuf");
    private static final Guard OVER_HTTP = Guard.needing(Right.INGEST).refusingWith(Otlp::refuse);
    private static final Guard OVER_GRPC = Guard.needing(Right.INGEST)
            .withOrganizationFrom(Guard.Organization.HEADER)
            .refusingWith(Grpc::refuse);

    private interface Reader {
        void read(MessageReader in, String stream, Destinations destinations);
    }

    private final StreamType type;
    private final Reader reader;
    private final String rejectedMember;

    private Otlp(StreamType type, Reader reader, String rejectedMember) {
        this.type = type;
        this.reader = reader;
        this.rejectedMember = rejectedMember;
    }

    static void register(Receiver receiver) {
        new Otlp(StreamType.LOGS, OtlpLogs::read, "rejectedLogRecords")
                .register(receiver, "/api/{org}/v1/logs", "/opentelemetry.proto.collector.logs.v1.LogsService/Export");
        Otlp traces = new Otlp(StreamType.TRACES, OtlpSpans::read, "rejectedSpans");
        traces.register(
                receiver, "/api/{org}/v1/traces", "/opentelemetry.proto.collector.trace.v1.TraceService/Export");
        traces.registerHttp(receiver, "/api/{org}/traces");
        new Otlp(StreamType.METRICS, (in, _, destinations) -> OtlpMetrics.read(in, destinations), "rejectedDataPoints")
                .register(
                        receiver,
                        "/api/{org}/v1/metrics",
                        "/opentelemetry.proto.collector.metrics.v1.MetricsService/Export");
    }

    private void registerHttp(Receiver receiver, String httpPath) {
        receiver.add(
                HttpMethod.POST,
                httpPath,
                "otlp-http",
                OVER_HTTP,
                (context, _) -> new OverHttp(context, MessageForm.of(context), stream(context)));
    }

    private void register(Receiver receiver, String httpPath, String grpcPath) {
        registerHttp(receiver, httpPath);
        receiver.add(HttpMethod.POST, grpcPath, "otlp-grpc", OVER_GRPC, (context, _) -> {
            Grpc.checkCall(context.request().headers());
            return new OverGrpc(context, stream(context));
        });
    }

    /** Rights to metrics go by each one's name. */
    private StreamName stream(ServiceRequestContext context) {
        return type == StreamType.METRICS
                ? MetricTables.samples(Caller.of(context).organization())
                : Receiver.onlyStream(context);
    }

    /** The bytes are the same for every signal. */
    private static Message response(Outcome outcome) {
        return outcome.isWhole()
                ? ExportLogsServiceResponse.getDefaultInstance()
                : ExportLogsServiceResponse.newBuilder()
                        .setPartialSuccess(ExportLogsPartialSuccess.newBuilder()
                                .setRejectedLogRecords(outcome.refusedCount())
                                .setErrorMessage(outcome.summary()))
                        .build();
    }

    private static HttpResponse refuse(ServiceRequestContext context, ApiException refusal) {
        Status status = Grpc.status(refusal);
        if (MessageForm.find(context).equals(Optional.of(MessageForm.PROTOBUF))) {
            return HttpResponse.of(refusal.status(), PROTOBUF, status.toByteArray());
        }
        return Replies.json(
                refusal.status(),
                JsonNodeFactory.instance
                        .objectNode()
                        .put("code", status.getCode())
                        .put("message", status.getMessage()));
    }

    private final class OverHttp implements Exchange {
        private final ServiceRequestContext context;
        private final MessageForm form;
        private final StreamName stream;

        OverHttp(ServiceRequestContext context, MessageForm form, StreamName stream) {
            this.context = context;
            this.form = form;
            this.stream = stream;
        }

        @Override
        public StreamType type() {
            return type;
        }

        @Override
        public void read(Slice body, Destinations destinations) {
            reader.read(form.open(body), stream.name(), destinations);
        }

        @Override
        public HttpResponse reply(Outcome outcome) {
            return outcome.failure().map(refusal -> refuse(context, refusal)).orElseGet(() -> switch (form) {
                case PROTOBUF ->
                    HttpResponse.of(HttpStatus.OK, PROTOBUF, response(outcome).toByteArray());
                case JSON -> Replies.json(HttpStatus.OK, inJson(outcome));
            });
        }

        private ObjectNode inJson(Outcome outcome) {
            ObjectNode response = JsonNodeFactory.instance.objectNode();
            if (!outcome.isWhole()) {
                response.putObject("partialSuccess")
                        .put(rejectedMember, Integer.toString(outcome.refusedCount()))
                        .put("errorMessage", outcome.summary());
            }
            return response;
        }
    }

    private final class OverGrpc implements Exchange {
        private final ServiceRequestContext context;
        private final StreamName stream;

        OverGrpc(ServiceRequestContext context, StreamName stream) {
            this.context = context;
            this.stream = stream;
        }

        @Override
        public Slice unpack(Body received, String contentEncoding) {
            return Grpc.message(context.request().headers(), received);
        }

        @Override
        public StreamType type() {
            return type;
        }

        @Override
        public void read(Slice body, Destinations destinations) {
            reader.read(MessageReader.ofProtobuf(body), stream.name(), destinations);
        }

        @Override
        public HttpResponse reply(Outcome outcome) {
            return outcome.failure()
                    .map(refusal -> Grpc.refuse(context, refusal))
                    .orElseGet(() -> Grpc.reply(response(outcome)));
        }
    }
}
