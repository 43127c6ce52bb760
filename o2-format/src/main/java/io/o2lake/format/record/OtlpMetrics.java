package io.o2lake.format.record;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.metrics.v1.AggregationTemporality;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.Sum;

/** Reads an OTLP export request for metrics, down to each data point. */
public final class OtlpMetrics {
    private static final OtlpCommon.Signal METRICS = OtlpCommon.Signal.of(ExportMetricsServiceRequest.getDescriptor());
    private static final MessageShape METRIC = MessageShape.of(Metric.getDescriptor());
    private static final MessageShape SUM = MessageShape.of(Sum.getDescriptor());

    private final MessageReader in;
    private final OtlpCommon common;
    private final SeriesWriter series;
    private final OtlpPoints points;
    private Slice name = Slices.EMPTY_SLICE;
    private Slice help = Slices.EMPTY_SLICE;
    private Slice unit = Slices.EMPTY_SLICE;
    private boolean delta;
    private boolean monotonic;

    private OtlpMetrics(MessageReader in, Destinations destinations) {
        this.in = in;
        this.common = new OtlpCommon(in);
        this.series = new SeriesWriter(destinations);
        this.points = new OtlpPoints(in, common, series);
    }

    public static void read(MessageReader in, Destinations destinations) {
        OtlpMetrics metrics = new OtlpMetrics(in, destinations);
        in.readBody(
                "OTLP metrics request",
                () -> metrics.common.readRequest(METRICS, () -> metrics.series.attempt(in, metrics::readMetric)));
    }

    private void readMetric() throws BadRecordException {
        readHead();
        in.enter(METRIC);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Metric.GAUGE_FIELD_NUMBER -> readData("gauge", "gauge", points::readNumber);
                case Metric.SUM_FIELD_NUMBER -> readData("counter", "gauge", points::readNumber);
                case Metric.HISTOGRAM_FIELD_NUMBER -> readData("histogram", "histogram", points::readHistogram);
                case Metric.EXPONENTIAL_HISTOGRAM_FIELD_NUMBER ->
                    readData("histogram", "histogram", points::readExponential);
                case Metric.SUMMARY_FIELD_NUMBER -> readData("summary", "summary", points::readSummary);
                default -> in.skip();
            }
        }
    }

    /** Fields come in any order, so those that the points need are read first. */
    private void readHead() throws BadRecordException {
        name = Slices.EMPTY_SLICE;
        help = Slices.EMPTY_SLICE;
        unit = Slices.EMPTY_SLICE;
        delta = false;
        monotonic = false;
        series.labels.clear();
        MessageReader.Mark start = in.mark();
        in.enter(METRIC);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Metric.NAME_FIELD_NUMBER -> name = in.text();
                case Metric.DESCRIPTION_FIELD_NUMBER -> help = in.text();
                case Metric.UNIT_FIELD_NUMBER -> unit = in.text();
                case Metric.SUM_FIELD_NUMBER,
                        Metric.HISTOGRAM_FIELD_NUMBER,
                        Metric.EXPONENTIAL_HISTOGRAM_FIELD_NUMBER -> readTemporality();
                default -> in.skip();
            }
        }
        in.reset(start);
    }

    /** Every kind of data has a sum's fields, or some of them. */
    private void readTemporality() throws BadRecordException {
        in.enter(SUM);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Sum.AGGREGATION_TEMPORALITY_FIELD_NUMBER ->
                    delta = in.integer() == AggregationTemporality.AGGREGATION_TEMPORALITY_DELTA_VALUE;
                case Sum.IS_MONOTONIC_FIELD_NUMBER -> monotonic = in.bool();
                default -> in.skip();
            }
        }
    }

    private void readData(String typeIfMonotonic, String type, MessageReader.Step point) throws BadRecordException {
        series.describe(name, monotonic ? typeIfMonotonic : type, help, unit);
        in.readEach(
                SUM,
                Sum.DATA_POINTS_FIELD_NUMBER,
                () -> series.attempt(in, () -> {
                    points.start(name, delta);
                    point.read();
                }));
    }
}
