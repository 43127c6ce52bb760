package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the JSON that CloudWatch sends through Firehose: batches of log events, and a metric stream's values. */
final class CloudWatch {
    private static final Slice MESSAGE_TYPE = utf8Slice("messageType");
    private static final Slice LOG_EVENTS = utf8Slice("logEvents");
    private static final Slice METRIC_STREAM = utf8Slice("metric_stream_name");
    /** An object that starts with any other member is no batch, and is not looked through. */
    private static final List<Slice> BATCH_MEMBERS = Stream.of(
                    "messageType", "owner", "logGroup", "logStream", "subscriptionFilters", "logEvents", "policyLevel")
            .map(Slices::utf8Slice)
            .toList();

    private static final Slice CONTROL_MESSAGE = utf8Slice("\"CONTROL_MESSAGE\"");
    private static final Slice MESSAGE = utf8Slice("message");
    private static final Slice MESSAGE_MEMBER = JsonSplice.name("message");
    private static final Slice REQUEST_ID_MEMBER = JsonSplice.name("requestId");
    private static final Slice VALUE = utf8Slice("value");
    private static final Slice DIMENSIONS = utf8Slice("dimensions");
    static final String DIMENSIONS_COLUMN = "metric_dimensions";

    private final String stream;
    private final Destinations destinations;
    private final JsonRows rows;
    private final JsonSplice shared = new JsonSplice();
    private final JsonSplice event = new JsonSplice();
    private final JsonSplice record = new JsonSplice();
    private @Nullable Slice requestId;

    CloudWatch(String stream, Destinations destinations, JsonRows rows) {
        this.stream = stream;
        this.destinations = destinations;
        this.rows = rows;
    }

    void setRequestId(String id) {
        requestId = JsonSplice.string(id);
    }

    /**
     * Reads the object that {@code rest} starts with, unless it is not CloudWatch's.
     *
     * @param onEnd is told where the object ends in its array
     */
    boolean read(Slice rest, IntConsumer onEnd) throws BadRecordException {
        JsonCursor json = new JsonCursor(rest);
        json.enterObject();
        Slice first = json.nextMember();
        if (METRIC_STREAM.equals(first)) {
            readMetric(rest, onEnd);
            return true;
        }
        return first != null && BATCH_MEMBERS.contains(first) && readBatch(rest, onEnd);
    }

    private boolean readBatch(Slice rest, IntConsumer onEnd) throws BadRecordException {
        JsonCursor json = new JsonCursor(rest);
        Slice type = null;
        Slice events = null;
        shared.clear();
        json.enterObject();
        int start = json.position();
        for (Slice name = json.nextMember(); name != null; start = json.position(), name = json.nextMember()) {
            Slice value = json.asWritten();
            type = name.equals(MESSAGE_TYPE) ? value : type;
            if (events == null && name.equals(LOG_EVENTS) && value.getByte(0) == '[') {
                events = value;
            } else {
                shared.copyMember(json, rest, start);
            }
        }
        if (type == null || events == null) {
            return false;
        }
        onEnd.accept(json.position());
        if (requestId != null) {
            shared.addMember(REQUEST_ID_MEMBER, requestId);
        }
        // With a control message, CloudWatch only checks that the destination can be reached.
        if (!type.equals(CONTROL_MESSAGE)) {
            readEvents(new JsonCursor(events));
        }
        return true;
    }

    private void readEvents(JsonCursor events) throws BadRecordException {
        events.enterArray();
        while (events.nextElement()) {
            Slice written = events.asWritten();
            try {
                readEvent(written);
            } catch (BadRecordException e) {
                destinations.refuse(stream, Destinations.NO_LINE, e, written.length() + shared.length());
            }
        }
    }

    private void readEvent(Slice written) throws BadRecordException {
        JsonCursor json = new JsonCursor(written);
        Slice message = null;
        event.clear();
        json.enterObject();
        int start = json.position();
        for (Slice name = json.nextMember(); name != null; start = json.position(), name = json.nextMember()) {
            Slice value = json.asWritten();
            if (message == null && name.equals(MESSAGE)) {
                message = value;
            } else {
                event.copyMember(json, written, start);
            }
        }
        BatchBuilder builder = destinations.builder(stream);
        Fields fields = message == null ? null : readWithObjectMessage(message, builder);
        destinations.add(builder, fields == null ? readWith(message, builder) : fields, record.length());
    }

    /** Null unless the message is a string that holds one JSON object, which is a good record. */
    private @Nullable Fields readWithObjectMessage(Slice message, BatchBuilder builder) {
        if (message.length() < 2 || message.getByte(0) != '"' || message.getByte(1) != '{') {
            return null;
        }
        try {
            JsonCursor inner = new JsonCursor(new JsonCursor(message).string());
            Slice object = inner.asWritten();
            return inner.hasMore() ? null : readWith(object, builder);
        } catch (BadRecordException _) {
            return null;
        }
    }

    private Fields readWith(@Nullable Slice message, BatchBuilder builder) throws BadRecordException {
        record.clear();
        record.addAll(event);
        if (message != null) {
            record.addMember(MESSAGE_MEMBER, message);
        }
        record.addAll(shared);
        return rows.read(record.toObject(), builder);
    }

    private void readMetric(Slice rest, IntConsumer onEnd) throws BadRecordException {
        JsonCursor json = new JsonCursor(rest);
        DynamicSliceOutput dimensions = new DynamicSliceOutput(64);
        record.clear();
        json.enterObject();
        int start = json.position();
        for (Slice name = json.nextMember(); name != null; start = json.position(), name = json.nextMember()) {
            if (name.equals(VALUE) && json.peek() == '{') {
                record.addMembersOf(json.asWritten());
            } else if (name.equals(DIMENSIONS) && json.peek() == '{') {
                json.enterObject();
                for (Slice dimension = json.nextMember(); dimension != null; dimension = json.nextMember()) {
                    addDimension(dimensions, dimension, json.text());
                }
            } else {
                json.asWritten();
                record.copyMember(json, rest, start);
            }
        }
        onEnd.accept(json.position());
        BatchBuilder builder = destinations.builder(stream);
        Fields fields = rows.read(record.toObject(), builder);
        rows.addText(fields, builder, DIMENSIONS_COLUMN, dimensions.slice());
        destinations.add(builder, fields, record.length() + dimensions.size());
    }

    /** {@code A=["x"], B=["y"]} */
    static void addDimension(SliceOutput dimensions, Slice name, Slice value) throws BadRecordException {
        JsonFlattener.checkSize((long) dimensions.size() + name.length() + value.length());
        if (dimensions.size() > 0) {
            dimensions.appendByte(',').appendByte(' ');
        }
        dimensions.appendBytes(name).appendByte('=').appendByte('[').appendByte('"');
        dimensions.appendBytes(value).appendByte('"').appendByte(']');
    }
}
