package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.opentelemetry.proto.trace.v1.Span;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a span's events or its links into a JSON array, in which each one's attributes are members beside its own. */
public final class SpanLists {
    public static final String EVENT_NAME = "name";
    public static final String EVENT_NANOS = "_timestamp";
    public static final String LINK_CONTEXT = "context";
    public static final String DROPPED = "droppedAttributesCount";

    private static final String ESCAPE = "attr_";
    private static final Slice ESCAPE_BYTES = utf8Slice(ESCAPE);
    private static final List<Slice> OWN_MEMBERS = Stream.of(EVENT_NAME, EVENT_NANOS, LINK_CONTEXT, DROPPED)
            .map(Slices::utf8Slice)
            .toList();
    private static final MessageShape EVENT = MessageShape.of(Span.Event.getDescriptor());
    private static final MessageShape LINK = MessageShape.of(Span.Link.getDescriptor());
    private static final Slice NO_ELEMENTS = utf8Slice("[]");

    private final MessageReader in;
    private final OtlpJson array;
    private final OtlpJson attributes;

    SpanLists(MessageReader in) {
        this.in = in;
        this.array = new OtlpJson(in);
        this.attributes = new OtlpJson(in);
    }

    /** The key that a member's attribute was sent with. Empty if the member is no attribute. */
    public static Optional<String> sentKey(String member) {
        if (!needsEscape(utf8Slice(member))) {
            return Optional.of(member);
        }
        return member.startsWith(ESCAPE) ? Optional.of(member.substring(ESCAPE.length())) : Optional.empty();
    }

    /** The member that an attribute becomes. */
    public static Slice member(Slice key) {
        return needsEscape(key)
                ? new DynamicSliceOutput(64)
                        .appendBytes(ESCAPE_BYTES)
                        .appendBytes(key)
                        .slice()
                : key;
    }

    /** An own member's name does, and so does what it could be escaped to. */
    private static boolean needsEscape(Slice key) {
        int step = ESCAPE_BYTES.length();
        int start = 0;
        while (key.length() - start > step && key.equals(start, step, ESCAPE_BYTES, 0, step)) {
            start += step;
        }
        return OWN_MEMBERS.contains(key.slice(start, key.length() - start));
    }

    void clear() {
        array.clear();
    }

    Slice finish() throws BadRecordException {
        if (array.isEmpty()) {
            return NO_ELEMENTS;
        }
        array.writeBare("]");
        Attributes.checkUtf8(array.text());
        return array.text().copy();
    }

    void readEvent() throws BadRecordException {
        Slice name = Slices.EMPTY_SLICE;
        long nanos = 0;
        long dropped = 0;
        attributes.clear();
        in.enter(EVENT);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Span.Event.TIME_UNIX_NANO_FIELD_NUMBER -> nanos = in.integer();
                case Span.Event.NAME_FIELD_NUMBER -> name = in.text();
                case Span.Event.ATTRIBUTES_FIELD_NUMBER -> readAttribute();
                case Span.Event.DROPPED_ATTRIBUTES_COUNT_FIELD_NUMBER -> dropped = in.integer();
                default -> in.skip();
            }
        }
        startElement("\"" + EVENT_NAME + "\":");
        array.writeString(name);
        array.writeBare(",\"" + EVENT_NANOS + "\":" + nanos);
        array.append(attributes);
        array.writeBare(dropped == 0 ? "}" : ",\"" + DROPPED + "\":" + dropped + "}");
    }

    void readLink() throws BadRecordException {
        Slice traceId = Slices.EMPTY_SLICE;
        Slice spanId = Slices.EMPTY_SLICE;
        Slice state = Slices.EMPTY_SLICE;
        long flags = 0;
        long dropped = 0;
        attributes.clear();
        in.enter(LINK);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Span.Link.TRACE_ID_FIELD_NUMBER -> traceId = in.id(OtlpSpans.TRACE_ID_BYTES);
                case Span.Link.SPAN_ID_FIELD_NUMBER -> spanId = in.id(OtlpSpans.SPAN_ID_BYTES);
                case Span.Link.TRACE_STATE_FIELD_NUMBER -> state = in.text();
                case Span.Link.FLAGS_FIELD_NUMBER -> flags = in.integer();
                case Span.Link.ATTRIBUTES_FIELD_NUMBER -> readAttribute();
                case Span.Link.DROPPED_ATTRIBUTES_COUNT_FIELD_NUMBER -> dropped = in.integer();
                default -> in.skip();
            }
        }
        startElement("\"" + LINK_CONTEXT + "\":{\"traceId\":");
        array.writeString(traceId);
        array.writeBare(",\"spanId\":");
        array.writeString(spanId);
        array.writeBare(",\"traceFlags\":" + flags + ",\"traceState\":");
        array.writeString(state);
        array.writeBare("}");
        array.append(attributes);
        array.writeBare(",\"" + DROPPED + "\":" + dropped + "}");
    }

    private void readAttribute() throws BadRecordException {
        attributes.writeBare(",");
        attributes.writeMember(2, SpanLists::member);
    }

    private void startElement(String start) throws BadRecordException {
        array.writeBare(array.isEmpty() ? "[{" : ",{");
        array.writeBare(start);
    }
}
