package io.o2lake.compactor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.JsonFormat;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.record.MessageReader;
import io.o2lake.format.record.OtlpMetrics;
import io.o2lake.ingester.Ingester;
import io.o2lake.ingester.TestingLake;
import io.o2lake.ingester.WriteRequest;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Metadata;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsPartialSuccess;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceResponse;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.InstrumentationScope;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.AggregationTemporality;
import io.opentelemetry.proto.metrics.v1.Exemplar;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogram;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogramDataPoint.Buckets;
import io.opentelemetry.proto.metrics.v1.Gauge;
import io.opentelemetry.proto.metrics.v1.Histogram;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import io.opentelemetry.proto.metrics.v1.ScopeMetrics;
import io.opentelemetry.proto.metrics.v1.Sum;
import io.opentelemetry.proto.metrics.v1.Summary;
import io.opentelemetry.proto.metrics.v1.SummaryDataPoint;
import io.opentelemetry.proto.resource.v1.Resource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TestOtlpMetrics extends ServedSamples {
    private static final String PATH = "/api/default/v1/metrics";
    private static final AggregationTemporality DELTA = AggregationTemporality.AGGREGATION_TEMPORALITY_DELTA;
    private static final long SECOND_NANOS = 1_000_000_000;

    private final long nanos = start * 1_000_000;

    enum Transport {
        PROTOBUF,
        JSON,
        GRPC
    }

    private static KeyValue attribute(String key, String value) {
        return KeyValue.newBuilder()
                .setKey(key)
                .setValue(AnyValue.newBuilder().setStringValue(value))
                .build();
    }

    private static ExportMetricsServiceRequest request(Metric.Builder... metrics) {
        return ExportMetricsServiceRequest.newBuilder()
                .addResourceMetrics(ResourceMetrics.newBuilder()
                        .setResource(Resource.newBuilder().addAttributes(attribute("service.name", "shop")))
                        .addScopeMetrics(ScopeMetrics.newBuilder()
                                .setScope(InstrumentationScope.newBuilder().setName("lib"))
                                .addAllMetrics(Stream.of(metrics)
                                        .map(Metric.Builder::build)
                                        .toList())))
                .build();
    }

    private AggregatedHttpResponse export(Transport transport, ExportMetricsServiceRequest request) throws IOException {
        byte[] message = request.toByteArray();
        return switch (transport) {
            case PROTOBUF -> post(PATH, PROTOBUF, message);
            case JSON ->
                post(
                        PATH,
                        "application/json",
                        JsonFormat.printer().print(request).getBytes(UTF_8));
            case GRPC ->
                post(
                        "/opentelemetry.proto.collector.metrics.v1.MetricsService/Export",
                        "application/grpc",
                        ByteBuffer.allocate(5 + message.length)
                                .put((byte) 0)
                                .putInt(message.length)
                                .put(message)
                                .array());
        };
    }

    private static void sendTo(Ingester ingester, Metric.Builder metric) {
        Slice body = Slices.wrappedBuffer(request(metric).toByteArray());
        assertThat(WriteRequest.send(
                                ingester,
                                destinations -> OtlpMetrics.read(MessageReader.ofProtobuf(body), destinations))
                        .refusals()
                        .count())
                .isZero();
    }

    private NumberDataPoint.Builder point() {
        return NumberDataPoint.newBuilder().setTimeUnixNano(nanos);
    }

    private ExponentialHistogramDataPoint.Builder exponential(long time) {
        // At scale 9, these are the buckets just below and just above 2.
        return ExponentialHistogramDataPoint.newBuilder()
                .setTimeUnixNano(time)
                .setScale(9)
                .setCount(10)
                .setSum(5)
                .setZeroCount(1)
                .setPositive(Buckets.newBuilder().setOffset(510).addAllBucketCounts(List.of(1L, 2L, 4L)))
                .setNegative(Buckets.newBuilder().setOffset(-3).addBucketCounts(2));
    }

    @ParameterizedTest
    @EnumSource
    void eachTypeBecomesTheSeriesThatPrometheusWouldHave(Transport transport) throws Exception {
        export(
                transport,
                request(
                        Metric.newBuilder()
                                .setName("Queue.Size")
                                .setUnit("{job}")
                                .setDescription("Waiting")
                                .setGauge(Gauge.newBuilder()
                                        .addDataPoints(
                                                point().setAsInt(-3).addAttributes(attribute("service.name", "own")))
                                        .addDataPoints(point().setAsDouble(Double.NaN))
                                        .addDataPoints(point().setTimeUnixNano(nanos + SECOND_NANOS)
                                                .setFlags(1))),
                        Metric.newBuilder()
                                .setName("sent")
                                .setSum(Sum.newBuilder().setIsMonotonic(true).addDataPoints(point().setAsDouble(2.5))),
                        Metric.newBuilder()
                                .setName("took")
                                .setHistogram(Histogram.newBuilder()
                                        .addDataPoints(HistogramDataPoint.newBuilder()
                                                .setTimeUnixNano(nanos)
                                                .setCount(7)
                                                .setSum(9)
                                                .setMin(0.1)
                                                .setMax(4)
                                                .addAllExplicitBounds(List.of(0.5, 1.0))
                                                .addAllBucketCounts(List.of(1L, 2L, 4L))
                                                .addExemplars(Exemplar.newBuilder()
                                                        .setTimeUnixNano(nanos)
                                                        .setAsDouble(0.7)
                                                        .setTraceId(ByteString.fromHex("ab".repeat(16)))))),
                        Metric.newBuilder()
                                .setName("size")
                                .setExponentialHistogram(
                                        ExponentialHistogram.newBuilder().addDataPoints(exponential(nanos))),
                        Metric.newBuilder()
                                .setName("pause")
                                .setSummary(Summary.newBuilder()
                                        .addDataPoints(SummaryDataPoint.newBuilder()
                                                .setTimeUnixNano(nanos)
                                                .setCount(3)
                                                .setSum(6)
                                                .addQuantileValues(SummaryDataPoint.ValueAtQuantile.newBuilder()
                                                        .setQuantile(0.99)
                                                        .setValue(5))))));

        inEveryState(() -> {
            assertThat(ask("{'Queue.Size'} + 0", start))
                    .isEqualTo(Map.of(
                            "{instrumentation_library_name=\"lib\", \"service.name\"=\"own\"}",
                            -3.0,
                            "{instrumentation_library_name=\"lib\", \"service.name\"=\"shop\"}",
                            Double.NaN));
            assertThat(ask("{'Queue.Size'}", start + 1000)).hasSize(1);
            assertThat(ask("sum by (le) (took_bucket)", start))
                    .isEqualTo(Map.of("{le=\"0.5\"}", 1.0, "{le=\"1\"}", 3.0, "{le=\"+Inf\"}", 7.0));
            assertThat(Stream.of(
                            "sent",
                            "took_count",
                            "took_sum",
                            "took_min",
                            "took_max",
                            "pause_count",
                            "pause_sum",
                            "pause{quantile='0.99'}",
                            "histogram_sum(size)",
                            "histogram_fraction(1, 2, size)",
                            "histogram_fraction(2, 3, size)",
                            "histogram_fraction(-1, -0.5, size)"))
                    .map(query -> askOne(query, start))
                    .containsExactly(2.5, 7.0, 9.0, 0.1, 4.0, 3.0, 6.0, 5.0, 5.0, 0.3, 0.4, 0.2);
            assertThat(source().exemplars(always()).entrySet()).singleElement().satisfies(found -> {
                assertThat(found.getKey().get("le")).isEqualTo("1");
                assertThat(found.getValue().getFirst().labels()).isEqualTo(Labels.of("trace_id", "ab".repeat(16)));
            });
        });
        assertThat(source().metadata(Optional.empty()))
                .contains(
                        new Metadata("Queue.Size", "gauge", "Waiting", "{job}"),
                        new Metadata("sent", "counter", "", ""),
                        new Metadata("took", "histogram", "", ""));
    }

    @Test
    void badPointsAreAPartialSuccess() throws IOException {
        AggregatedHttpResponse reply = export(
                Transport.PROTOBUF,
                request(
                        Metric.newBuilder()
                                .setName("m")
                                .setGauge(Gauge.newBuilder()
                                        .addDataPoints(point().setAsInt(1))
                                        .addDataPoints(point())
                                        .addDataPoints(point().setAsInt(1).clearTimeUnixNano())),
                        Metric.newBuilder().setGauge(Gauge.newBuilder().addDataPoints(point().setAsInt(1))),
                        Metric.newBuilder()
                                .setName("h")
                                .setHistogram(Histogram.newBuilder()
                                        .addDataPoints(HistogramDataPoint.newBuilder()
                                                .setTimeUnixNano(nanos)
                                                .addExplicitBounds(1)
                                                .addBucketCounts(1)))));

        ExportMetricsPartialSuccess partial =
                ExportMetricsServiceResponse.parseFrom(reply.content().array()).getPartialSuccess();
        assertThat(partial.getRejectedDataPoints()).isEqualTo(4);
        assertThat(partial.getErrorMessage()).contains("it has no value");
        assertThat(names()).containsExactly("m");
    }

    private Metric.Builder delta(long fromNanos, long toNanos, long added) {
        return Metric.newBuilder()
                .setName("hits")
                .setSum(Sum.newBuilder()
                        .setIsMonotonic(true)
                        .setAggregationTemporality(DELTA)
                        .addDataPoints(point().setStartTimeUnixNano(nanos + fromNanos)
                                .setTimeUnixNano(nanos + toNanos)
                                .setAsInt(added)));
    }

    @Test
    void deltasThroughTwoIngestersAddUpAndARetryCountsOnce() throws Exception {
        Ingester other = anotherIngester(TestingLake.onlyWhenAsked());
        for (long tick = 1; tick <= 12; tick++) {
            Metric.Builder delta = delta((tick - 1) * 10 * SECOND_NANOS, tick * 10 * SECOND_NANOS, tick);
            sendTo(tick % 2 == 0 ? other : lake.ingester(), delta);
            if (tick % 3 == 0) {
                sendTo(other, delta);
            }
        }
        // Another sender of the same series, within the same millisecond and with the same value.
        sendTo(other, delta(115 * SECOND_NANOS, 120 * SECOND_NANOS + 7, 12));
        for (long second : List.of(10L, 20L)) {
            sendTo(
                    other,
                    Metric.newBuilder()
                            .setName("size")
                            .setExponentialHistogram(ExponentialHistogram.newBuilder()
                                    .setAggregationTemporality(DELTA)
                                    .addDataPoints(exponential(nanos + second * SECOND_NANOS))
                                    .addDataPoints(exponential(nanos + second * SECOND_NANOS + 1))));
        }
        Assertion answers = () -> assertThat(Stream.of(
                        "increase(hits[1h])",
                        "increase(hits[30s])",
                        "rate(hits[30s])",
                        "increase(hits[5s] offset 1m)",
                        "hits",
                        "histogram_count(increase(size[5m]))"))
                .map(query -> Iterables.getOnlyElement(
                        ask(source(other), query, start + 2 * MINUTE).values()))
                .containsExactly(90.0, 45.0, 1.5, 6.0, 24.0, 40.0);

        inEveryState(answers);
        other.flush();
        compact();
        answers.check();

        config.setDownsampleAfter(io.airlift.units.Duration.valueOf("1d"));
        compact();
        assertThat(storedSamples()).isEqualTo(2);
        assertThat(askOne("increase(hits[1h]) + histogram_count(increase(size[1h]))", start + HOUR / 2))
                .isEqualTo(130);
    }
}
