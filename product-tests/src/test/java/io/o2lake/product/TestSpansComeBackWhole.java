package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.exporter.otlp.trace.OtlpGrpcSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.IdGenerator;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanLimits;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedServer.class)
final class TestSpansComeBackWhole {
    private final ServerProcess server;
    private final Instant start = Instant.now().minusSeconds(600).with(ChronoField.NANO_OF_SECOND, 123_456_789);

    TestSpansComeBackWhole(ServerProcess server) {
        this.server = server;
    }

    private SpanExporter exporter(String transport, String stream) throws IOException {
        Map<String, String> headers = Map.of(
                "authorization",
                "Basic " + DocumentedShipper.base64(server),
                "organization",
                "default",
                "stream-name",
                stream);
        return transport.equals("grpc")
                ? OtlpGrpcSpanExporter.builder()
                        .setEndpoint("http://127.0.0.1:" + server.ports().grpc())
                        .setHeaders(() -> headers)
                        .setCompression("gzip")
                        .build()
                : OtlpHttpSpanExporter.builder()
                        .setEndpoint(server.url() + "/api/default/v1/traces")
                        .setHeaders(() -> headers)
                        .build();
    }

    /** Gives the one span that it has sent. Its parent is remote, and the limits make the SDK drop one of each thing. */
    private SpanContext sendWithTheSdk(String transport, String stream) throws IOException {
        SpanContext parent = SpanContext.createFromRemoteParent(
                IdGenerator.random().generateTraceId(),
                "00000000000000aa",
                TraceFlags.getSampled(),
                TraceState.builder().put("vendor", "x1").build());
        try (SdkTracerProvider provider = SdkTracerProvider.builder()
                .setResource(Resource.create(
                        Attributes.builder()
                                .put("service.name", "till")
                                .put("host.name", "h1")
                                .put("process.pid", 42)
                                .build(),
                        "https://example.com/resource"))
                .setSpanLimits(SpanLimits.builder()
                        .setMaxNumberOfAttributes(8)
                        .setMaxNumberOfEvents(1)
                        .setMaxNumberOfLinks(1)
                        .build())
                .addSpanProcessor(
                        BatchSpanProcessor.builder(exporter(transport, stream)).build())
                .build()) {
            Span span = provider.tracerBuilder("till.main")
                    .setInstrumentationVersion("1.2")
                    .setSchemaUrl("https://example.com/scope")
                    .build()
                    .spanBuilder("POST /pay")
                    .setParent(Context.root().with(Span.wrap(parent)))
                    .setSpanKind(SpanKind.CLIENT)
                    .setStartTimestamp(start)
                    .addLink(
                            SpanContext.create(
                                    "1".repeat(32),
                                    "2".repeat(16),
                                    TraceFlags.getSampled(),
                                    TraceState.builder().put("k", "v").build()),
                            Attributes.builder().put("link.why", "batch").build())
                    .addLink(parent)
                    .setAttribute("http.response.status_code", 503)
                    .setAttribute("server.address", "bank.example")
                    .setAttribute("cart.total", 12.5)
                    .setAttribute("cart.id", Long.MAX_VALUE)
                    .setAttribute("retry", true)
                    .setAttribute(AttributeKey.longArrayKey("sizes"), List.of(1L, 2L))
                    .setAttribute("duration", "länger 连接")
                    .setAttribute("service.host.name", "mine")
                    .setAttribute("dropped", 1)
                    .startSpan();
            span.addEvent("refused", Attributes.builder().put("name", "card").build(), start.plusNanos(1000))
                    .addEvent("dropped")
                    .setStatus(StatusCode.ERROR, "no funds")
                    .end(start.plusNanos(2_500_001));
            assertThat(provider.forceFlush().join(1, TimeUnit.MINUTES).isSuccess())
                    .isTrue();
            return span.getSpanContext();
        }
    }

    /** Without its time of arrival, and with its JSON columns parsed. */
    private JsonNode onlySpan(String stream, String traceId) throws Exception {
        JsonNode hits = SentSpan.get(server, "/api/default/%s/traces/%s".formatted(stream, traceId), 200)
                .get("hits");
        assertThat(hits).hasSize(1);
        ObjectNode span = (ObjectNode) hits.get(0);
        assertThat(span.remove("_o2_ingest_ts").asLong()).isGreaterThan(start.toEpochMilli() * 1000);
        for (String column : List.of("events", "links", "attribute_keys")) {
            span.set(column, SentSpan.json(span.get(column).asText()));
        }
        return span;
    }

    @ParameterizedTest
    @ValueSource(strings = {"grpc", "http"})
    void testFromTheOpenTelemetrySdk(String transport) throws Exception {
        String stream = "sdk_" + transport;
        SpanContext sent = sendWithTheSdk(transport, stream);
        long nanos = ChronoUnit.NANOS.between(Instant.EPOCH, start);
        UnaryOperator<String> filled = text -> text.replace("$trace", sent.getTraceId())
                .replace("$span", sent.getSpanId())
                .replace("$flags", Integer.toString(0x300 | sent.getTraceFlags().asByte()))
                .replace("$w3c", Byte.toString(sent.getTraceFlags().asByte()))
                .replace("$micros", Long.toString(nanos / 1000))
                .replace("$start", Long.toString(nanos))
                .replace("$eventMicros", Long.toString(nanos / 1000 + 1))
                .replace("$event", Long.toString(nanos + 1000))
                .replace("$end", Long.toString(nanos + 2_500_001));
        JsonNode expected = SentSpan.json(filled.apply("""
                {'_timestamp':$micros,'trace_id':'$trace','span_id':'$span','trace_state':'vendor=x1','flags':$flags,
                 'reference_parent_span_id':'00000000000000aa','reference_parent_trace_id':'$trace','reference_ref_type':'ChildOf',
                 'service_name':'till','operation_name':'POST /pay','span_kind':'3',
                 'span_status':'ERROR','status_code':2,'status_message':'no funds','start_time':$start,'end_time':$end,'duration':2500,
                 'events':[{'name':'refused','_timestamp':$event,'attr_name':'card'}],
                 'links':[{'context':{'traceId':'11111111111111111111111111111111','spanId':'2222222222222222','traceFlags':257,'traceState':'k=v'},
                           'link.why':'batch','droppedAttributesCount':0}],
                 'dropped_attributes_count':1,'dropped_events_count':1,'dropped_links_count':1,
                 'instrumentation_library_name':'till.main','instrumentation_library_version':'1.2',
                 'instrumentation_library_schema_url':'https://example.com/scope','resource_schema_url':'https://example.com/resource',
                 'infer_service_name':'bank.example','infer_service_type':'external',
                 'service_host_name':'h1','service_process_pid':42,
                 'http_response_status_code':503,'server_address':'bank.example','cart_total':12.5,'cart_id':9223372036854775807,
                 'retry':true,'sizes':'[1,2]','attr_duration':'länger 连接','attr_service_host_name':'mine',
                 'attribute_keys':{'resource':{'service_host_name':'host.name','service_process_pid':'process.pid'},
                   'span':{'http_response_status_code':'http.response.status_code','server_address':'server.address',
                           'cart_total':'cart.total','cart_id':'cart.id','retry':'retry','sizes':'sizes',
                           'attr_duration':'duration','attr_service_host_name':'service.host.name'}}}"""));

        assertThat(onlySpan(stream, sent.getTraceId())).isEqualTo(expected);
        server.flush();
        assertThat(onlySpan(stream, sent.getTraceId())).isEqualTo(expected);
        assertThat(server.column("SELECT span_id FROM default_traces.%s WHERE http_response_status_code > 499 AND retry"
                        .formatted(stream)))
                .containsExactly(sent.getSpanId());

        JsonNode trace = SentSpan.get(
                        server,
                        "/api/default/%s/jaeger/api/traces/%s?start=1&end=2".formatted(stream, sent.getTraceId()),
                        200)
                .at("/data/0");
        assertThat(((ObjectNode) trace.at("/spans/0")).remove("tags"))
                .containsExactlyInAnyOrderElementsOf(SentSpan.json("""
                        [{'key':'http.response.status_code','type':'int64','value':503},{'key':'server.address','type':'string','value':'bank.example'},
                         {'key':'cart.total','type':'float64','value':12.5},{'key':'cart.id','type':'int64','value':'9223372036854775807'},
                         {'key':'retry','type':'bool','value':true},{'key':'sizes','type':'string','value':'[1,2]'},
                         {'key':'duration','type':'string','value':'länger 连接'},{'key':'service.host.name','type':'string','value':'mine'},
                         {'key':'span.kind','type':'string','value':'client'},{'key':'error','type':'bool','value':true},
                         {'key':'otel.scope.name','type':'string','value':'till.main'},{'key':'otel.scope.version','type':'string','value':'1.2'},
                         {'key':'otel.status_code','type':'string','value':'ERROR'},{'key':'otel.status_description','type':'string','value':'no funds'},
                         {'key':'w3c.tracestate','type':'string','value':'vendor=x1'}]"""));
        assertThat(trace).isEqualTo(SentSpan.json(filled.apply("""
                {'traceID':'$trace','warnings':null,
                 'processes':{'p1':{'serviceName':'till','tags':[{'key':'host.name','type':'string','value':'h1'},{'key':'process.pid','type':'int64','value':42}]}},
                 'spans':[{'traceID':'$trace','spanID':'$span','flags':$w3c,'operationName':'POST /pay','startTime':$micros,'duration':2500,'processID':'p1',
                   'references':[{'refType':'CHILD_OF','traceID':'$trace','spanID':'00000000000000aa'},
                                 {'refType':'FOLLOWS_FROM','traceID':'11111111111111111111111111111111','spanID':'2222222222222222'}],
                   'logs':[{'timestamp':$eventMicros,'fields':[{'key':'event','type':'string','value':'refused'},{'key':'name','type':'string','value':'card'}]}],
                   'warnings':['The sender dropped 1 of its attributes','The sender dropped 1 of its events','The sender dropped 1 of its links']}]}""")));
    }

    @Test
    void testTheExampleOfOtlp() throws Exception {
        Path example = SharedData.require("conformance/otlp/trace.json");
        // The example is of 2018.
        ServerProcess.succeed(server.call(
                "POST", "/api/default/streams/example?type=traces", "{\"settings\":{\"data_retention\":36500}}"));
        ServerProcess.succeed(server.send(server.request("/api/default/traces")
                .headers("Content-Type", "application/json", "stream-name", "example")
                .POST(HttpRequest.BodyPublishers.ofFile(example))));

        ObjectNode span = (ObjectNode) onlySpan("example", "5B8EFFF798038103D269B633813FC60C");

        assertThat(span.remove("operation_name").asText()).isEqualTo("I'm a server span");
        assertThat((JsonNode) span).isEqualTo(SentSpan.json("""
                {'_timestamp':1544712660000000,'trace_id':'5b8efff798038103d269b633813fc60c','span_id':'eee19b7ec3c1b174','flags':0,
                 'reference_parent_span_id':'eee19b7ec3c1b173','reference_parent_trace_id':'5b8efff798038103d269b633813fc60c','reference_ref_type':'ChildOf',
                 'service_name':'my.service','span_kind':'2','span_status':'UNSET',
                 'start_time':1544712660000000000,'end_time':1544712661000000000,'duration':1000000,'events':[],'links':[],

                 'instrumentation_library_name':'my.library','instrumentation_library_version':'1.0.0',
                 'scope_my_scope_attribute':'some scope attribute','my_span_attr':'some value',
                 'attribute_keys':{'scope':{'scope_my_scope_attribute':'my.scope.attribute'},'span':{'my_span_attr':'my.span.attr'}}}"""));
    }

    @Test
    void testAStreamWithDefinedFieldsKeepsTheRestOfASpan() throws Exception {
        ServerProcess.succeed(server.call(
                "POST",
                "/api/default/streams/narrow?type=traces",
                "{\"settings\":{\"defined_schema_fields\":[\"kept\"]}}"));
        SentSpan.send(
                server,
                "default",
                "narrow",
                new SentSpan(
                        "a".repeat(32),
                        1,
                        0,
                        "till",
                        "pay",
                        2,
                        start,
                        5,
                        "'attributes':[{'key':'user.id','value':{'intValue':7}}]"));

        assertThat(server.query("SELECT duration, _all FROM default_traces.narrow"))
                .containsExactly(List.of(5L, "{\"user_id\":\"7\"}"));
        assertThat(SentSpan.get(server, "/api/default/narrow/jaeger/api/traces?service=till&tag=user.id:7", 200)
                        .at("/data/0/spans/0/tags/0"))
                .isEqualTo(SentSpan.json("{'key':'user.id','type':'string','value':'7'}"));
    }
}
