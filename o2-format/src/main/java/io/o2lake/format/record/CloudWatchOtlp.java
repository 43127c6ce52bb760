package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import com.google.common.collect.ImmutableMap;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.Summary;
import io.opentelemetry.proto.metrics.v1.SummaryDataPoint;
import java.util.Map;

/** Reads a CloudWatch metric stream in its OpenTelemetry formats, 0.7 and 1.0, into the columns of its JSON format. */
final class CloudWatchOtlp {
    private static final OtlpCommon.Signal METRICS = OtlpCommon.Signal.of(ExportMetricsServiceRequest.getDescriptor());
    private static final MessageShape METRIC = MessageShape.of(Metric.getDescriptor());
    private static final MessageShape SUMMARY = MessageShape.of(Summary.getDescriptor());
    /** Version 0.7 has pairs of strings in this field, in place of attributes. */
    private static final int LABELS = 1;

    private static final Slice EXPORTER = utf8Slice("aws.exporter.arn");

    private static final Map<Slice, Slice> RESOURCE_COLUMNS = ImmutableMap.of(
            utf8Slice("cloud.account.id"), utf8Slice("account_id"), utf8Slice("cloud.region"), utf8Slice("region"));
    private static final Map<Slice, Slice> POINT_COLUMNS = ImmutableMap.of(
            utf8Slice("Namespace"), utf8Slice("namespace"), utf8Slice("MetricName"), utf8Slice("metric_name"));

    private final ProtobufReader in;
    private final String stream;
    private final Destinations destinations;
    private final OtlpCommon common;
    private final AttributeRows rows;
    private final Attributes origin = new Attributes();
    private final Attributes unit = new Attributes();
    private final Attributes own = new Attributes();
    private final Attributes attributes = new Attributes();

    CloudWatchOtlp(Slice payload, String stream, Destinations destinations) {
        this.in = ProtobufReader.ofDelimited(payload);
        this.stream = stream;
        this.destinations = destinations;
        this.common = new OtlpCommon(in);
        this.rows = new AttributeRows(destinations);
    }

    /** A length can look like the start of JSON, but JSON has no control byte before a name. */
    static boolean recognizes(Slice payload) {
        // A message's first tag follows its length, which has at most four bytes.
        int tag = payload.length() < 5 ? -1 : payload.slice(1, 4).indexOfByte('\n');
        int name =
                tag < 0 ? -1 : payload.slice(0, Math.min(payload.length(), 512)).indexOf(EXPORTER);
        return name > 0 && payload.getByte(name - 1) == EXPORTER.length();
    }

    void read() throws BadRecordException {
        do {
            common.readRequest(METRICS, this::readMetric);
        } while (in.hasMore());
    }

    private void readMetric() throws BadRecordException {
        common.resource.checkSound();
        origin.clear();
        unit.clear();
        Slice arn = resourceText(EXPORTER);
        int name = arn.indexOfByte('/') + 1;
        origin.add(utf8Slice("metric_stream_name")).setText(arn.slice(name, arn.length() - name));
        for (Map.Entry<Slice, Slice> column : RESOURCE_COLUMNS.entrySet()) {
            OtlpCommon.setUnlessEmpty(origin.add(column.getValue()), resourceText(column.getKey()));
        }
        in.readHeadFirst(
                METRIC,
                Metric.UNIT_FIELD_NUMBER,
                () -> unit.add(utf8Slice("unit")).setText(in.text()),
                Metric.SUMMARY_FIELD_NUMBER,
                () -> in.readEach(SUMMARY, Summary.DATA_POINTS_FIELD_NUMBER, this::takePoint));
    }

    /** Counted, as it is done again for each metric of the resource. */
    private Slice resourceText(Slice name) {
        Slice text = common.resource.text(name);
        destinations.count((long) common.resource.size() + text.length());
        return text;
    }

    private void takePoint() throws BadRecordException {
        BadRecordException refusal = in.attempt(this::readPoint);
        if (refusal != null) {
            destinations.refuse(stream, Destinations.NO_LINE, refusal, 0);
        }
    }

    private void readPoint() throws BadRecordException {
        own.clear();
        attributes.clear();
        Attributes.Entry time = own.add(utf8Slice("timestamp"));
        Attributes.Entry count = own.add(utf8Slice("count"));
        Attributes.Entry sum = own.add(utf8Slice("sum"));
        count.setDouble(0);
        sum.setDouble(0);
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case LABELS -> readLabel(attributes.addWithin(null));
                case SummaryDataPoint.ATTRIBUTES_FIELD_NUMBER -> common.readAttribute(attributes, null);
                case SummaryDataPoint.TIME_UNIX_NANO_FIELD_NUMBER -> time.setInteger(in.integer() / 1_000_000);
                case SummaryDataPoint.COUNT_FIELD_NUMBER -> count.setDouble((double) in.integer());
                case SummaryDataPoint.SUM_FIELD_NUMBER -> sum.setDouble(in.fraction());
                case SummaryDataPoint.QUANTILE_VALUES_FIELD_NUMBER -> readQuantile();
                default -> in.skip();
            }
        }
        DynamicSliceOutput dimensions = new DynamicSliceOutput(64);
        for (int index = 0; index < attributes.size(); index++) {
            Attributes.Entry attribute = attributes.get(index);
            attribute.makeText();
            Slice column = attribute.parent == null ? POINT_COLUMNS.get(attribute.name) : null;
            if (column != null) {
                own.add(column).setText(attribute.text);
            } else if (attribute.type != null) {
                CloudWatch.addDimension(dimensions, attribute.name, attribute.text);
            }
        }
        own.add(utf8Slice(CloudWatch.DIMENSIONS_COLUMN)).setText(dimensions.slice());
        rows.add(stream, origin, unit, own);
    }

    private void readLabel(Attributes.Entry label) throws BadRecordException {
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case KeyValue.KEY_FIELD_NUMBER -> label.setName(in.text());
                case KeyValue.VALUE_FIELD_NUMBER -> label.setText(in.text());
                default -> in.skip();
            }
        }
    }

    private void readQuantile() throws BadRecordException {
        double quantile = 0;
        double value = 0;
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case SummaryDataPoint.ValueAtQuantile.QUANTILE_FIELD_NUMBER -> quantile = in.fraction();
                case SummaryDataPoint.ValueAtQuantile.VALUE_FIELD_NUMBER -> value = in.fraction();
                default -> in.skip();
            }
        }
        // Rounded, as 0.999 times 100 is not quite 99.9.
        String name = quantile == 0 ? "min" : quantile == 1 ? "max" : "p" + Math.rint(quantile * 1e8) / 1e6;
        own.add(utf8Slice(name)).setDouble(value);
    }
}
