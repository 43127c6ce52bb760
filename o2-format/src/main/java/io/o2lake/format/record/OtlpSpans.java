package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.record.SpanFields.Field;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads an OTLP export request for traces. */
public final class OtlpSpans {
    static final int TRACE_ID_BYTES = 16;
    static final int SPAN_ID_BYTES = 8;

    private static final OtlpCommon.Signal TRACES = OtlpCommon.Signal.of(ExportTraceServiceRequest.getDescriptor());
    private static final MessageShape SPAN = MessageShape.of(Span.getDescriptor());
    private static final MessageShape STATUS = MessageShape.of(Status.getDescriptor());
    private static final Slice SERVICE_KEY = utf8Slice("service.name");
    private static final Slice CHILD_OF = utf8Slice("ChildOf");
    private static final List<Slice> STATUSES = List.of(utf8Slice("UNSET"), utf8Slice("OK"), utf8Slice("ERROR"));
    private static final List<Slice> KINDS = IntStream.rangeClosed(0, 5)
            .mapToObj(kind -> utf8Slice(Integer.toString(kind)))
            .toList();
    // A scope's name and version come before its attributes.
    private static final int SCOPE_FIELDS = 2;
    // For each byte: 0 for the digit zero, 1 for another hex digit, or else NOT_HEX.
    private static final int NOT_HEX = 2;
    private static final int[] DIGIT_KINDS = IntStream.range(0, 256)
            .map(digit -> HexFormat.isHexDigit(digit) ? Integer.signum(digit - '0') : NOT_HEX)
            .toArray();

    private final MessageReader in;
    private final String stream;
    private final Destinations destinations;
    private final OtlpCommon common;
    private final AttributeRows rows;
    private final AttributeLayouts layouts;
    private final SpanLists events;
    private final SpanLists links;
    private final SpanFields own = new SpanFields();
    private final Attributes attributes = new Attributes();
    private Slice service = Slices.EMPTY_SLICE;
    private Slice resourceSchemaUrl = Slices.EMPTY_SLICE;
    private Slice scopeSchemaUrl = Slices.EMPTY_SLICE;
    // Null until the first span of the resource or scope.
    private AttributeLayouts.@Nullable Layout resourceLayout;
    private AttributeLayouts.@Nullable Layout scopeLayout;

    private OtlpSpans(MessageReader in, String stream, Destinations destinations) {
        this.in = in;
        this.stream = stream;
        this.destinations = destinations;
        this.common = new OtlpCommon(in);
        this.rows = new AttributeRows(destinations);
        this.layouts = new AttributeLayouts(destinations);
        this.events = new SpanLists(in);
        this.links = new SpanLists(in);
    }

    public static void read(MessageReader in, String stream, Destinations destinations) {
        OtlpSpans spans = new OtlpSpans(in, stream, destinations);
        in.readBody(
                "OTLP traces request",
                () -> spans.common.readRequest(TRACES, spans::beforeResource, spans::beforeScope, spans::takeSpan));
    }

    private void beforeResource() throws BadRecordException {
        resourceLayout = null;
        resourceSchemaUrl = peekSchemaUrl(TRACES.resourceItems());
    }

    private void beforeScope() throws BadRecordException {
        scopeLayout = null;
        scopeSchemaUrl = peekSchemaUrl(TRACES.scopeItems());
    }

    /** It follows the spans that need it, and has the same number in both messages. */
    private Slice peekSchemaUrl(MessageShape shape) throws BadRecordException {
        MessageReader.Mark start = in.mark();
        Slice[] url = {Slices.EMPTY_SLICE};
        in.readEach(shape, ScopeSpans.SCHEMA_URL_FIELD_NUMBER, () -> url[0] = in.text());
        in.reset(start);
        return url[0];
    }

    private void takeSpan() throws BadRecordException {
        BadRecordException refusal = in.attempt(this::readSpan);
        if (refusal != null) {
            destinations.refuse(stream, Destinations.NO_LINE, refusal, 0);
        }
    }

    private void readSpan() throws BadRecordException {
        own.clearSpan();
        attributes.clear();
        events.clear();
        links.clear();
        Slice traceId = Slices.EMPTY_SLICE;
        Slice spanId = Slices.EMPTY_SLICE;
        Slice parentId = Slices.EMPTY_SLICE;
        long kind = 0;
        long start = 0;
        long end = 0;
        own.set(Field.OPERATION, Slices.EMPTY_SLICE);
        own.set(Field.STATUS, STATUSES.getFirst());
        own.set(Field.FLAGS, 0);
        in.enter(SPAN);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Span.TRACE_ID_FIELD_NUMBER -> traceId = in.id(TRACE_ID_BYTES);
                case Span.SPAN_ID_FIELD_NUMBER -> spanId = in.id(SPAN_ID_BYTES);
                case Span.PARENT_SPAN_ID_FIELD_NUMBER -> parentId = in.id(SPAN_ID_BYTES);
                case Span.TRACE_STATE_FIELD_NUMBER -> own.setUnlessEmpty(Field.TRACE_STATE, in.text());
                case Span.FLAGS_FIELD_NUMBER -> own.set(Field.FLAGS, in.integer());
                case Span.NAME_FIELD_NUMBER -> own.setUnlessEmpty(Field.OPERATION, in.text());
                case Span.KIND_FIELD_NUMBER -> kind = in.integer();
                case Span.START_TIME_UNIX_NANO_FIELD_NUMBER -> start = in.integer();
                case Span.END_TIME_UNIX_NANO_FIELD_NUMBER -> end = in.integer();
                case Span.ATTRIBUTES_FIELD_NUMBER -> common.readAttribute(attributes, null);
                case Span.DROPPED_ATTRIBUTES_COUNT_FIELD_NUMBER ->
                    own.setUnlessZero(Field.DROPPED_ATTRIBUTES, in.integer());
                case Span.EVENTS_FIELD_NUMBER -> events.readEvent();
                case Span.DROPPED_EVENTS_COUNT_FIELD_NUMBER -> own.setUnlessZero(Field.DROPPED_EVENTS, in.integer());
                case Span.LINKS_FIELD_NUMBER -> links.readLink();
                case Span.DROPPED_LINKS_COUNT_FIELD_NUMBER -> own.setUnlessZero(Field.DROPPED_LINKS, in.integer());
                case Span.STATUS_FIELD_NUMBER -> readStatus();
                default -> in.skip();
            }
        }
        setIds(traceId, spanId, parentId);
        own.setUnlessZero(Field.TIME, start);
        own.set(Field.START_NANOS, start);
        own.set(Field.END_NANOS, end);
        own.set(Field.DURATION_MICROS, start > 0 && end > start ? (end - start) / 1000 : 0);
        own.set(Field.KIND, kind >= 0 && kind < KINDS.size() ? KINDS.get((int) kind) : utf8Slice(Long.toString(kind)));
        own.set(Field.EVENTS, events.finish());
        own.set(Field.LINKS, links.finish());
        addRow(kind);
    }

    private void readStatus() throws BadRecordException {
        long code = 0;
        in.enter(STATUS);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Status.CODE_FIELD_NUMBER -> code = in.integer();
                case Status.MESSAGE_FIELD_NUMBER -> own.setUnlessEmpty(Field.STATUS_MESSAGE, in.text());
                default -> in.skip();
            }
        }
        own.set(Field.STATUS_CODE, code);
        own.set(Field.STATUS, STATUSES.get(code >= 0 && code < STATUSES.size() ? (int) code : 0));
    }

    private void setIds(Slice traceId, Slice spanId, Slice parentId) throws BadRecordException {
        if (!isSet(traceId, TRACE_ID_BYTES, "trace id") || !isSet(spanId, SPAN_ID_BYTES, "span id")) {
            throw new BadRecordException("its trace id or span id is missing, or all zeros");
        }
        own.set(Field.TRACE_ID, traceId);
        own.set(Field.SPAN_ID, spanId);
        if (isSet(parentId, SPAN_ID_BYTES, "parent span id")) {
            own.set(Field.PARENT_SPAN_ID, parentId);
            own.set(Field.PARENT_TRACE_ID, traceId);
            own.set(Field.REFERENCE_TYPE, CHILD_OF);
        }
    }

    private static boolean isSet(Slice id, int bytes, String what) throws BadRecordException {
        int kinds = 0;
        for (int index = 0; index < id.length(); index++) {
            kinds |= DIGIT_KINDS[id.getByteUnchecked(index) & 0xFF];
        }
        if (id.length() > 0 && (id.length() != 2 * bytes || (kinds & NOT_HEX) != 0)) {
            throw new BadRecordException(
                    "its %s is not %s bytes, or in JSON %s hex digits".formatted(what, bytes, 2 * bytes));
        }
        return kinds != 0;
    }

    private void addRow(long kind) throws BadRecordException {
        AttributeLayouts.Layout outer = scopeLayout == null ? startScope() : scopeLayout;
        common.resource.checkSound();
        common.scope.checkSound();
        AttributeLayouts.Layout layout = layouts.apply(AttributeOwner.SPAN, attributes, 0, outer);
        Peers.Peer peer = layout.peers().of(kind, attributes);
        if (peer != null) {
            own.set(Field.PEER_NAME, peer.name());
            own.set(Field.PEER_TYPE, peer.type());
            own.setUnlessEmpty(Field.PEER_SYSTEM, peer.system());
        }
        if (layout.keys().length() > 0) {
            own.set(Field.ATTRIBUTE_KEYS, layout.keys());
        }
        rows.add(stream, own, common.resource, common.scope, attributes);
    }

    /** A fault here spoils the resource or scope, so that it is met once however many spans follow. */
    private AttributeLayouts.Layout startScope() throws BadRecordException {
        common.resource.checkSound();
        common.scope.checkSound();
        own.clearShared();
        own.set(Field.ARRIVAL_MICROS, destinations.builder(stream).arrivalMicros());
        AttributeLayouts.Layout resource = resourceLayout == null ? startResource() : resourceLayout;
        own.set(Field.SERVICE, service);
        own.setUnlessZero(Field.RESOURCE_DROPPED_ATTRIBUTES, common.resourceDropped);
        own.setUnlessZero(Field.SCOPE_DROPPED_ATTRIBUTES, common.scopeDropped);
        try {
            own.setUnlessEmpty(Field.RESOURCE_SCHEMA_URL, resourceSchemaUrl);
            own.setUnlessEmpty(Field.SCOPE_SCHEMA_URL, scopeSchemaUrl);
            scopeLayout = layouts.apply(AttributeOwner.SCOPE, common.scope, SCOPE_FIELDS, resource);
            return scopeLayout;
        } catch (BadRecordException e) {
            common.scope.spoil("scope", e);
            return AttributeLayouts.NONE;
        }
    }

    private AttributeLayouts.Layout startResource() {
        try {
            service = takeService();
            resourceLayout = layouts.apply(AttributeOwner.RESOURCE, common.resource, 0, AttributeLayouts.NONE);
            return resourceLayout;
        } catch (BadRecordException e) {
            common.resource.spoil("resource", e);
            return AttributeLayouts.NONE;
        }
    }

    /** It has a fixed column, and so is no longer an attribute. */
    private Slice takeService() throws BadRecordException {
        for (int index = 0; index < common.resource.size(); index++) {
            Attributes.Entry entry = common.resource.get(index);
            if (entry.parent == null && entry.type != null && entry.name.equals(SERVICE_KEY)) {
                entry.makeText();
                entry.type = null;
                return entry.text.length() > 0 ? entry.text : utf8Slice(stream);
            }
        }
        return utf8Slice(stream);
    }
}
