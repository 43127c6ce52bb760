package io.o2lake.format.record;

import static io.o2lake.format.record.Bodies.attribute;
import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.resource.v1.Resource;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestOtlpSpans {
    private static final String TRACE = "00a1b2c3d4e5f60718293a4b5c6d7e8f";
    private static final String SPAN = "ffee00dd11cc22bb";
    private static final Delivered.Protocol JSON = (body, to) -> OtlpSpans.read(MessageReader.ofJson(body), "s", to);
    private static final Delivered.Protocol PROTOBUF =
            (body, to) -> OtlpSpans.read(MessageReader.ofProtobuf(body), "s", to);

    private static Span.Builder span(KeyValue... attributes) {
        return Span.newBuilder()
                .setTraceId(ByteString.fromHex(TRACE))
                .setSpanId(ByteString.fromHex(SPAN))
                .addAllAttributes(List.of(attributes));
    }

    private static ResourceSpans.Builder resource(Map<String, Object> attributes, Span.Builder... spans) {
        return ResourceSpans.newBuilder()
                .setResource(Resource.newBuilder().addAllAttributes(Bodies.attributes(attributes)))
                .addScopeSpans(ScopeSpans.newBuilder()
                        .addAllSpans(Stream.of(spans).map(Span.Builder::build).toList()));
    }

    /** Both forms must agree. */
    private static Delivered read(ResourceSpans.Builder... resources) {
        ExportTraceServiceRequest request = ExportTraceServiceRequest.newBuilder()
                .addAllResourceSpans(
                        Stream.of(resources).map(ResourceSpans.Builder::build).toList())
                .build();
        Delivered binary = Delivered.by(PROTOBUF, request.toByteArray());
        Delivered json = Delivered.by(JSON, Bodies.otlpJson(request));
        assertThat(json.rows()).isEqualTo(binary.rows());
        assertThat(json.reasons()).isEqualTo(binary.reasons());
        return binary;
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    private static Map<String, Object> attributesOf(Map<String, Object> row) {
        return Maps.filterKeys(row, column -> !SpanColumns.isFixed(column));
    }

    @Test
    void keepsEveryPartOfASpan() {
        ResourceSpans.Builder resource = resource(
                        ImmutableMap.of("service.name", "till", "host.name", "h1"),
                        span(attribute("http.response.status_code", 503L), attribute("server.address", "bank"))
                                .setParentSpanId(ByteString.fromHex("0000000000000001"))
                                .setTraceState("a=b")
                                .setFlags(0x301)
                                .setName("pay")
                                .setKind(Span.SpanKind.SPAN_KIND_CLIENT)
                                .setStartTimeUnixNano(Bodies.NANOS)
                                .setEndTimeUnixNano(Bodies.NANOS + 2_500)
                                .setDroppedAttributesCount(1)
                                .setDroppedEventsCount(2)
                                .setDroppedLinksCount(3)
                                .setStatus(Status.newBuilder()
                                        .setCode(Status.StatusCode.STATUS_CODE_ERROR)
                                        .setMessage("refused"))
                                .addEvents(Span.Event.newBuilder()
                                        .setName("retry \"1\"")
                                        .setTimeUnixNano(7)
                                        .addAttributes(attribute("wait.s", 0.5))
                                        .setDroppedAttributesCount(4))
                                .addEvents(Span.Event.getDefaultInstance())
                                .addLinks(Span.Link.newBuilder()
                                        .setTraceId(ByteString.fromHex(TRACE))
                                        .setSpanId(ByteString.fromHex(SPAN))
                                        .setFlags(1)
                                        .setTraceState("c=d")
                                        .addAttributes(attribute("why", List.of(1L, true)))))
                .setSchemaUrl("r/1");
        resource.getResourceBuilder().setDroppedAttributesCount(5);
        resource.getScopeSpansBuilder(0)
                .setSchemaUrl("s/1")
                .getScopeBuilder()
                .setName("lib")
                .setVersion("1.0")
                .setDroppedAttributesCount(6)
                .addAttributes(attribute("on", true));

        Map<String, Object> row = read(resource).onlyRow();

        assertThat(row)
                .isEqualTo(
                        Map.ofEntries(
                                entry("_timestamp", Bodies.MICROS),
                                entry("_o2_ingest_ts", Delivered.ARRIVAL_MICROS),
                                entry("trace_id", TRACE),
                                entry("span_id", SPAN),
                                entry("reference_parent_span_id", "0000000000000001"),
                                entry("reference_parent_trace_id", TRACE),
                                entry("reference_ref_type", "ChildOf"),
                                entry("trace_state", "a=b"),
                                entry("flags", 0x301L),
                                entry("service_name", "till"),
                                entry("operation_name", "pay"),
                                entry("span_kind", "3"),
                                entry("start_time", Bodies.NANOS),
                                entry("end_time", Bodies.NANOS + 2_500),
                                entry("duration", 2L),
                                entry("dropped_attributes_count", 1L),
                                entry("dropped_events_count", 2L),
                                entry("dropped_links_count", 3L),
                                entry("span_status", "ERROR"),
                                entry("status_code", 2L),
                                entry("status_message", "refused"),
                                entry(
                                        "events",
                                        json(
                                                "[{'name':'retry \\'1\\'','_timestamp':7,'wait.s':0.5,'droppedAttributesCount':4},{'name':'','_timestamp':0}]")),
                                entry(
                                        "links",
                                        json(
                                                "[{'context':{'traceId':'%s','spanId':'%s','traceFlags':1,'traceState':'c=d'},'why':[1,true],'droppedAttributesCount':0}]"
                                                        .formatted(TRACE, SPAN))),
                                entry("resource_schema_url", "r/1"),
                                entry("resource_dropped_attributes_count", 5L),
                                entry("instrumentation_library_name", "lib"),
                                entry("instrumentation_library_version", "1.0"),
                                entry("instrumentation_library_schema_url", "s/1"),
                                entry("instrumentation_library_dropped_attributes_count", 6L),
                                entry("infer_service_name", "bank"),
                                entry("infer_service_type", "external"),
                                entry("service_host_name", "h1"),
                                entry("scope_on", true),
                                entry("http_response_status_code", 503L),
                                entry("server_address", "bank"),
                                entry(
                                        "attribute_keys",
                                        json(
                                                "{'resource':{'service_host_name':'host.name'},'scope':{'scope_on':'on'},"
                                                        + "'span':{'http_response_status_code':'http.response.status_code','server_address':'server.address'}}"))));
        assertThat(SpanColumns.TYPES.keySet())
                .filteredOn(column -> !row.containsKey(column))
                .containsExactly("infer_service_system");
    }

    @Test
    void noAttributeTakesAnotherColumn() {
        Map<String, Object> row = read(resource(
                        ImmutableMap.of("name", "r1", "host.name", "r2", "host_name", "r3"),
                        span(
                                        attribute("service.host.name", "a"),
                                        attribute("service.name", "b"),
                                        attribute("reference_parent_span_id", "c"),
                                        attribute("attr_duration", "d"),
                                        attribute("Duration", "e"),
                                        attribute("_timestamp", Bodies.MICROS),
                                        attribute("time", "f"),
                                        attribute("map", ImmutableMap.of("in.side", 1L)),
                                        attribute("map.in.side", 2L))
                                .setStartTimeUnixNano(Bodies.NANOS + 1000)))
                .onlyRow();

        assertThat(attributesOf(row))
                .isEqualTo(Map.ofEntries(
                        entry("service_attr_name", "r1"),
                        entry("service_host_name", "r2"),
                        entry("service_host_name_2", "r3"),
                        entry("attr_service_host_name", "a"),
                        entry("attr_service_name", "b"),
                        entry("attr_reference_parent_span_id", "c"),
                        entry("attr_duration", "d"),
                        entry("attr_duration_2", "e"),
                        entry("attr__timestamp", Bodies.MICROS),
                        entry("time", "f"),
                        entry("map_in_side", 1L),
                        entry("map_in_side_2", 2L)));
        assertThat(row)
                .containsEntry("service_name", "s")
                .containsEntry("_timestamp", Bodies.MICROS + 1)
                .doesNotContainKey("reference_parent_span_id");
    }

    @Test
    void everyRandomAttributeIsFoundByItsKey() throws IOException {
        List<String> parts = List.of("service", "name", "attr", "scope", "2", "trace", "id", "Name", "events", "");
        Random random = new Random(1);
        AtomicInteger values = new AtomicInteger();
        Supplier<List<KeyValue>> draw = () -> Stream.generate(() -> attribute(
                        Stream.generate(() -> parts.get(random.nextInt(parts.size())))
                                .limit(random.nextInt(1, 4))
                                .collect(joining(random.nextBoolean() ? "_" : "-")),
                        "v" + values.incrementAndGet()))
                .limit(random.nextInt(12))
                .toList();
        List<ResourceSpans.Builder> resources = new ArrayList<>();
        List<Map<String, List<KeyValue>>> sent = new ArrayList<>();
        // Few enough to stay under the limit on columns.
        for (int index = 0; index < 40; index++) {
            ResourceSpans.Builder resource = ResourceSpans.newBuilder();
            resource.getResourceBuilder().addAllAttributes(draw.get());
            for (int scopes = 0; scopes < 2; scopes++) {
                ScopeSpans.Builder scope = resource.addScopeSpansBuilder();
                scope.getScopeBuilder().addAllAttributes(draw.get());
                for (int spans = 0; spans < 2; spans++) {
                    scope.addSpans(span().addAllAttributes(draw.get()));
                    sent.add(Map.of(
                            "resource", resource.getResource().getAttributesList(),
                            "scope", scope.getScope().getAttributesList(),
                            "span", scope.getSpans(spans).getAttributesList()));
                }
            }
            resources.add(resource);
        }

        List<Map<String, Object>> rows =
                read(resources.toArray(ResourceSpans.Builder[]::new)).rows();

        assertThat(rows).hasSameSizeAs(sent);
        for (int index = 0; index < rows.size(); index++) {
            Map<String, Object> row = rows.get(index);
            JsonNode keys = new ObjectMapper().readTree((String) row.getOrDefault("attribute_keys", "{}"));
            sent.get(index)
                    .forEach((owner, attributes) -> assertThat(keys.path(owner).properties())
                            .map(column -> attribute(column.getValue().asText(), row.get(column.getKey())))
                            .isEqualTo(attributes));
            assertThat(row).containsEntry("trace_id", TRACE).containsEntry("events", "[]");
        }
    }

    @Test
    void anEventsAttributeNeverTakesItsOwnMembers() {
        Span.Event.Builder event = Span.Event.newBuilder().setName("e");
        List<String> keys = List.of("name", "attr_name", "_timestamp", "attr_other", "attr_");
        keys.forEach(key -> event.addAttributes(attribute(key, 1L)));

        assertThat(read(resource(Map.of(), span().addEvents(event))).column("events"))
                .containsExactly(
                        json(
                                "[{'name':'e','_timestamp':0,'attr_name':1,'attr_attr_name':1,'attr__timestamp':1,'attr_other':1,'attr_':1}]"));
        assertThat(Stream.of(
                                "name",
                                "_timestamp",
                                "attr_name",
                                "attr_attr_name",
                                "attr__timestamp",
                                "attr_other",
                                "attr_")
                        .flatMap(member -> SpanLists.sentKey(member).stream()))
                .isEqualTo(keys);
    }

    @Test
    void aResourceDoesNotOutlastItsSpans() {
        Delivered delivered = read(
                resource(Map.of("service.name", "a", "zone", "z"), span()).setSchemaUrl("u"),
                resource(Map.of(), span()),
                resource(Map.of("service.name", 7L), span()));

        assertThat(delivered.column("service_name")).containsExactly("a", "s", "7");
        assertThat(delivered.column("service_zone")).containsExactly("z", null, null);
        assertThat(delivered.column("resource_schema_url")).containsExactly("u", null, null);
    }

    @Test
    void aBadSpanCostsOnlyItself() {
        Delivered delivered = read(resource(
                Map.of(),
                span().setName("first").setParentSpanId(ByteString.copyFrom(new byte[8])),
                span().setTraceId(ByteString.fromHex("01")),
                span().setSpanId(ByteString.copyFrom(new byte[8])),
                span().clearTraceId(),
                span().setParentSpanId(ByteString.fromHex(TRACE)),
                span().setStartTimeUnixNano(1_000_000_000_000_000_000L),
                span().setName("last").setStartTimeUnixNano(Bodies.NANOS).setEndTimeUnixNano(1)));

        assertThat(delivered.column("operation_name")).containsExactly("first", "last");
        assertThat(delivered.column("reference_ref_type")).containsOnlyNulls();
        assertThat(delivered.column("duration")).containsOnly(0L);
        assertThat(String.join("\n", delivered.reasons()))
                .containsSubsequence("trace id is not 16 bytes", "zeros", "missing", "parent span id", "retention");
        assertThat(Delivered.by(
                                JSON,
                                "{'resourceSpans':[{'scopeSpans':[{'spans':[{'traceId':'%s','spanId':'%s'}]}]}]}"
                                        .formatted("x".repeat(32), SPAN))
                        .reasons())
                .singleElement()
                .asString()
                .contains("32 hex digits");
    }

    @Test
    void aKeyThatIsNotUtf8CostsItsSpans() {
        byte[] body = ExportTraceServiceRequest.newBuilder()
                .addResourceSpans(resource(Map.of("Q", 1L), span(), span()))
                .addResourceSpans(resource(Map.of(), span(attribute("W", 1L)), span()))
                .build()
                .toByteArray();
        body[Bytes.indexOf(body, (byte) 'Q')] = (byte) 0xFF;
        body[Bytes.indexOf(body, (byte) 'W')] = (byte) 0xFF;

        Delivered delivered = Delivered.by(PROTOBUF, body);

        assertThat(delivered.rows()).hasSize(1);
        assertThat(delivered.reasons())
                .containsExactly(
                        "of its resource: it is not valid UTF-8",
                        "of its resource: it is not valid UTF-8",
                        "it is not valid UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    3 | db.system.name=postgresql db.namespace=orders server.address=pg | orders database postgresql
                    3 | db.system=redis db.name=0 net.peer.name=cache                   | cache database redis
                    3 | db.system=sqlite                                                | sqlite database sqlite
                    3 | db.system=mysql db.name=shop peer.service=main                  | main database mysql
                    4 | messaging.system=kafka messaging.destination.name=paid          | paid queue kafka
                    5 | messaging.system=kafka messaging.destination=paid               | paid queue kafka
                    3 | messaging.system=sqs messaging.operation.type=receive           | null null null
                    3 | rpc.system=grpc rpc.service=shop.Cart                           | shop.Cart rpc grpc
                    3 | http.url=https://me:pw@pay.example:8443/a?b@c                   | pay.example external http
                    3 | url.full=http://[::1]/                                          | [::1] external http
                    3 | url.full=/relative                                              | null null null
                    2 | server.address=own                                              | null null null
                    """)
    void infersThePeer(int kind, String attributes, String expected) {
        Span.Builder span = span().setKindValue(kind);
        Splitter.on(' ')
                .withKeyValueSeparator('=')
                .split(attributes)
                .forEach((key, value) -> span.addAttributes(attribute(key, value)));

        Map<String, Object> row = read(resource(Map.of(), span)).onlyRow();

        assertThat(row.get("infer_service_name") + " " + row.get("infer_service_type") + " "
                        + row.get("infer_service_system"))
                .isEqualTo(expected);
    }
}
