package io.o2lake.format.record;

import static io.o2lake.format.record.Bodies.attribute;
import static io.o2lake.format.record.Bodies.logRecord;
import static io.o2lake.format.record.Bodies.otlp;
import static io.o2lake.format.record.Bodies.otlpJson;
import static io.o2lake.format.record.Bodies.text;
import static io.o2lake.format.record.Bodies.value;
import static io.o2lake.format.record.Ingested.json;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.SeverityNumber;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TestOtlpLogs {
    /** Both forms must agree. */
    private static Delivered read(ExportLogsServiceRequest request) {
        Delivered binary = Delivered.by(Delivered.OTLP_PROTOBUF, request.toByteArray());
        Delivered json = Delivered.by(Delivered.OTLP_JSON, otlpJson(request));
        assertThat(json.rows()).isEqualTo(binary.rows());
        assertThat(json.reasons()).isEqualTo(binary.reasons());
        return binary;
    }

    private static Map<String, Object> row(LogRecord.Builder record) {
        return Maps.filterKeys(
                read(otlp(Map.of(), List.of(record.build()))).onlyRow(), name -> !name.startsWith("dropped"));
    }

    private static Delivered readJson(String... records) {
        return Delivered.by(
                Delivered.OTLP_JSON,
                "{'resourceLogs':[{'scopeLogs':[{'logRecords':[" + String.join(",", records) + "]}]}]}");
    }

    @Test
    void keepsEveryPartOfARecord() {
        ExportLogsServiceRequest.Builder request = otlp(
                Map.of("service.name", "till"),
                List.of(logRecord("paid")
                        .setTimeUnixNano(Bodies.NANOS)
                        .setObservedTimeUnixNano(Bodies.NANOS + 5000)
                        .setSeverityText("Warn")
                        .setSeverityNumber(SeverityNumber.SEVERITY_NUMBER_WARN)
                        .setTraceId(ByteString.fromHex("00a1b2c3d4e5f60718293a4b5c6d7e8f"))
                        .setSpanId(ByteString.fromHex("ffee00dd11cc22bb"))
                        .setFlags(1)
                        .setEventName("sale")
                        .setDroppedAttributesCount(2)
                        .addAttributes(attribute("service.name", "own"))
                        .addAttributes(attribute("trace_id", -7L))
                        .addAttributes(attribute("raw", new byte[] {1, 2, 3}))
                        .build()))
                .toBuilder();
        request.getResourceLogsBuilder(0)
                .getScopeLogsBuilder(0)
                .getScopeBuilder()
                .setName("lib")
                .setVersion("1.0")
                .addAttributes(attribute("ratio", 0.5));
        assertThat(read(request.build()).onlyRow())
                .isEqualTo(Map.ofEntries(
                        entry("_timestamp", Bodies.MICROS),
                        entry("observed_time_unix_nano", Bodies.NANOS + 5000),
                        entry("body", "paid"),
                        entry("severity", "Warn"),
                        entry("severity_number", 13L),
                        entry("trace_id", "00a1b2c3d4e5f60718293a4b5c6d7e8f"),
                        entry("span_id", "ffee00dd11cc22bb"),
                        entry("flags", 1L),
                        entry("event_name", "sale"),
                        entry("dropped_attributes_count", 2L),
                        entry("service_name", "till"),
                        entry("service_name_2", "own"),
                        entry("trace_id_2", -7L),
                        entry("raw", "AQID"),
                        entry("instrumentation_library_name", "lib"),
                        entry("instrumentation_library_version", "1.0"),
                        entry("ratio", 0.5)));
    }

    @Test
    void whatIsMissingHasAFallback() {
        assertThat(row(LogRecord.newBuilder()
                        .setObservedTimeUnixNano(Bodies.NANOS)
                        .setSeverityNumber(SeverityNumber.SEVERITY_NUMBER_INFO)
                        .setSpanId(ByteString.copyFrom(new byte[8]))))
                .isEqualTo(Map.of(
                        "_timestamp",
                        Bodies.MICROS,
                        "observed_time_unix_nano",
                        Bodies.NANOS,
                        "severity",
                        "9",
                        "severity_number",
                        9L));
        assertThat(row(LogRecord.newBuilder())).isEmpty();
        assertThat(row(LogRecord.newBuilder().addAttributes(attribute("time", 1749000000.123456))))
                .containsEntry("_timestamp", Bodies.MICROS);
    }

    @Test
    void aBodyIsTextUnlessItIsAMap() {
        assertThat(row(LogRecord.newBuilder().setBody(value(12L)))).isEqualTo(Map.of("body", "12"));
        assertThat(row(LogRecord.newBuilder().setBody(value(List.of(true, Double.NaN)))))
                .isEqualTo(Map.of("body", "[true,\"NaN\"]"));
        assertThat(row(LogRecord.newBuilder().setBody(value(Map.of("a", Map.of("n", 1L, "b", Map.of("c", "\"\n")))))))
                .isEqualTo(Map.of("body_a_n", 1L, "body_a_b", "{\"c\":\"\\\"\\n\"}"));
    }

    @Test
    void aResourceOrScopeDoesNotOutlastItsRecords() {
        assertThat(Delivered.by(Delivered.OTLP_JSON, """
                        {'resource_logs':[
                          {'scopeLogs':[{'logRecords':[{}],'future':[{'x':']'}],'scope':{'name':'late'}},{'logRecords':[{}]}],
                           'resource':{'attributes':[{'value':{'arrayValue':{'values':[{'kvlistValue':{'values':[
                              {'value':{'intValue':1e2},'key':'k'},{'key':'none'}]}}]}},'key':'r'}]}},
                          {'resource':null,'scopeLogs':[{'logRecords':[{'body':null}]}]}]}""").rows())
                .map(row -> row.get("r") + " " + row.get("instrumentation_library_name"))
                .containsExactly("[{\"k\":100,\"none\":null}] late", "[{\"k\":100,\"none\":null}] null", "null null");
    }

    @Test
    void aBadRecordCostsOnlyItself() {
        String deep = "{'arrayValue':{'values':[".repeat(100_000) + "]}}".repeat(100_000);
        Delivered delivered = readJson(
                "{'body':{'stringValue':'a'}}",
                "{'timeUnixNano':'1000000000000000000'}",
                "{'timeUnixNano':'soon'}",
                "{'body':'bare'}",
                "{'body':{'intValue':'9223372036854775808'}}",
                "{'body':" + deep + "}",
                "{'body':{'stringValue':'" + "x".repeat(JsonFlattener.MAX_RECORD_BYTES + 1) + "'}}",
                "{'body':{'stringValue':'b'},'traceId':'odd'}");
        assertThat(delivered.column("body")).containsExactly("a", "b");
        assertThat(delivered.column("trace_id")).containsExactly(null, "odd");
        assertThat(String.join("\n", delivered.reasons()))
                .containsSubsequence("retention", "'soon'", "'{'", "64 bits", "100 levels", "16 MiB");
    }

    @Test
    void textThatIsNotUtf8CostsItsRecords() {
        byte[] body = otlp(
                        Map.of("r", "R"),
                        Stream.of("a", "B", "c")
                                .map(text -> logRecord(text).build())
                                .toList())
                .toByteArray();
        body[Bytes.indexOf(body, (byte) 'B')] = (byte) 0xFF;
        assertThat(Delivered.by(Delivered.OTLP_PROTOBUF, body).column("body")).containsExactly("a", "c");
        body[Bytes.indexOf(body, (byte) 'R')] = (byte) 0xC3;
        assertThat(Delivered.by(Delivered.OTLP_PROTOBUF, body).reasons())
                .containsExactly(
                        "of its resource: it is not valid UTF-8",
                        "it is not valid UTF-8",
                        "of its resource: it is not valid UTF-8");
    }

    @Test
    void sharedAttributesFollowTheirRecordsIntoEveryBatch() {
        Delivered delivered = read(otlp(
                Map.of("pod", Map.of("name", "p")),
                Collections.nCopies(20_000, logRecord("x").build())));
        assertThat(delivered.batches()).hasSizeGreaterThan(2);
        assertThat(delivered.column("pod_name")).hasSize(20_000).containsOnly("p");
    }

    @Test
    void aSmallBodyCannotBeEndlessWork() {
        byte[] body = otlp(
                        Map.of("wide", "x".repeat(1 << 20)),
                        Collections.nCopies(
                                1_000_000,
                                LogRecord.newBuilder()
                                        .setTimeUnixNano(1_000_000_000_000_000_000L)
                                        .build()))
                .toByteArray();
        assertThatThrownBy(() -> Delivered.by(Delivered.OTLP_PROTOBUF, body))
                .hasMessageContaining("512 MiB")
                .isInstanceOfSatisfying(
                        BadBodyException.class,
                        refusal -> assertThat(refusal.isTooLarge()).isTrue());
    }

    @Test
    void namesMayBeSpacedOrEscaped() {
        assertThat(readJson("{\n 'body' : { 'string\\u0056alue' :'a' } }").column("body"))
                .containsExactly("a");
    }

    @Test
    void anEmptyRequestIsFine() {
        assertThat(read(ExportLogsServiceRequest.getDefaultInstance()).streams())
                .isEmpty();
    }
}
