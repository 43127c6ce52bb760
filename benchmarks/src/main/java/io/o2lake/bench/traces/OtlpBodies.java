package io.o2lake.bench.traces;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.InstrumentationScope;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.resource.v1.Resource;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Writes traces as a collector would send them, with the attributes of OpenTelemetry's conventions. */
final class OtlpBodies {
    private static final InstrumentationScope SCOPE = InstrumentationScope.newBuilder()
            .setName("io.opentelemetry.shop")
            .setVersion("2.29.0")
            .build();
    private static final String PROSE = " was served after the usual checks of its session and its limits,";
    private static final Map<Traces.Pod, Resource> RESOURCES = new ConcurrentHashMap<>();
    private static final Map<List<Object>, KeyValue> COMMON = new ConcurrentHashMap<>();

    private OtlpBodies() {}

    /** Of the traces numbered from {@code from} up to {@code to}. */
    static byte[] spans(Traces traces, long from, long to) {
        ExportTraceServiceRequest.Builder request = ExportTraceServiceRequest.newBuilder();
        byPod(traces, from, to)
                .forEach((pod, spans) -> request.addResourceSpansBuilder()
                        .setResource(resource(pod))
                        .addScopeSpansBuilder()
                        .setScope(SCOPE)
                        .addAllSpans(spans));
        return request.build().toByteArray();
    }

    /** For each of those spans a log record with its resource, ids and attributes, whose text makes it as large. */
    static byte[] logs(Traces traces, long from, long to) {
        ExportLogsServiceRequest.Builder request = ExportLogsServiceRequest.newBuilder();
        byPod(traces, from, to)
                .forEach((pod, spans) -> request.addResourceLogsBuilder()
                        .setResource(resource(pod))
                        .addScopeLogsBuilder()
                        .setScope(SCOPE)
                        .addAllLogRecords(Lists.transform(spans, OtlpBodies::twin)));
        return request.build().toByteArray();
    }

    private static LogRecord twin(Span span) {
        LogRecord.Builder record = LogRecord.newBuilder()
                .setTimeUnixNano(span.getStartTimeUnixNano())
                .setSeverityText(span.getStatus().getCodeValue() == 0 ? "INFO" : "ERROR")
                .setTraceId(span.getTraceId())
                .setSpanId(span.getSpanId())
                .addAllAttributes(span.getAttributesList());
        // The text takes two tags and two lengths.
        int missing = span.getSerializedSize() - record.build().getSerializedSize() - 4;
        String text = (span.getName() + PROSE.repeat(missing / PROSE.length() + 1)).substring(0, missing);
        return record.setBody(AnyValue.newBuilder().setStringValue(text)).build();
    }

    private static Map<Traces.Pod, List<Span>> byPod(Traces traces, long from, long to) {
        Map<Traces.Pod, List<Span>> pods = new LinkedHashMap<>();
        for (long number = from; number < to; number++) {
            Traces.Trace trace = traces.trace(number);
            for (Traces.Part part : trace.parts()) {
                pods.computeIfAbsent(part.pod(), _ -> new ArrayList<>()).add(span(trace.id(), part));
            }
        }
        return pods;
    }

    private static Resource resource(Traces.Pod sender) {
        return RESOURCES.computeIfAbsent(
                sender,
                pod -> Resource.newBuilder()
                        .addAttributes(common("service.name", pod.service()))
                        .addAttributes(common(
                                "service.version", "1.14." + pod.service().length()))
                        .addAttributes(common("deployment.environment.name", "production"))
                        .addAttributes(common("k8s.namespace.name", "shop"))
                        .addAttributes(common("k8s.deployment.name", pod.service()))
                        .addAttributes(common("k8s.pod.name", pod.service() + "-6d4cf56db6-" + pod.number()))
                        .addAttributes(
                                common("k8s.node.name", "node-" + (pod.service().length() + pod.number()) % 5))
                        .addAttributes(common("telemetry.sdk.name", "opentelemetry"))
                        .addAttributes(common("telemetry.sdk.language", "java"))
                        .addAttributes(common("telemetry.sdk.version", "1.64.0"))
                        .build());
    }

    private static Span span(ByteString traceId, Traces.Part part) {
        Span.Builder span = Span.newBuilder()
                .setTraceId(traceId)
                .setSpanId(ByteString.copyFrom(Longs.toByteArray(part.id())))
                .setFlags(0x101)
                .setName(part.call().operation())
                .setKind(part.kind())
                .setStartTimeUnixNano(part.startNanos())
                .setEndTimeUnixNano(part.endNanos())
                .setStatus(Status.newBuilder()
                        .setCode(
                                part.failed()
                                        ? Status.StatusCode.STATUS_CODE_ERROR
                                        : Status.StatusCode.STATUS_CODE_UNSET));
        if (part.parent() != 0) {
            span.setParentSpanId(ByteString.copyFrom(Longs.toByteArray(part.parent())));
        }
        if (part.failed()) {
            span.addEventsBuilder()
                    .setName("exception")
                    .setTimeUnixNano(part.endNanos())
                    .addAttributes(common("exception.type", "java.io.IOException"))
                    .addAttributes(attribute(
                            "exception.message",
                            "Connection reset after " + (part.endNanos() - part.startNanos()) + " ns"));
        }
        span.addAttributes(attribute("thread.id", part.id() >>> 58));
        switch (part.call().target()) {
            case SERVICE, EXTERNAL -> addHttp(part, span);
            case DATABASE ->
                span.addAttributes(common("db.system.name", "postgresql"))
                        .addAttributes(common("db.namespace", part.call().name()))
                        .addAttributes(common(
                                "db.query.text",
                                part.call().operation() + " WHERE tenant_id = ? AND id = ? ORDER BY updated_at"))
                        .addAttributes(common("server.address", "postgres.shop.svc"))
                        .addAttributes(common("server.port", 5432L));
            case QUEUE ->
                span.addAttributes(common("messaging.system", "kafka"))
                        .addAttributes(common(
                                "messaging.destination.name",
                                part.kind() == Span.SpanKind.SPAN_KIND_CONSUMER
                                        ? part.call().operation()
                                        : part.call().name()))
                        .addAttributes(attribute("messaging.kafka.offset", part.id() >>> 40));
        }
        return span.build();
    }

    private static void addHttp(Traces.Part part, Span.Builder span) {
        String operation = part.call().operation();
        String route = operation.substring(operation.indexOf(' ') + 1);
        String path = route.replace("{id}", Long.toString(part.id() >>> 48));
        span.addAttributes(common("http.request.method", operation.substring(0, operation.indexOf(' '))))
                .addAttributes(common("http.response.status_code", part.failed() ? 503L : 200L))
                .addAttributes(common("network.protocol.version", "1.1"));
        if (part.kind() == Span.SpanKind.SPAN_KIND_SERVER) {
            span.addAttributes(common("http.route", route))
                    .addAttributes(attribute("url.path", path))
                    .addAttributes(attribute("client.address", "10.4.0." + (part.id() >>> 8 & 0xFF)));
        } else {
            String host = part.call().name() + (part.call().target() == Call.Target.SERVICE ? ".shop.svc" : "");
            span.addAttributes(common("server.address", host))
                    .addAttributes(attribute("url.full", "http://" + host + path));
        }
    }

    private static KeyValue common(String key, Object value) {
        return COMMON.computeIfAbsent(List.of(key, value), _ -> attribute(key, value));
    }

    private static KeyValue attribute(String key, Object value) {
        AnyValue.Builder any = AnyValue.newBuilder();
        return KeyValue.newBuilder()
                .setKey(key)
                .setValue(value instanceof Long number ? any.setIntValue(number) : any.setStringValue(value.toString()))
                .build();
    }
}
