package io.o2lake.format.record;

import static io.o2lake.format.record.Bodies.attribute;
import static io.o2lake.format.record.Bodies.base64;
import static io.o2lake.format.record.Bodies.firehose;
import static io.o2lake.format.record.Bodies.gzip;
import static io.o2lake.format.record.Bodies.logRecord;
import static io.o2lake.format.record.Bodies.lokiEntry;
import static io.o2lake.format.record.Bodies.lokiRequest;
import static io.o2lake.format.record.Bodies.lokiStream;
import static io.o2lake.format.record.Bodies.otlp;
import static io.o2lake.format.record.Bodies.otlpJson;
import static io.o2lake.format.record.Bodies.text;
import static io.o2lake.format.record.Bodies.value;
import static io.o2lake.format.record.Ingested.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import io.airlift.slice.Slices;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.logs.v1.LogRecord;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded random records, whole and damaged, through every protocol's reader. */
final class TestProtocolProperties {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int RECORDS = 5;
    private static final int ROUNDS = 1500;
    private static final byte[] TELLING_BYTES = "{}[]\",:\\\n \0\n\u0012\u007f0n".getBytes(UTF_8);
    private static final List<String> WORDS =
            List.of("a", "B c", "a.b", "", "é", "连接", "😀", "\"", "\\", "\n", "\0", "}{", "]", ",", "x".repeat(130));

    /** {@code record} writes one record of a text, and {@code body} a request of such records. */
    record Form(
            String name,
            Delivered.Protocol protocol,
            Function<String, byte[]> record,
            Function<List<byte[]>, byte[]> body) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Form> forms() {
        Function<String, byte[]> object =
                text -> inJson(ImmutableMap.of("text", text, "more", List.of(Map.of("k", "v"))));
        Function<String, byte[]> event =
                text -> inJson(ImmutableMap.of("event", ImmutableMap.of("text", text), "host", "h"));
        Function<String, LogRecord> log = text -> logRecord(text)
                .setTimeUnixNano(Bodies.NANOS)
                .setSpanId(ByteString.fromHex("0011aabb22ccdd33"))
                .addAttributes(attribute("map", Map.of("list", List.of("v", Map.of("k", 1.5)))))
                .build();
        return Stream.of(
                new Form(
                        "bulk",
                        Delivered.BULK,
                        object,
                        joined("{'index':{'_id':'i'}}\n", "\n{'create':{'_id':'i'}}\n", "\n")),
                new Form("HEC lines", Delivered.HEC, event, joined("", "\n", "")),
                new Form("HEC end to end", Delivered.HEC, event, joined("", "", "")),
                new Form("HEC raw", Delivered.HEC_RAW, object, joined("", "\n", "")),
                new Form(
                        "Loki JSON",
                        Delivered.LOKI_JSON,
                        text -> inJson(List.of(Long.toString(Bodies.NANOS), text, Map.of("k", "v"))),
                        joined("{'streams':[{'stream':{'job':'j'},'values':[", ",", "]}]}")),
                new Form(
                        "Loki protobuf",
                        Delivered.LOKI_PROTOBUF,
                        text -> lokiEntry(Bodies.NANOS, text, Map.of("k", "v")),
                        records -> lokiRequest(
                                lokiStream("{job=\"j\\u00e9\\x41\", \"a.b\"=\"c\"}", records.toArray(byte[][]::new)))),
                new Form(
                        "OTLP JSON",
                        Delivered.OTLP_JSON,
                        log.andThen(Bodies::otlpJson),
                        joined(
                                "{'resourceLogs':[{'resource':{'attributes':[{'key':'r','value':{'boolValue':true}}]},'scopeLogs':[{'logRecords':[",
                                ",",
                                "]}]}]}")),
                new Form(
                        "OTLP protobuf",
                        Delivered.OTLP_PROTOBUF,
                        log.andThen(LogRecord::toByteArray),
                        records -> Bodies.fields(
                                1,
                                Bytes.concat(
                                        Bodies.fields(
                                                1,
                                                Bodies.fields(
                                                        1, attribute("r", true).toByteArray())),
                                        Bodies.fields(2, Bodies.fields(2, records.toArray(byte[][]::new)))))),
                new Form(
                        "Firehose",
                        Delivered.FIREHOSE,
                        text -> inJson(Map.of("data", base64(gzip(object.apply(text))))),
                        joined("{'requestId':'r','records':[", ",", "]}")),
                new Form(
                        "Firehose payload",
                        inEnvelope(Delivered.FIREHOSE, "{'records':[{'data':'%s'}]}"),
                        object,
                        joined("", "\n", "")),
                new Form(
                        "Pub/Sub payload",
                        inEnvelope(Delivered.PUB_SUB, "{'message':{'data':'%s'}}"),
                        object,
                        joined("", "\n", "")));
    }

    private static Delivered.Protocol inEnvelope(Delivered.Protocol protocol, String envelope) {
        return (payload, to) ->
                protocol.read(Slices.wrappedBuffer(json(envelope.formatted(base64(payload.getBytes())))), to);
    }

    private static Function<List<byte[]>, byte[]> joined(String start, String between, String end) {
        return records -> {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            for (int index = 0; index < records.size(); index++) {
                body.writeBytes(json(index == 0 ? start : between));
                body.writeBytes(records.get(index));
            }
            body.writeBytes(json(end));
            return body.toByteArray();
        };
    }

    @ParameterizedTest
    @MethodSource("forms")
    void aDamagedRecordTakesNoNeighbourUnreported(Form form) {
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            List<byte[]> records = records(form, random);
            List<Map<String, Object>> neighbours = new ArrayList<>(
                    Delivered.by(form.protocol(), form.body().apply(records)).rows());
            int victim = random.nextInt(RECORDS);
            neighbours.remove(victim);
            records.set(victim, damage(records.get(victim), random));
            byte[] body = form.body().apply(records);
            Optional<Delivered> delivered = unlessRefusedWhole(form.protocol(), body);
            if (delivered.isPresent()) {
                assertThat(delivered.get().rows())
                        .as(() -> new String(body, UTF_8))
                        .containsSubsequence(neighbours);
                assertThat(delivered.get().rows().size()
                                + delivered.get().refusals().count())
                        .as(() -> new String(body, UTF_8))
                        .isGreaterThanOrEqualTo(RECORDS);
                refused += delivered.get().refusals().count();
            } else {
                assertThat(form.name())
                        .as("only broken nesting costs a request")
                        .matches("bulk|.* JSON|Firehose");
            }
        }
        assertThat(refused).isGreaterThan(ROUNDS / 20);
    }

    @ParameterizedTest
    @MethodSource("forms")
    void aBodyCutInsideARecordNeverSucceeds(Form form) {
        List<byte[]> records = records(form, new Random(2));
        byte[] body = form.body().apply(records);
        List<Map<String, Object>> whole = Delivered.by(form.protocol(), body).rows();
        assertThat(whole).hasSize(RECORDS);
        for (int record = 0; record < RECORDS && !form.protocol().equals(Delivered.HEC_RAW); record++) {
            int start = Bytes.indexOf(body, records.get(record));
            for (int length = start + 1; length < start + records.get(record).length; length++) {
                Optional<Delivered> delivered = unlessRefusedWhole(form.protocol(), Arrays.copyOf(body, length));
                if (delivered.isPresent()) {
                    assertThat(delivered.get().rows()).isEqualTo(whole.subList(0, record));
                    assertThat(delivered.get().refusals().count()).isPositive();
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("forms")
    void anyDamageGivesRowsOrAReason(Form form) {
        Random random = new Random(3);
        assertSurvivesDamage(form.protocol(), () -> form.body().apply(records(form, random)), random);
    }

    @Test
    void anyDamageToCloudWatchPayloadsGivesRowsOrAReason() throws IOException {
        for (byte[] payload : List.of(
                TestCloudRecords.metricsInOtlp(true),
                TestCloudRecords.metricsInOtlp(false),
                json("{'metric_stream_name':'m','dimensions':{'A':'x'},'value':{'sum':1.5},'unit':'s'}\n".repeat(2)),
                json(
                        "{'messageType':'DATA_MESSAGE','owner':'o','logEvents':[{'id':'1','message':'{\\'a\\':[1]}'},{'message':'m'}]}"
                                .repeat(2)))) {
            assertSurvivesDamage(
                    inEnvelope(Delivered.FIREHOSE, "{'records':[{'data':'%s'}]}"), () -> payload, new Random(4));
        }
        assertSurvivesDamage(
                Delivered.PUB_SUB, () -> json("{'message':{'data':'e30=','attributes':{}}}"), new Random(5));
    }

    private static void assertSurvivesDamage(Delivered.Protocol protocol, Supplier<byte[]> bodies, Random random) {
        int noticed = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] body = bodies.get();
            for (int faults = random.nextInt(1, 5); faults > 0; faults--) {
                body = damage(body, random);
            }
            byte[] sent = random.nextInt(4) == 0 ? Arrays.copyOf(body, random.nextInt(body.length)) : body;
            Optional<Delivered> delivered = unlessRefusedWhole(protocol, sent);
            delivered.ifPresent(result -> assertThat(result.reasons()).noneMatch(String::isBlank));
            noticed += delivered.map(result -> result.refusals().count() > 0).orElse(true) ? 1 : 0;
        }
        assertThat(noticed).isGreaterThan(ROUNDS / 10);
    }

    @Test
    void everyProtocolFollowsTheRulesOfPlainRecords() {
        Random random = new Random(6);
        for (int round = 0; round < ROUNDS; round++) {
            Map<String, Object> record = randomObject(random, 5);
            byte[] plain = inJson(record);
            Map<String, Object> expected = Ingested.ingest(plain).onlyRow();
            ExportLogsServiceRequest request = otlp(
                    Map.of(),
                    List.of(LogRecord.newBuilder()
                            .addAllAttributes(Bodies.attributes(record))
                            .build()));
            List<Delivered> results = List.of(
                    Delivered.by(Delivered.BULK, Bytes.concat(json("{'index':{}}\n"), plain)),
                    Delivered.by(Delivered.HEC, inJson(Map.of("event", record))),
                    Delivered.by(Delivered.FIREHOSE, firehose(plain)),
                    Delivered.by(Delivered.OTLP_PROTOBUF, request.toByteArray()),
                    Delivered.by(Delivered.OTLP_JSON, otlpJson(request)));
            for (Delivered result : results) {
                result.onlyRow().remove("dropped_attributes_count");
                assertThat(result.onlyRow()).as(() -> new String(plain, UTF_8)).isEqualTo(expected);
            }
        }
    }

    private static Optional<Delivered> unlessRefusedWhole(Delivered.Protocol protocol, byte[] body) {
        try {
            return Optional.of(Delivered.by(protocol, body));
        } catch (BadBodyException e) {
            assertThat(e).hasMessageMatching("(?s)The body is not a valid .*: (at byte|line) \\d+.*, .+");
            return Optional.empty();
        }
    }

    private static List<byte[]> records(Form form, Random random) {
        return IntStream.range(0, RECORDS)
                .mapToObj(number -> form.record().apply("#" + number + words(random)))
                .collect(toCollection(ArrayList::new));
    }

    /** Changes, removes or adds one byte. */
    private static byte[] damage(byte[] bytes, Random random) {
        int place = random.nextInt(bytes.length);
        int kind = random.nextInt(3);
        byte other =
                random.nextBoolean() ? TELLING_BYTES[random.nextInt(TELLING_BYTES.length)] : (byte) random.nextInt();
        return Bytes.concat(
                Arrays.copyOf(bytes, place),
                kind == 0 ? new byte[0] : new byte[] {other},
                Arrays.copyOfRange(bytes, kind == 1 ? place : place + 1, bytes.length));
    }

    private static String words(Random random) {
        return random.ints(random.nextInt(3), 0, WORDS.size())
                .mapToObj(WORDS::get)
                .collect(joining());
    }

    private static Map<String, Object> randomObject(Random random, int levels) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int members = random.nextInt(4); members > 0; members--) {
            object.put(WORDS.get(random.nextInt(WORDS.size() - 1)), randomValue(random, levels - 1));
        }
        return object;
    }

    private static Object randomValue(Random random, int levels) {
        return switch (random.nextInt(levels > 0 ? 9 : 5)) {
            case 0 -> words(random);
            case 1 -> random.nextLong() >> random.nextInt(64);
            case 2 -> random.nextInt() / 8.0;
            case 3 -> random.nextBoolean();
            case 4 -> null;
            case 5 ->
                Stream.generate(() -> randomValue(random, levels - 1))
                        .limit(random.nextInt(3))
                        .toList();
            default -> randomObject(random, levels);
        };
    }

    private static byte[] inJson(Object value) {
        try {
            return JSON.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
