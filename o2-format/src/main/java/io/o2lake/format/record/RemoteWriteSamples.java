package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.samples.LabelSet;
import io.o2lake.format.samples.MetricId;
import java.util.ArrayList;
import java.util.List;

/** Reads a request of Prometheus's remote write, 1.0 or 2.0. In 2.0, texts are places in a list of symbols. */
public final class RemoteWriteSamples {
    private static final int V1_SERIES = 1;
    private static final int V1_METADATA = 3;
    private static final int V2_SYMBOLS = 4;
    private static final int V2_SERIES = 5;
    // In a series and an exemplar.
    private static final int LABELS = 1;
    private static final int SAMPLES = 2;
    private static final int V1_EXEMPLARS = 3;
    private static final int V1_HISTOGRAMS = 4;
    private static final int V2_HISTOGRAMS = 3;
    private static final int V2_EXEMPLARS = 4;
    private static final int V2_METADATA = 5;
    private static final int LABEL_NAME = 1;
    private static final int LABEL_VALUE = 2;
    private static final int SAMPLE_VALUE = 1;
    private static final int SAMPLE_TIME = 2;
    private static final int EXEMPLAR_VALUE = 2;
    private static final int EXEMPLAR_TIME = 3;
    private static final int TYPE = 1;
    private static final int V1_FAMILY = 2;
    private static final int V1_HELP = 4;
    private static final int V1_UNIT = 5;
    private static final int V2_HELP = 3;
    private static final int V2_UNIT = 4;
    private static final List<String> TYPES =
            List.of("unknown", "counter", "gauge", "histogram", "gaugehistogram", "summary", "info", "stateset");
    private static final int MAX_SYMBOLS = 1_000_000;

    /** How many of each were taken. */
    public record Written(int samples, int histograms, int exemplars) {
        public static final Written NONE = new Written(0, 0, 0);
    }

    private final ProtobufReader in;
    private final boolean version2;
    private final SeriesWriter series;
    private final RemoteHistogram histogram;
    private final List<Slice> symbols = new ArrayList<>();
    private final NumberList references = new NumberList();
    private final MessageReader.Step readSeries = this::readSeries;
    private final MessageReader.Step readSample = this::readSample;
    private int samples;
    private int histograms;
    private int exemplars;

    private RemoteWriteSamples(Slice body, boolean version2, Destinations destinations) {
        this.in = new ProtobufReader(body);
        this.version2 = version2;
        this.series = new SeriesWriter(destinations);
        this.histogram = new RemoteHistogram(in);
    }

    public static Written read(Slice body, boolean version2, Destinations destinations) {
        RemoteWriteSamples request = new RemoteWriteSamples(body, version2, destinations);
        request.in.readBody(version2 ? "remote write 2.0 request" : "remote write 1.0 request", request::readRequest);
        return new Written(request.samples, request.histograms, request.exemplars);
    }

    private void readRequest() throws BadRecordException {
        if (version2) {
            readSymbols();
        }
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            if (field == (version2 ? V2_SERIES : V1_SERIES)) {
                series.labels.clear();
                series.attempt(in, readSeries);
            } else if (field == (version2 ? V1_SERIES : V2_SERIES)) {
                // Passing over it would acknowledge samples and store none.
                throw new BadRecordException("it has series of the other version: check the Content-Type");
            } else if (field == V1_METADATA && !version2) {
                readMetadata();
            } else {
                in.skip();
            }
        }
    }

    private void readSymbols() throws BadRecordException {
        MessageReader.Mark start = in.mark();
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            if (field != V2_SYMBOLS) {
                in.skip();
            } else if (symbols.size() < MAX_SYMBOLS) {
                symbols.add(in.text());
            } else {
                throw BadBodyException.tooLarge("The request has more than the limit of 1,000,000 symbols");
            }
        }
        in.reset(start);
    }

    private Slice symbol(long reference) throws BadRecordException {
        if (reference < 0 || reference >= symbols.size()) {
            throw new BadRecordException("it refers to symbol %s of %s".formatted(reference, symbols.size()));
        }
        return symbols.get((int) reference);
    }

    private void readSeries() throws BadRecordException {
        readLabels(series.labels);
        series.begin();
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            if (field == SAMPLES) {
                series.attempt(in, readSample);
            } else if (field == (version2 ? V2_HISTOGRAMS : V1_HISTOGRAMS)) {
                series.attempt(in, this::readHistogram);
            } else if (field == (version2 ? V2_EXEMPLARS : V1_EXEMPLARS)) {
                series.attempt(in, this::readExemplar);
            } else if (field == V2_METADATA && version2) {
                readMetadata();
            } else {
                in.skip();
            }
        }
    }

    /** Reads those of a series or an exemplar, wherever they are in it, and goes back before it. */
    private void readLabels(LabelSet labels) throws BadRecordException {
        MessageReader.Mark start = in.mark();
        references.clear();
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            if (field != LABELS) {
                in.skip();
            } else if (version2) {
                references.readVarints(in);
            } else {
                readLabel(labels);
            }
        }
        if (references.size() % 2 != 0) {
            throw new BadRecordException("it has a label's name without a value");
        }
        for (int index = 0; index < references.size(); index += 2) {
            labels.add(symbol(references.integer(index)), symbol(references.integer(index + 1)));
        }
        in.reset(start);
    }

    private void readLabel(LabelSet labels) throws BadRecordException {
        Slice name = Slices.EMPTY_SLICE;
        Slice value = Slices.EMPTY_SLICE;
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case LABEL_NAME -> name = in.text();
                case LABEL_VALUE -> value = in.text();
                default -> in.skip();
            }
        }
        labels.add(name, value);
    }

    private void readSample() throws BadRecordException {
        double value = 0;
        long time = 0;
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case SAMPLE_VALUE -> value = in.fraction();
                case SAMPLE_TIME -> time = in.integer();
                default -> in.skip();
            }
        }
        series.add(time, value);
        samples++;
    }

    private void readHistogram() throws BadRecordException {
        histogram.readInto(series);
        histograms++;
    }

    private void readExemplar() throws BadRecordException {
        readLabels(series.newExemplar());
        double value = 0;
        long time = 0;
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case EXEMPLAR_VALUE -> value = in.fraction();
                case EXEMPLAR_TIME -> time = in.integer();
                default -> in.skip();
            }
        }
        series.addExemplar(time, value);
        exemplars++;
    }

    private void readMetadata() throws BadRecordException {
        long type = 0;
        Slice family = version2 ? series.labels.metric() : Slices.EMPTY_SLICE;
        Slice help = Slices.EMPTY_SLICE;
        Slice unit = Slices.EMPTY_SLICE;
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            if (field == TYPE) {
                type = in.integer();
            } else if (field == V1_FAMILY && !version2) {
                family = in.text();
            } else if (field == (version2 ? V2_HELP : V1_HELP)) {
                help = version2 ? symbol(in.integer()) : in.text();
            } else if (field == (version2 ? V2_UNIT : V1_UNIT)) {
                unit = version2 ? symbol(in.integer()) : in.text();
            } else {
                in.skip();
            }
        }
        String typeName = TYPES.get(type > 0 && type < TYPES.size() ? (int) type : 0);
        boolean hasParts = version2 && (typeName.endsWith("histogram") || typeName.equals("summary"));
        series.describe(hasParts ? utf8Slice(MetricId.familyOf(family.toStringUtf8())) : family, typeName, help, unit);
    }
}
