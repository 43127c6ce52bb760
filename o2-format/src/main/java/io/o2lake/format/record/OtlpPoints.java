package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.samples.LabelSet;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.SampleList;
import io.o2lake.format.samples.StoredHistogram;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogramDataPoint.Buckets;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.metrics.v1.SummaryDataPoint;
import io.opentelemetry.proto.metrics.v1.SummaryDataPoint.ValueAtQuantile;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import org.apache.lucene.util.BitUtil;
import org.jspecify.annotations.Nullable;

/** Turns each kind of OTLP's data points into the series that Prometheus would have. It is reused. */
final class OtlpPoints {
    private static final OtlpPoint.Shape NUMBER = OtlpPoint.Shape.of(NumberDataPoint.getDescriptor());
    private static final OtlpPoint.Shape HISTOGRAM = OtlpPoint.Shape.of(HistogramDataPoint.getDescriptor());
    private static final OtlpPoint.Shape EXPONENTIAL =
            OtlpPoint.Shape.of(ExponentialHistogramDataPoint.getDescriptor());
    private static final OtlpPoint.Shape SUMMARY = OtlpPoint.Shape.of(SummaryDataPoint.getDescriptor());
    private static final MessageShape BUCKETS = MessageShape.of(Buckets.getDescriptor());
    private static final MessageShape QUANTILE_VALUE = MessageShape.of(ValueAtQuantile.getDescriptor());
    private static final Slice LE = utf8Slice("le");
    private static final Slice QUANTILE = utf8Slice("quantile");
    private static final StoredHistogram.Side NO_BUCKETS = new StoredHistogram.Side(new int[0], new double[0]);

    private final MessageReader in;
    private final OtlpPoint point;
    private final SeriesWriter series;
    private final NumberList counts = new NumberList();
    private final NumberList bounds = new NumberList();
    private final Map<Double, Double> quantiles = new LinkedHashMap<>();
    private Slice name = Slices.EMPTY_SLICE;
    private boolean delta;
    private double count;
    private @Nullable Double value;
    private @Nullable Double min;
    private @Nullable Double max;
    private int scale;
    private double zeroCount;
    private double zeroThreshold;
    private StoredHistogram.Side positive = NO_BUCKETS;
    private StoredHistogram.Side negative = NO_BUCKETS;

    OtlpPoints(MessageReader in, OtlpCommon common, SeriesWriter series) {
        this.in = in;
        this.point = new OtlpPoint(in, common);
        this.series = series;
    }

    /** Comes before each point. */
    void start(Slice metric, boolean isDelta) throws BadRecordException {
        series.labels.clear();
        series.labels.put(LabelSet.NAME, metric);
        if (metric.length() == 0) {
            throw new BadRecordException("its metric has no name");
        }
        name = metric;
        delta = isDelta;
        counts.clear();
        bounds.clear();
        quantiles.clear();
        count = 0;
        value = null;
        min = null;
        max = null;
        scale = 0;
        zeroCount = 0;
        zeroThreshold = 0;
        positive = NO_BUCKETS;
        negative = NO_BUCKETS;
    }

    void readNumber() throws BadRecordException {
        point.read(NUMBER, field -> {
            switch (field) {
                case NumberDataPoint.AS_DOUBLE_FIELD_NUMBER -> value = in.fraction();
                case NumberDataPoint.AS_INT_FIELD_NUMBER -> value = (double) in.integer();
                default -> in.skip();
            }
        });
        if (value == null && !point.endsSeries()) {
            throw new BadRecordException("it has no value");
        }
        add("", requireNonNullElse(value, 0.0), delta);
        addExemplars(_ -> true);
    }

    void readHistogram() throws BadRecordException {
        point.read(HISTOGRAM, field -> {
            switch (field) {
                case HistogramDataPoint.COUNT_FIELD_NUMBER -> count = (double) in.integer();
                case HistogramDataPoint.SUM_FIELD_NUMBER -> value = in.fraction();
                case HistogramDataPoint.BUCKET_COUNTS_FIELD_NUMBER -> counts.readFixed(in);
                case HistogramDataPoint.EXPLICIT_BOUNDS_FIELD_NUMBER -> bounds.readFractions(in);
                case HistogramDataPoint.MIN_FIELD_NUMBER -> min = in.fraction();
                case HistogramDataPoint.MAX_FIELD_NUMBER -> max = in.fraction();
                default -> in.skip();
            }
        });
        if (counts.size() != bounds.size() + 1 && counts.size() + bounds.size() > 0) {
            throw new BadRecordException("it has %s buckets for %s bounds".formatted(counts.size(), bounds.size()));
        }
        for (int bucket = 0; bucket < bounds.size(); bucket++) {
            if (Double.isNaN(bounds.fraction(bucket))
                    || (bucket > 0 && bounds.fraction(bucket) <= bounds.fraction(bucket - 1))) {
                throw new BadRecordException("its bounds do not ascend");
            }
        }
        addTotals();
        addExtremes();
        double below = 0;
        double lower = Double.NaN;
        for (int bucket = 0; bucket < bounds.size() && bounds.fraction(bucket) < Double.POSITIVE_INFINITY; bucket++) {
            below += (double) counts.integer(bucket);
            addBucket(lower, bounds.fraction(bucket), below);
            lower = bounds.fraction(bucket);
        }
        addBucket(lower, Double.POSITIVE_INFINITY, count);
    }

    private void addBucket(double lower, double upper, double total) throws BadRecordException {
        point.labels.put(LE, text(upper));
        add("_bucket", total, delta);
        addExemplars(observed -> !(observed <= lower) && observed <= upper);
    }

    void readExponential() throws BadRecordException {
        point.read(EXPONENTIAL, field -> {
            switch (field) {
                case ExponentialHistogramDataPoint.COUNT_FIELD_NUMBER -> count = (double) in.integer();
                case ExponentialHistogramDataPoint.SUM_FIELD_NUMBER -> value = in.fraction();
                case ExponentialHistogramDataPoint.SCALE_FIELD_NUMBER -> scale = signed();
                case ExponentialHistogramDataPoint.ZERO_COUNT_FIELD_NUMBER -> zeroCount = (double) in.integer();
                case ExponentialHistogramDataPoint.ZERO_THRESHOLD_FIELD_NUMBER -> zeroThreshold = in.fraction();
                case ExponentialHistogramDataPoint.POSITIVE_FIELD_NUMBER -> positive = readBuckets();
                case ExponentialHistogramDataPoint.NEGATIVE_FIELD_NUMBER -> negative = readBuckets();
                case ExponentialHistogramDataPoint.MIN_FIELD_NUMBER -> min = in.fraction();
                case ExponentialHistogramDataPoint.MAX_FIELD_NUMBER -> max = in.fraction();
                default -> in.skip();
            }
        });
        if (point.endsSeries()) {
            add("", 0, false);
        } else {
            StoredHistogram histogram = new StoredHistogram(
                    0,
                    scale,
                    count,
                    requireNonNullElse(value, 0.0),
                    zeroThreshold,
                    zeroCount,
                    positive,
                    negative,
                    new double[0]);
            Slice detail = histogram.checked().encode(delta ? point.interval() : Slices.EMPTY_SLICE);
            begin("");
            series.add(delta ? SampleKind.DELTA_HISTOGRAM : SampleKind.HISTOGRAM, point.timeMillis(), count, detail);
        }
        addExemplars(_ -> true);
        addExtremes();
    }

    private int signed() throws BadRecordException {
        return in instanceof ProtobufReader
                ? BitUtil.zigZagDecode((int) in.integer())
                : Ints.saturatedCast(in.integer());
    }

    private StoredHistogram.Side readBuckets() throws BadRecordException {
        int offset = 0;
        counts.clear();
        in.enter(BUCKETS);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Buckets.OFFSET_FIELD_NUMBER -> offset = signed();
                case Buckets.BUCKET_COUNTS_FIELD_NUMBER -> counts.readVarints(in);
                default -> in.skip();
            }
        }
        // OTLP numbers a bucket by its lower bound, and Prometheus by its upper one.
        int first = offset + 1;
        int[] filled = IntStream.range(0, counts.size())
                .filter(bucket -> counts.integer(bucket) != 0)
                .toArray();
        return new StoredHistogram.Side(
                Arrays.stream(filled).map(bucket -> first + bucket).toArray(),
                Arrays.stream(filled)
                        .mapToDouble(bucket -> (double) counts.integer(bucket))
                        .toArray());
    }

    void readSummary() throws BadRecordException {
        value = 0.0;
        point.read(SUMMARY, field -> {
            switch (field) {
                case SummaryDataPoint.COUNT_FIELD_NUMBER -> count = (double) in.integer();
                case SummaryDataPoint.SUM_FIELD_NUMBER -> value = in.fraction();
                case SummaryDataPoint.QUANTILE_VALUES_FIELD_NUMBER -> readQuantile();
                default -> in.skip();
            }
        });
        addTotals();
        for (Map.Entry<Double, Double> quantile : quantiles.entrySet()) {
            point.labels.put(QUANTILE, text(quantile.getKey()));
            add("", quantile.getValue(), false);
        }
    }

    private void readQuantile() throws BadRecordException {
        double quantile = 0;
        double at = 0;
        in.enter(QUANTILE_VALUE);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case ValueAtQuantile.QUANTILE_FIELD_NUMBER -> quantile = in.fraction();
                case ValueAtQuantile.VALUE_FIELD_NUMBER -> at = in.fraction();
                default -> in.skip();
            }
        }
        if (quantiles.size() == NumberList.MAX_SIZE) {
            throw new BadRecordException("it has more than the limit of 10,000 quantiles");
        }
        quantiles.put(quantile, at);
    }

    private void addTotals() throws BadRecordException {
        add("_count", count, delta);
        if (value != null || point.endsSeries()) {
            add("_sum", requireNonNullElse(value, 0.0), delta);
        }
    }

    private void addExtremes() throws BadRecordException {
        if (min != null) {
            add("_min", min, false);
        }
        if (max != null) {
            add("_max", max, false);
        }
    }

    private void begin(String suffix) throws BadRecordException {
        series.labels.copyFrom(point.labels);
        series.labels.put(
                LabelSet.NAME,
                suffix.isEmpty() ? name : Slices.wrappedBuffer(Bytes.concat(name.getBytes(), suffix.getBytes(UTF_8))));
        series.begin();
    }

    private void add(String suffix, double number, boolean asDelta) throws BadRecordException {
        begin(suffix);
        if (asDelta && !point.endsSeries()) {
            series.add(SampleKind.DELTA, point.timeMillis(), number, point.interval());
        } else {
            series.add(point.timeMillis(), point.endsSeries() ? SampleList.staleMarker() : number);
        }
    }

    private void addExemplars(DoublePredicate belongs) throws BadRecordException {
        for (OtlpPoint.Observation exemplar : point.exemplars) {
            if (belongs.test(exemplar.value())) {
                long time = exemplar.timeMillis() == 0 ? point.timeMillis() : exemplar.timeMillis();
                series.add(SampleKind.EXEMPLAR, time, exemplar.value(), exemplar.labels());
            }
        }
    }

    /** As Prometheus writes a bound that it gets from OTLP. */
    private static Slice text(double bound) {
        if (!Double.isFinite(bound)) {
            return utf8Slice(Double.isNaN(bound) ? "NaN" : bound > 0 ? "+Inf" : "-Inf");
        }
        return utf8Slice(BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString());
    }
}
