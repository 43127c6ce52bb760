package io.o2lake.compactor;

import static io.o2lake.ingester.WatchedFiles.Action.WRITE;
import static io.o2lake.ingester.WriteRequest.encode;
import static io.o2lake.ingester.WriteRequest.field;
import static io.o2lake.ingester.WriteRequest.fraction;
import static io.o2lake.ingester.WriteRequest.histogram;
import static io.o2lake.ingester.WriteRequest.integer;
import static io.o2lake.ingester.WriteRequest.labels;
import static io.o2lake.ingester.WriteRequest.packed;
import static io.o2lake.ingester.WriteRequest.sample;
import static io.o2lake.ingester.WriteRequest.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import io.o2lake.ingester.Ingester;
import io.o2lake.ingester.Intake;
import io.o2lake.ingester.TestingLake;
import io.o2lake.ingester.WriteRequest;
import io.o2lake.promql.series.Exemplar;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Metadata;
import io.o2lake.promql.series.Samples;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TestRemoteWrite extends ServedSamples {
    private static final String VERSION_2 = PROTOBUF + ";proto=io.prometheus.write.v2.Request";

    private static List<String> written(AggregatedHttpResponse reply) {
        return Stream.of("samples", "histograms", "exemplars")
                .map(what -> reply.headers().get("x-prometheus-remote-write-%s-written".formatted(what), ""))
                .toList();
    }

    private byte[] exemplarOf(byte[] labels) {
        return Bytes.concat(labels, fraction(2, 0.25), integer(3, start));
    }

    private void assertAllWasKept() {
        assertThat(ask("{__name__='Requests'}", start)).isEqualTo(Map.of("{Path=\"/a\", __name__=\"Requests\"}", 7.0));
        assertThat(askOne("histogram_fraction(1, 2, latency)", start)).isEqualTo(0.75);
        assertThat(askOne("histogram_sum(latency)", start)).isEqualTo(6);
        assertThat(ask("latency", start + 1)).isEmpty();
        assertThat(source().exemplars(always()))
                .isEqualTo(Map.of(
                        Labels.of("__name__", "Requests", "Path", "/a"),
                        List.of(new Exemplar(Labels.of("trace_id", "abc"), start, 0.25))));
        assertThat(source().metadata(Optional.empty()))
                .containsExactly(new Metadata("Requests", "counter", "How many", "things"));
    }

    private byte[] staleHistogram() {
        return Bytes.concat(fraction(3, Samples.staleMarker()), integer(15, start + 1));
    }

    @Test
    void version1KeepsHistogramsExemplarsAndMetadataOnce() throws Exception {
        byte[] body = new WriteRequest()
                // The labels need not come first, nor in order, and an empty one is none.
                .with(field(
                        1,
                        field(2, sample(start, 7)),
                        encode(labels("Requests,empty=,Path=/a")),
                        field(3, exemplarOf(encode(Map.of("trace_id", "abc"))))))
                .add(labels("latency"), field(4, histogram(start, 1, 3)), field(4, staleHistogram()))
                .with(field(3, integer(1, 1), text(2, "Requests"), text(4, "How many"), text(5, "things")))
                .packed();

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(post(WRITE, PROTOBUF, body).status().code()).isEqualTo(200);
        }

        inEveryState(this::assertAllWasKept);
        assertThat(storedSamples()).isEqualTo(4);
    }

    @Test
    void version2KeepsTheSameAndSaysHowMuch() throws Exception {
        WriteRequest request = new WriteRequest()
                .with(field(
                        5,
                        packed(1, 3, 4, 1, 2),
                        field(2, sample(start, 7)),
                        field(4, exemplarOf(packed(1, 5, 6))),
                        field(5, integer(1, 1), integer(3, 7), integer(4, 8))))
                .with(field(
                        5,
                        integer(1, 1),
                        integer(1, 9),
                        field(3, histogram(start, 1, 3)),
                        field(3, staleHistogram()),
                        field(5)));
        List.of("", "__name__", "Requests", "Path", "/a", "trace_id", "abc", "How many", "things", "latency")
                .forEach(symbol -> request.with(text(4, symbol)));

        AggregatedHttpResponse reply = post(WRITE, VERSION_2, request.packed());

        assertThat(reply.status().code()).isEqualTo(200);
        assertThat(written(reply)).containsExactly("1", "2", "1");
        inEveryState(this::assertAllWasKept);
    }

    @Test
    void aBadSampleCostsOnlyItselfAndIsNamed() {
        long now = System.currentTimeMillis();
        byte[] good = field(2, sample(now, 1));
        Map<String, WriteRequest> faults = Map.of(
                "has no __name__", new WriteRequest().add(Map.of("job", "a"), good),
                "the label 'a' twice", new WriteRequest().add(labels("m,a=1"), encode(Map.of("a", "2")), good),
                "not valid UTF-8",
                        new WriteRequest().add(labels("m"), field(1, text(1, "a"), field(2, new byte[] {-1})), good),
                "limit of 64 KiB", new WriteRequest().add("m,a=" + "x".repeat(70_000), now, 1),
                "older than the 3650 days for which m is kept", new WriteRequest().add("m", now / 1000, 1),
                "more than a day ahead", new WriteRequest().add("m", now * 1000, 1),
                "spans that do not match",
                        new WriteRequest().add(labels("m"), field(4, histogram(now, 1), packed(12, 2))),
                "a negative count", new WriteRequest().add(labels("m"), field(4, histogram(now, 5, -1))),
                "unknown schema", new WriteRequest().add(labels("m"), field(4, histogram(now, 1), integer(4, 200))),
                "10,000 buckets", new WriteRequest().add(labels("m"), field(4, field(11, integer(2, 1 << 30)))));

        faults.forEach((fault, request) -> {
            AggregatedHttpResponse reply = post(
                    WRITE,
                    PROTOBUF,
                    request.add("good,n=" + fault.hashCode(), now, 1).packed());
            assertThat(reply.status().code()).isEqualTo(400);
            assertThat(reply.contentUtf8()).contains("1 of 2 records were stored", fault);
            assertThat(written(reply)).containsExactly("1", "0", "0");
        });

        assertThat(askOne("count(good)", now)).isEqualTo(faults.size());
        assertThat(names()).containsExactly("good");
    }

    @Test
    void aBodyOfAnotherFormStoresNothing() {
        WriteRequest request = new WriteRequest().add("m", start, 1);
        byte[] cutOff = new WriteRequest()
                .with(request.bytes())
                .with(Arrays.copyOf(request.bytes(), 9))
                .packed();

        assertThat(post(WRITE, VERSION_2, request.packed()).contentUtf8()).contains("check the Content-Type");
        assertThat(post(WRITE, PROTOBUF + ";proto=other.Message", request.packed())
                        .status()
                        .code())
                .isEqualTo(415);
        assertThat(post(WRITE, "application/json", request.packed()).status().code())
                .isEqualTo(415);
        assertThat(post(WRITE, PROTOBUF, request.bytes()).contentUtf8()).contains("not valid snappy");
        assertThat(post(WRITE, PROTOBUF, cutOff).contentUtf8()).contains("cut off");
        assertThat(post(
                                WRITE,
                                VERSION_2,
                                new WriteRequest()
                                        .with(field(5, packed(1, 0, 9)))
                                        .packed())
                        .contentUtf8())
                .contains("symbol 0 of 0");
        assertThat(names()).isEmpty();
    }

    @Test
    void damagedBodiesAreRefusedOrStoredButNeverBreakTheLake() throws IOException {
        byte[] sound = new WriteRequest()
                .add(
                        labels("m,a=b"),
                        field(2, sample(start, 1)),
                        field(4, histogram(start + 1, 1, 2)),
                        field(3, exemplarOf(encode(Map.of("t", "1")))))
                .bytes();
        Random random = new Random(8);
        for (int round = 0; round < 150; round++) {
            byte[] damaged = sound.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(256);
            assertThat(post(WRITE, PROTOBUF, new WriteRequest().with(damaged).packed())
                            .status()
                            .code())
                    .isIn(200, 400);
        }
        Map<Labels, Map<Long, Long>> fresh = read(source(), always());
        compact();
        assertThat(read(source(), always())).isNotEmpty().isEqualTo(fresh);
    }

    @Test
    void oneReplicaOfAPairCountsWhicheverIngesterItReaches() throws IOException {
        Ingester other = anotherIngester(TestingLake.onlyWhenAsked());
        Ingester impatient = anotherIngester(
                TestingLake.onlyWhenAsked().setReplicaTimeout(io.airlift.units.Duration.valueOf("1ms")));
        send(new WriteRequest().add("up,cluster=eu,__replica__=a", start, 1));
        new WriteRequest()
                .add("up,cluster=eu,__replica__=b", start + 1, 10)
                .add("up,cluster=us,__replica__=b", start + 1, 2)
                .add("up,__replica__=b", start + 1, 3)
                .sendTo(other);
        assertThat(ask(source(other), "sum_over_time(up[1m])", start + 9))
                .isEqualTo(Map.of("{cluster=\"eu\"}", 1.0, "{cluster=\"us\"}", 2.0, "{__replica__=\"b\"}", 3.0));

        new WriteRequest().add("up,cluster=eu,__replica__=b", start + 2, 100).sendTo(impatient);
        new WriteRequest().add("up,cluster=eu,__replica__=a", start + 3, 1000).sendTo(other);

        assertThat(ask(source(other, impatient), "sum_over_time(up{cluster='eu'}[1m])", start + 9))
                .containsValue(101.0);
    }

    @Test
    void theLimitOnSeriesNamesTheMetricAndSparesThoseThatAreActive() throws IOException {
        Ingester limited = anotherIngester(TestingLake.onlyWhenAsked().setMaxActiveSeries(5));
        WriteRequest request = new WriteRequest().add("steady", start, 1);
        IntStream.range(0, 4).forEach(user -> request.add("by_user,user=" + user, start, 1));
        assertThat(request.sendTo(limited).storedCount()).isEqualTo(5);

        Intake.Result result = new WriteRequest()
                .add("steady", start + 1, 1)
                .add("late", start, 1)
                .sendTo(limited);

        assertThat(result.storedCount()).isEqualTo(1);
        assertThat(result.refusals().described())
                .singleElement()
                .asString()
                .contains(
                        "new series of late",
                        "limit of 5 active series",
                        "The metric with the most is by_user, with 4");
    }

    @Test
    void jsonTakesSamplesAsPeopleWriteThem() {
        String body = """
                \uFEFF[{"__name__":"Temp.C","__type__":"Gauge","_timestamp":%1$s,"value":"21.5","Room":"a","floor":2,"none":null},\r
                {"__name__":"Temp.C","_timestamp":"%2$s","value":"-Inf","Room":"b"},
                {"__name__":"Temp.C","value":"warm"}, {"value":1}, {"__name__":"other","value":1,"_timestamp":"soon"},
                {"__name__":"other","value":3}]""".formatted(start / 1000, pastHour);

        AggregatedHttpResponse reply =
                post("/api/default/ingest/metrics/_json", "application/json", body.getBytes(UTF_8));

        assertThat(reply.contentUtf8())
                .contains(
                        "\"temp_c\",\"successful\":2",
                        "\"other\",\"successful\":1",
                        "\"successful\":0,\"failed\":3",
                        "record 3 (line 3): its value is not a number",
                        "no __name__",
                        "not a time");
        assertThat(ask("{'Temp.C'} + 0", start))
                .isEqualTo(Map.of("{Room=\"a\", floor=\"2\"}", 21.5, "{Room=\"b\"}", Double.NEGATIVE_INFINITY));
        assertThat(askOne("other", System.currentTimeMillis())).isEqualTo(3);
        assertThat(source().metadata(Optional.of("Temp.C"))).containsExactly(new Metadata("Temp.C", "gauge", "", ""));
    }
}
