package io.o2lake.format.record;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.samples.LabelSet;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.SampleSink;

/** What the protocols of metrics share: it passes samples on, and counts them and their refusals as records. */
final class SeriesWriter {
    private static final int MAX_NAME_IN_REFUSAL = 400;

    final LabelSet labels = new LabelSet();
    private final LabelSet exemplarLabels = new LabelSet();
    private final Destinations destinations;
    private final SampleSink sink;

    SeriesWriter(Destinations destinations) {
        this.destinations = destinations;
        this.sink = destinations.samples();
    }

    /** The samples that follow have {@link #labels}. */
    void begin() throws BadRecordException {
        try {
            sink.series(labels);
        } finally {
            destinations.count(sink.labelBytes());
        }
    }

    void add(SampleKind kind, long timeMillis, double value, Slice detail) throws BadRecordException {
        sink.add(kind, timeMillis, value, detail);
        destinations.countSample();
    }

    void add(long timeMillis, double value) throws BadRecordException {
        add(SampleKind.FLOAT, timeMillis, value, Slices.EMPTY_SLICE);
    }

    /** Empty, to be filled before {@link #addExemplar}. */
    LabelSet newExemplar() {
        exemplarLabels.clear();
        return exemplarLabels;
    }

    void addExemplar(long timeMillis, double value) throws BadRecordException {
        Slice json = exemplarLabels.toJson();
        destinations.count(json.length());
        add(SampleKind.EXEMPLAR, timeMillis, value, json);
    }

    void describe(Slice family, String type, Slice help, Slice unit) {
        sink.describe(family, type, help, unit);
    }

    /** Reads a value of a message, and refuses it if that fails. */
    void attempt(MessageReader in, MessageReader.Step value) throws BadRecordException {
        BadRecordException refusal = in.attempt(value);
        if (refusal != null) {
            destinations.refuse(metric(), Destinations.NO_LINE, refusal, 0);
        }
    }

    String metric() {
        Slice name = labels.metric();
        return name.slice(0, Math.min(name.length(), MAX_NAME_IN_REFUSAL)).toStringUtf8();
    }
}
