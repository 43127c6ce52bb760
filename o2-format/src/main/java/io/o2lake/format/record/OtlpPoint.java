package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.airlift.slice.Slice;
import io.o2lake.format.samples.DeltaInterval;
import io.o2lake.format.samples.LabelSet;
import io.opentelemetry.proto.metrics.v1.DataPointFlags;
import io.opentelemetry.proto.metrics.v1.Exemplar;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import java.util.ArrayList;
import java.util.List;

/** What every kind of OTLP's data points has: attributes, times, flags and exemplars. It is reused. */
final class OtlpPoint {
    private static final MessageShape EXEMPLAR = MessageShape.of(Exemplar.getDescriptor());
    private static final Slice TRACE_ID = utf8Slice("trace_id");
    private static final Slice SPAN_ID = utf8Slice("span_id");
    private static final int TRACE_ID_BYTES = 16;
    private static final int SPAN_ID_BYTES = 8;
    private static final int MAX_EXEMPLARS = 10_000;

    /** The fields that have another number in each kind. */
    record Shape(MessageShape message, int attributes, int flags, int exemplars) {
        static Shape of(Descriptor point) {
            FieldDescriptor exemplars = point.findFieldByName("exemplars");
            return new Shape(
                    MessageShape.of(point),
                    point.findFieldByName("attributes").getNumber(),
                    point.findFieldByName("flags").getNumber(),
                    exemplars == null ? MessageReader.END : exemplars.getNumber());
        }
    }

    interface OwnField {
        void read(int field) throws BadRecordException;
    }

    /** {@code labels} is in the form of {@link LabelSet#toJson}. */
    record Observation(Slice labels, long timeMillis, double value) {}

    /** Those of its resource, its scope and its own, of which the later win. */
    final LabelSet labels = new LabelSet();

    final List<Observation> exemplars = new ArrayList<>();
    private final MessageReader in;
    private final OtlpCommon common;
    private final Attributes attributes = new Attributes();
    private final LabelSet exemplarLabels = new LabelSet();
    private long startNanos;
    private long timeNanos;
    private long flags;

    OtlpPoint(MessageReader in, OtlpCommon common) {
        this.in = in;
        this.common = common;
    }

    void read(Shape shape, OwnField own) throws BadRecordException {
        labels.clear();
        exemplars.clear();
        startNanos = 0;
        timeNanos = 0;
        flags = 0;
        put(common.resource, labels);
        put(common.scope, labels);
        in.enter(shape.message());
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            if (field == shape.attributes()) {
                readAttribute(labels);
            } else if (field == NumberDataPoint.START_TIME_UNIX_NANO_FIELD_NUMBER) {
                startNanos = in.integer();
            } else if (field == NumberDataPoint.TIME_UNIX_NANO_FIELD_NUMBER) {
                timeNanos = in.integer();
            } else if (field == shape.flags()) {
                flags = in.integer();
            } else if (field == shape.exemplars()) {
                readExemplar();
            } else {
                own.read(field);
            }
        }
        if (timeNanos == 0) {
            throw new BadRecordException("it has no time");
        }
    }

    long timeMillis() {
        return Long.divideUnsigned(timeNanos, 1_000_000);
    }

    Slice interval() {
        return DeltaInterval.of(startNanos, timeNanos);
    }

    boolean endsSeries() {
        return (flags & DataPointFlags.DATA_POINT_FLAGS_NO_RECORDED_VALUE_MASK_VALUE) != 0;
    }

    private void readAttribute(LabelSet target) throws BadRecordException {
        attributes.clear();
        common.readAttribute(attributes, null);
        put(attributes, target);
    }

    private static void put(Attributes source, LabelSet target) throws BadRecordException {
        source.checkSound();
        for (int index = 0; index < source.size(); index++) {
            Attributes.Entry entry = source.get(index);
            entry.makeText();
            if (entry.type != null) {
                target.put(path(entry), entry.text);
            }
        }
    }

    private static Slice path(Attributes.Entry entry) {
        return entry.parent == null
                ? entry.name
                : utf8Slice(path(entry.parent).toStringUtf8() + "." + entry.name.toStringUtf8());
    }

    private void readExemplar() throws BadRecordException {
        if (exemplars.size() == MAX_EXEMPLARS) {
            throw new BadRecordException("it has more than the limit of 10,000 exemplars");
        }
        exemplarLabels.clear();
        long time = 0;
        double value = 0;
        in.enter(EXEMPLAR);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Exemplar.FILTERED_ATTRIBUTES_FIELD_NUMBER -> readAttribute(exemplarLabels);
                case Exemplar.TIME_UNIX_NANO_FIELD_NUMBER -> time = Long.divideUnsigned(in.integer(), 1_000_000);
                case Exemplar.AS_DOUBLE_FIELD_NUMBER -> value = in.fraction();
                case Exemplar.AS_INT_FIELD_NUMBER -> value = (double) in.integer();
                case Exemplar.TRACE_ID_FIELD_NUMBER -> exemplarLabels.put(TRACE_ID, in.id(TRACE_ID_BYTES));
                case Exemplar.SPAN_ID_FIELD_NUMBER -> exemplarLabels.put(SPAN_ID, in.id(SPAN_ID_BYTES));
                default -> in.skip();
            }
        }
        exemplars.add(new Observation(exemplarLabels.toJson().copy(), time, value));
    }
}
