package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import com.google.protobuf.Timestamp;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.column.OwnColumns;
import java.util.List;

/** Reads a Loki push request, in JSON or in protobuf that is already decompressed. */
public final class LokiRecords {
    // The numbers of Loki's push.proto, and the names that its JSON has for them.
    private static final int STREAMS = 1;
    private static final int LABELS = 1;
    private static final int ENTRIES = 2;
    private static final int ENTRY_TIME = 1;
    private static final int ENTRY_LINE = 2;
    private static final int ENTRY_METADATA = 3;
    private static final int PAIR_NAME = 1;
    private static final int PAIR_VALUE = 2;
    private static final MessageShape REQUEST = MessageShape.of(MessageShape.repeated(STREAMS, "streams"));
    private static final MessageShape STREAM =
            MessageShape.of(MessageShape.single(LABELS, "stream"), MessageShape.repeated(ENTRIES, "values"));

    private static final List<Slice> STREAM_LABELS = List.of(utf8Slice("o2_stream_name"), utf8Slice("stream_name"));
    private static final Slice TIME = utf8Slice(OwnColumns.TIMESTAMP);
    private static final Slice MESSAGE = utf8Slice("message");

    private final MessageReader in;
    private final String defaultStream;
    private final Destinations destinations;
    private final AttributeRows rows;
    private final Attributes own = new Attributes();
    private final Attributes labels = new Attributes();
    private final Attributes metadata = new Attributes();
    private String stream;
    private boolean hasEntries;

    private LokiRecords(MessageReader in, String defaultStream, Destinations destinations) {
        this.in = in;
        this.defaultStream = defaultStream;
        this.stream = defaultStream;
        this.destinations = destinations;
        this.rows = new AttributeRows(destinations);
    }

    public static void read(MessageReader in, String defaultStream, Destinations destinations) {
        in.readBody("Loki push request", new LokiRecords(in, defaultStream, destinations)::readRequest);
    }

    /** Unknown members are passed over, so JSON of another form would otherwise succeed and store nothing. */
    private void readRequest() throws BadRecordException {
        hasEntries = false;
        in.readEach(REQUEST, STREAMS, this::readStream);
        if (!hasEntries) {
            throw new BadRecordException("it has ended, and no member of 'streams' had any 'values'");
        }
    }

    private void readStream() throws BadRecordException {
        labels.clear();
        stream = defaultStream;
        in.readHeadFirst(STREAM, LABELS, this::takeLabels, ENTRIES, this::takeEntry);
    }

    private void takeLabels() throws BadRecordException {
        labels.spoil("labels", in.attempt(() -> {
            switch (in) {
                case JsonMessageReader json -> readPairs(json.cursor(), labels);
                case ProtobufReader protobuf -> LokiLabels.read(protobuf.text(), labels);
            }
        }));
        for (Slice label : STREAM_LABELS) {
            Slice name = labels.text(label);
            if (name.length() > 0) {
                stream = name.toStringUtf8();
                return;
            }
        }
    }

    private void takeEntry() throws BadRecordException {
        hasEntries = true;
        BadRecordException refusal = in.attempt(this::readEntry);
        if (refusal != null) {
            destinations.refuse(stream, Destinations.NO_LINE, refusal, 0);
        }
    }

    private void readEntry() throws BadRecordException {
        own.clear();
        metadata.clear();
        Attributes.Entry time = own.add(TIME);
        Attributes.Entry line = own.add(MESSAGE);
        switch (in) {
            case JsonMessageReader json -> readEntry(json.cursor(), time, line);
            case ProtobufReader protobuf -> readEntry(protobuf, time, line);
        }
        rows.add(stream, own, labels, metadata);
    }

    private void readEntry(JsonCursor json, Attributes.Entry time, Attributes.Entry line) throws BadRecordException {
        int count = 0;
        json.enterArray();
        for (; json.nextElement(); count++) {
            if (count > 2) {
                throw notAnEntry();
            } else if (json.skipNull()) {
                continue;
            }
            switch (count) {
                case 0 -> setTime(time, json.text());
                case 1 -> line.setText(json.text());
                default -> readPairs(json, metadata);
            }
        }
        if (count < 2) {
            throw notAnEntry();
        }
    }

    private static BadRecordException notAnEntry() {
        return new BadRecordException("it is not an array of a time, a line and optional metadata");
    }

    private static void setTime(Attributes.Entry time, Slice text) throws BadRecordException {
        long nanos = JsonMessageReader.plainInteger(text);
        if (nanos >= 0) {
            time.setInteger(nanos);
        } else {
            time.setText(text);
        }
    }

    private static void readPairs(JsonCursor json, Attributes target) throws BadRecordException {
        json.enterObject();
        for (Slice name = json.nextMember(); name != null; name = json.nextMember()) {
            if (!json.skipNull()) {
                target.add(name).setText(json.text());
            }
        }
    }

    private void readEntry(ProtobufReader protobuf, Attributes.Entry time, Attributes.Entry line)
            throws BadRecordException {
        line.setText(Slices.EMPTY_SLICE);
        protobuf.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case ENTRY_TIME -> readTime(protobuf, time);
                case ENTRY_LINE -> line.setText(in.text());
                case ENTRY_METADATA -> readPair(protobuf, metadata.addWithin(null));
                default -> in.skip();
            }
        }
    }

    private static void readTime(ProtobufReader in, Attributes.Entry time) throws BadRecordException {
        long seconds = 0;
        long nanos = 0;
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Timestamp.SECONDS_FIELD_NUMBER -> seconds = in.integer();
                case Timestamp.NANOS_FIELD_NUMBER -> nanos = in.integer();
                default -> in.skip();
            }
        }
        try {
            time.setInteger(Math.addExact(Math.multiplyExact(seconds, 1_000_000_000L), nanos));
        } catch (ArithmeticException _) {
            time.setText(utf8Slice(seconds + " s " + nanos + " ns"));
        }
    }

    private static void readPair(ProtobufReader in, Attributes.Entry pair) throws BadRecordException {
        pair.setText(Slices.EMPTY_SLICE);
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case PAIR_NAME -> pair.setName(in.text());
                case PAIR_VALUE -> pair.setText(in.text());
                default -> in.skip();
            }
        }
    }
}
